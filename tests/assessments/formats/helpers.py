"""Small banks to import, and a way to answer what comes out."""

import io
import zipfile
from pathlib import Path

import pytest

from assessments import questions
from assessments.formats.importing import open_bank

SHARED = Path(__file__).resolve().parents[4] / "shared"
PNG = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
    "+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
GIF = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="


def public(name):
    if not (SHARED / name).exists():
        pytest.skip("the public banks are not here")
    return SHARED / name


def outcomes(bank):
    return list(open_bank(bank.encode() if isinstance(bank, str) else bank).convert())


def reason(bank):
    (outcome,) = outcomes(bank)
    assert outcome.status == "skipped"
    return outcome.reason


def imported(bank):
    (outcome,) = outcomes(bank)
    return Imported(outcome)


class Imported:
    def __init__(self, outcome):
        assert outcome.status == "imported", outcome.reason
        self.source = outcome.source
        self.notes = " ".join(outcome.notes)
        self.fields = questions.load_yaml(outcome.source)
        self.question = questions.parse(outcome.source)

    def variant(self, seed=0, **pins):
        return questions.build(self.question, seed, pins)

    def graded(self, *answers, **pins):
        variant = self.variant(**pins)
        given = dict(zip((part.id for part in variant.sheet.parts), answers, strict=True))
        return questions.grade(variant.key, given, "en")

    def score(self, *answers, **pins):
        return self.graded(*answers, **pins).score

    def scores(self, *responses, **pins):
        return [self.score(response, **pins) for response in responses]

    def feedback(self, answer, **pins):
        return self.graded(answer, **pins).parts[0].feedback

    def options(self, part=0, **pins):
        return sorted(option.text for option in self.variant(**pins).sheet.parts[part].options)


def moodle(kind, body="", text="Asked", name="Sample", files=""):
    return (
        f'<quiz><question type="{kind}"><name><text>{name}</text></name>'
        f'<questiontext format="html"><text><![CDATA[{text}]]></text>{files}</questiontext>'
        f"{body}</question></quiz>"
    )


def answer(text, fraction=100, feedback="", **fields):
    return (
        f'<answer fraction="{fraction}"><text><![CDATA[{text}]]></text>'
        f"<feedback><text><![CDATA[{feedback}]]></text></feedback>{tags(**fields)}</answer>"
    )


def tags(**fields):
    return "".join(f"<{tag}>{value}</{tag}>" for tag, value in fields.items())


def datasets(**columns):
    def definition(name, values):
        items = "".join(
            tags(dataset_item=tags(number=n, value=value)) for n, value in enumerate(values, 1)
        )
        body = tags(name=tags(text=name), itemcount=len(values), dataset_items=items)
        return tags(dataset_definition=body)

    return tags(dataset_definitions="".join(definition(*column) for column in columns.items()))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
