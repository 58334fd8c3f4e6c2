from collections import Counter
from pathlib import Path

import click

from assessments.cli import BadInput


@click.command("push")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--url", envvar="SIMGRADE_URL", show_envvar=True, required=True, help="The server.")
@click.option(
    "--course",
    envvar="SIMGRADE_COURSE",
    show_envvar=True,
    type=int,
    required=True,
    help="The course's id.",
)
@click.option(
    "--token", envvar="SIMGRADE_TOKEN", show_envvar=True, required=True, help="An API token."
)
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--force", is_flag=True, help="Let an old file replace a newer edit from a browser.")
@click.option("--publish", is_flag=True, help="Then publish the folder's quizzes, and wait.")
def command(
    folder: Path, url: str, course: int, token: str, dry_run: bool, force: bool, publish: bool
) -> None:
    """Send a folder of question and quiz files to a course, changing only what differs."""
    from assessments.cli.pushing import PushFailed, connect, publish_all, push
    from assessments.formats.folder import UnreadableFile, read_folder

    try:
        if not (files := read_folder(folder)):
            raise BadInput(f"{folder}: There is no question or quiz file in this folder.")
        with connect(url, token) as server:
            changes = push(server, course, files, dry_run=dry_run, force=force)
            for change in changes:
                if change.status != "unchanged" or change.note:
                    click.echo(f"{change.status:9} {change.path}  {change.note}".rstrip())
            counts = Counter(change.status for change in changes)
            summary = ", ".join(f"{count} {status}" for status, count in sorted(counts.items()))
            click.echo(f"Dry run: {summary}. Nothing was stored." if dry_run else f"{summary}.")
            failures = publish_all(server, changes) if publish and not dry_run else []
    except (PushFailed, UnreadableFile, OSError) as error:
        raise BadInput(str(error)) from None
    if counts["kept"]:
        failures.append("Download the kept questions, or replace them with --force.")
    if failures:
        raise click.ClickException("\n".join(failures))
    if publish and not dry_run:
        click.echo(f"Quizzes published: {sum(change.quiz is not None for change in changes)}.")
