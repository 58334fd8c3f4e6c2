from pathlib import Path

import click

from assessments.cli.site import opened_site


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Write the whole database to FILE. It is safe while the service runs."""
    with opened_site():
        from assessments.site import backups

        backups.back_up(file)
    click.echo(f"Wrote {file}. Keep the secret key too: stored keys are encrypted with it.")
