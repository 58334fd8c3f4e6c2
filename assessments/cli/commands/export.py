import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from assessments.cli import BadInput
from assessments.cli.files import json_option, load_question, print_json, question_files


@click.command("export")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--format", type=click.Choice(["moodle-xml"]), default="moodle-xml", expose_value=False
)
@click.option(
    "--variants",
    type=click.IntRange(1, 10_000),
    default=20,
    show_default=True,
    help="How many of each question.",
)
@click.option("--seed", type=click.IntRange(0, 2**63), default=0, help="Draws other variants.")
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
@json_option
def command(paths: tuple[Path, ...], variants: int, seed: int, out: Path, as_json: bool) -> None:
    """Write fixed variants of questions for a course platform's own quiz."""
    from assessments.formats.export import document, export

    loaded = {file: load_question(file) for file in question_files(paths)}
    first_with: dict[str, Path] = {}
    for file, question in loaded.items():
        if first_with.setdefault(question.id, file) != file:
            raise BadInput(
                f"{file}: the id {question.id} is also that of {first_with[question.id]}."
            )
    report: list[dict[str, Any]] = []

    def categories() -> Iterator[str]:
        hidden = not sys.stderr.isatty()
        with click.progressbar(loaded, label="Exporting", file=sys.stderr, hidden=hidden) as files:
            for file in files:
                exported = export(loaded[file], variants, seed)
                report.append({"file": str(file), **exported.report()})
                yield exported.xml

    # An earlier export is replaced only by a whole one.
    unfinished = out.with_name(f".{out.name}.part")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with unfinished.open("w", encoding="utf-8") as opened:
            opened.writelines(document(categories()))
        done = sum(question["status"] == "exported" for question in report)
        if done:
            unfinished.replace(out)
        unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{out}: {error.strerror}.") from None

    if as_json:
        print_json({"questions": report})
    else:
        click.echo("\n".join(map(_described, report)))
        total = sum(question["variants"] for question in report)
        click.echo(
            f"{done:,} exported to {out} in {total:,} variants, {len(report) - done:,} skipped."
        )
    if not done:
        raise BadInput(f"{report[0]['file']}: nothing could be exported. {report[0]['reason']}")


def _described(question: dict[str, Any]) -> str:
    details = filter(None, [question["reason"], *question["notes"]])
    return "\n          ".join([f"{question['status']:<9} {question['id']}", *details])
