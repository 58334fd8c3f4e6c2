from pathlib import Path

import click

from assessments.cli.site import opened_site


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Load the backup FILE into an empty database, SQLite or PostgreSQL."""
    with opened_site():
        from assessments.site import backups

        backups.restore(file)
    click.echo(f"Restored {file}.")
