"""Fixed variants of questions, for a course platform's own quiz."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from assessments import questions
from assessments.formats.errors import Unsupported
from assessments.formats.export import moodle_xml
from assessments.formats.export.page import Page

MEDIA_TYPE = "application/xml"


@dataclass(frozen=True, slots=True)
class Exported:
    """What became of one question. `notes` say what the format could not hold."""

    id: str
    title: str
    xml: str = ""
    seeds: tuple[int, ...] = ()
    reason: str = ""
    notes: tuple[str, ...] = ()

    def report(self) -> dict[str, Any]:
        """Its line in a report, ready for JSON."""
        return {
            "id": self.id,
            "name": self.title,
            "status": "exported" if self.seeds else "skipped",
            "variants": len(self.seeds),
            "seeds": list(self.seeds),
            "reason": self.reason or None,
            "notes": list(self.notes),
        }


def export(question: questions.Question, variants: int, seed: int) -> Exported:
    """A category that holds that many checked variants, or as many as exist."""
    notes: list[str] = []
    written, seeds = [], []
    try:
        for number, variant in enumerate(questions.draw_pool(question, variants, seed), 1):
            written.append(moodle_xml.question(Page(question, variant, notes), number))
            seeds.append(variant.seed)
    except (Unsupported, questions.UnfitVariant) as cause:
        return Exported(question.id, question.title, reason=str(cause))
    if len(seeds) < variants:
        notes.append(f"It has only {len(seeds)} distinct variant{'s' * (len(seeds) > 1)}.")
    unique = tuple(dict.fromkeys(notes))
    xml = moodle_xml.category(question, unique) + "".join(written)
    return Exported(question.id, question.title, xml, tuple(seeds), notes=unique)


def document(categories: Iterable[str]) -> Iterator[str]:
    """The pieces of the whole file, given each question's `xml`."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n'
    yield from categories
    yield "</quiz>\n"
