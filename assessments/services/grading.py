"""The one way to a grade: `mark` works it out for a batch of attempts, and `record` stores it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from assessments import questions
from assessments.models.attempts import Attempt, AttemptItem
from assessments.models.bank import Variant
from assessments.models.grades import Grade, Override, Ruling
from assessments.models.jobs import Work
from assessments.rules import scoring
from assessments.services import jobs, outbox


def mark(
    attempts: Sequence[Attempt], *, cause: Grade.Cause, now: datetime, defer_expensive: bool = True
) -> list[Grade]:
    """Unsaved grades, from the answers as they stand. Load each attempt's `quiz.course`."""
    rows = (
        AttemptItem.objects.filter(attempt__in=[attempt.pk for attempt in attempts])
        .annotate(key_id=Coalesce("variant__graded_as", "variant"))
        .order_by("position")
        .values_list(
            "pk", "attempt_id", "template_id", "key_id", "points", "answers", "saved_at", named=True
        )
    )
    items: dict[int, list[Any]] = defaultdict(list)
    for row in rows:
        items[row.attempt_id].append(row)
    variants = Variant.contents({row.key_id for row in rows})
    rulings = _rulings({attempt.quiz_id for attempt in attempts})
    overrides = _overrides([attempt.pk for attempt in attempts if attempt.grade_id])

    grades = []
    for attempt in attempts:
        graded = [
            scoring.GradedItem(
                template_id=item.template_id,
                variant_id=item.key_id,
                points=item.points,
                graded=questions.grade(
                    variants[item.key_id].key,
                    item.answers,
                    attempt.locale,
                    defer_expensive=defer_expensive,
                ),
                rulings=rulings.get((attempt.quiz_id, item.template_id), {}),
                overrides=overrides.get(item.pk, {}),
            )
            for item in items[attempt.pk]
        ]
        saves = (item.saved_at for item in items[attempt.pk] if item.saved_at)
        is_late = attempt.due_at is not None and any(saved > attempt.due_at for saved in saves)
        grades.append(_grade(attempt, graded, is_late=is_late, cause=cause, now=now))
    return grades


def record(grades: Sequence[Grade], *, now: datetime, **also: object) -> None:
    """Make these the grades that stand. The caller holds the attempts' locks.

    `also` is set on the attempts' rows in the same statement.
    """
    Grade.objects.bulk_create(grades)
    by_state: dict[str, list[int]] = defaultdict(list)
    for grade in grades:
        attempt = grade.attempt
        attempt.grade, attempt.updated_at = grade, now
        attempt.state = Attempt.State.SUBMITTED if grade.is_pending else Attempt.State.GRADED
        by_state[attempt.state].append(attempt.pk)
    newest = Subquery(Grade.objects.filter(attempt=OuterRef("pk")).order_by("-pk").values("pk")[:1])
    for state, ids in by_state.items():
        Attempt.objects.filter(pk__in=ids).update(grade=newest, state=state, updated_at=now, **also)

    waiting = (grade for grade in grades if grade.is_pending)
    jobs.owe(
        Work.DESIGNS, [g.attempt_id for g in waiting if g.cause != Grade.Cause.SIMULATION], now
    )
    outbox.owe_scores(attempts=[grade.attempt for grade in grades], now=now)


def grade_designs(attempt_id: int, now: datetime) -> None:
    """Simulate the designs that were too expensive to grade inside a request."""
    waiting = Attempt.objects.filter(pk=attempt_id, state=Attempt.State.SUBMITTED)
    if (attempt := waiting.select_related("quiz__course", "grade").first()) is None:
        return
    (grade,) = mark([attempt], cause=Grade.Cause.SIMULATION, now=now, defer_expensive=False)
    if attempt.grade and grade.marks_json == attempt.grade.marks_json:
        return  # Only an essay waits.
    with transaction.atomic():
        # A grade recorded in the meantime has owed a job of its own.
        if waiting.filter(grade=attempt.grade_id).select_for_update(no_key=True).first():
            record([grade], now=now)


def _grade(
    attempt: Attempt,
    items: Sequence[scoring.GradedItem],
    *,
    is_late: bool,
    cause: Grade.Cause,
    now: datetime,
) -> Grade:
    tally = scoring.tally(items, penalty_share=attempt.quiz.late_penalty * is_late)
    remarks = [
        [scoring.Remark(p.read_as, p.feedback, p.feedback_html) for p in item.graded.parts]
        for item in items
    ]
    return Grade(
        attempt=attempt,
        score=tally.score,
        max_score=tally.max_score,
        penalty=tally.penalty,
        is_pending=tally.is_pending,
        marks_json=msgspec.json.encode(tally.marks).decode(),
        remarks_json=msgspec.json.encode(remarks).decode(),
        cause=cause,
        created_at=now,
    )


def _rulings(quiz_ids: Collection[int]) -> dict[tuple[int, int], dict[str, scoring.RulingKind]]:
    rulings: dict[tuple[int, int], dict[str, scoring.RulingKind]] = defaultdict(dict)
    for ruling in Ruling.objects.filter(quiz__in=quiz_ids).order_by("pk"):
        rulings[ruling.quiz_id, ruling.template_id][ruling.part] = scoring.RulingKind(ruling.kind)
    return rulings


def _overrides(attempt_ids: Collection[int]) -> dict[int, dict[str, Decimal]]:
    overrides: dict[int, dict[str, Decimal]] = defaultdict(dict)
    if attempt_ids:
        for override in Override.objects.filter(item__attempt__in=attempt_ids).order_by("pk"):
            if override.points is None:
                overrides[override.item_id].pop(override.part, None)
            else:
                overrides[override.item_id][override.part] = override.points
    return overrides
