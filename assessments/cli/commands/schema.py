"""`simgrade schema`: the JSON Schema of question files."""

import click

from assessments.cli.files import print_json


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of question files, for an editor."""
    from assessments.questions import json_schema

    print_json(json_schema())
