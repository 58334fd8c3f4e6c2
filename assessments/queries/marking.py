"""Essays that wait for a marker."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from assessments import questions
from assessments.models.attempts import Attempt, AttemptItem
from assessments.models.bank import Template, Variant
from assessments.models.courses import Course
from assessments.models.quizzes import Quiz
from assessments.rules import scoring


@dataclass(frozen=True, slots=True)
class Waiting:
    quiz_id: int
    attempt_id: int
    position: int
    template_id: int
    variant_id: int
    part: str
    worth: float


@dataclass(frozen=True, slots=True)
class Pile:
    """The answers to one essay of one quiz, which are best marked together."""

    quiz: Quiz
    template: Template
    part: str
    count: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Essay:
    """It does not say whose it is, so that it is marked blind."""

    waiting: Waiting
    question: str
    sheet: questions.Sheet
    prompt: questions.SheetPart
    key: Any
    text: str


def unfinished(course: Course) -> QuerySet[Attempt]:
    """Previews are among them, so that staff can try marking out."""
    return Attempt.objects.filter(quiz__course=course, state=Attempt.State.SUBMITTED)


def waiting_in(attempts: QuerySet[Attempt]) -> list[Waiting]:
    rows = attempts.order_by("pk").values_list("quiz", "pk", "grade__marks_json")
    return [
        Waiting(quiz_id, pk, position, item.template_id, item.variant_id, part.id, part.worth)
        for quiz_id, pk, marks in rows
        for position, item in enumerate(scoring.read_marks(marks), start=1)
        for part in item.parts
        if part.status == scoring.PENDING and part.type == "essay"
    ]


def piles(course: Course) -> list[Pile]:
    counts = Counter((w.quiz_id, w.template_id, w.part) for w in waiting_in(unfinished(course)))
    quizzes = course.quizzes.in_bulk({quiz_id for quiz_id, _, _ in counts})
    templates = course.templates.select_related("latest").defer("latest__source")
    by_id = templates.in_bulk({template_id for _, template_id, _ in counts})
    return [
        Pile(quizzes[quiz_id], by_id[template_id], part, count)
        for (quiz_id, template_id, part), count in sorted(counts.items())
    ]


def essays(waiting: Sequence[Waiting]) -> list[Essay]:
    found = AttemptItem.objects.filter(
        attempt__in={each.attempt_id for each in waiting},
        template__in={each.template_id for each in waiting},
    ).select_related("template")
    items = {(item.attempt_id, item.position): item for item in found}
    variants = Variant.contents({w.variant_id for w in waiting} | {i.variant_id for i in found})

    def essay(each: Waiting) -> Essay:
        item = items[each.attempt_id, each.position]
        sheet, key = variants[item.variant_id].sheet, variants[each.variant_id].key
        return Essay(
            waiting=each,
            question=item.template.slug,
            sheet=sheet,
            prompt=next(part for part in sheet.parts if part.id == each.part),
            key=next(part for part in key.parts if part.id == each.part),
            text=str(item.answers[each.part]),
        )

    return list(map(essay, waiting))
