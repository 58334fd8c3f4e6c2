"""The one way to a grade: `mark` works it out for a batch of attempts, and `record` stores it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from fractions import Fraction
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import OuterRef, Subquery

from assessments import questions
from assessments.models.attempts import Attempt, AttemptItem
from assessments.models.bank import Variant
from assessments.models.grades import Grade, Override
from assessments.models.jobs import Work
from assessments.models.regrades import Regrade
from assessments.queries import adjustments
from assessments.questions.prose import sentence
from assessments.rules import scoring
from assessments.services import jobs, outbox


class _KeyOnly(msgspec.Struct):
    key: questions.Key


def mark(
    attempts: Sequence[Attempt],
    *,
    cause: Grade.Cause,
    now: datetime,
    defer_expensive: bool = True,
    regrade: Regrade | None = None,
) -> list[Grade]:
    """Unsaved grades, from the answers as they stand. Load each attempt's `quiz.course`.

    Given a regrade, they are the grades that applying it would give.
    """
    marker = _Marker(attempts, regrade, defer_expensive)
    return [marker.grade(attempt, cause, now) for attempt in attempts]


def record(grades: Sequence[Grade], *, now: datetime, **also: object) -> None:
    """Store these grades and make them stand. The caller holds the attempts' locks.

    `also` is set on the attempts' rows in the same statement.
    """
    Grade.objects.bulk_create(grades)
    install(grades, now=now, regrade=None, **also)
    jobs.owe(Work.DESIGNS, [grade.attempt_id for grade in grades if _awaits_worker(grade)], now)


def install(
    grades: Sequence[Grade], *, now: datetime, regrade: Regrade | None, **also: object
) -> None:
    """Make stored grades stand, and owe them to course platforms."""
    by_state: dict[str, list[int]] = defaultdict(list)
    for grade in grades:
        attempt = grade.attempt
        attempt.grade, attempt.updated_at = grade, now
        attempt.state = Attempt.State.SUBMITTED if grade.is_pending else Attempt.State.GRADED
        by_state[attempt.state].append(attempt.pk)
    for state, ids in by_state.items():
        attempts = Attempt.objects.filter(pk__in=ids)
        attempts.update(grade=newest_grade(regrade), state=state, updated_at=now, **also)
    outbox.owe_scores(attempts=[grade.attempt for grade in grades], now=now)


def newest_grade(regrade: Regrade | None) -> Subquery:
    grades = Grade.objects.filter(attempt=OuterRef("pk"), regrade=regrade)
    return Subquery(grades.order_by("-pk").values("pk")[:1])


def grade_designs(attempt_id: int, now: datetime) -> None:
    """Simulate the designs that were too expensive to grade inside a request."""
    waiting = Attempt.objects.filter(pk=attempt_id, state=Attempt.State.SUBMITTED)
    attempt = waiting.select_related("quiz__course", "grade").first()
    if attempt is None or attempt.grade is None or not _awaits_worker(attempt.grade):
        return
    (grade,) = mark([attempt], cause=Grade.Cause.SIMULATION, now=now, defer_expensive=False)
    with transaction.atomic():
        # A grade recorded in the meantime has owed a job of its own.
        if waiting.filter(grade=attempt.grade_id).select_for_update(no_key=True).first():
            record([grade], now=now)


def _awaits_worker(grade: Grade) -> bool:
    return grade.is_pending and any(
        part.status == scoring.PENDING and part.type == "design"
        for item in grade.marks
        for part in item.parts
    )


class _Marker:
    """All that a batch of attempts is graded by, read in five queries at most."""

    def __init__(
        self, attempts: Sequence[Attempt], regrade: Regrade | None, defer_expensive: bool
    ) -> None:
        self.regrade = regrade
        self.defer_expensive = defer_expensive
        self.corrections = regrade.plan.after.keys if regrade else {}
        self.items = _items_by_attempt([attempt.pk for attempt in attempts])
        self.keys = _keys({self._key_id(item) for own in self.items.values() for item in own})
        rulings = (
            {regrade.quiz_id: regrade.plan.after.rulings}
            if regrade
            else adjustments.rulings_by_quiz({attempt.quiz_id for attempt in attempts})
        )
        self.rulings = {quiz_id: adjustments.in_force(own) for quiz_id, own in rulings.items()}
        graded_before = [attempt.pk for attempt in attempts if attempt.grade_id]
        self.overrides = adjustments.overrides_by_item(graded_before)
        self.holds = adjustments.holds_by_item(
            graded_before, lifting=regrade.undoes_id if regrade else None
        )

    def grade(self, attempt: Attempt, cause: Grade.Cause, now: datetime) -> Grade:
        items = self.items[attempt.pk]
        graded = [self._grade_item(attempt, item) for item in items]
        is_late = attempt.due_at is not None and any(
            item.saved_at > attempt.due_at for item in items if item.saved_at
        )
        tally = scoring.tally(graded, penalty_share=attempt.quiz.late_penalty * is_late)
        remarks = [
            [scoring.Remark(p.read_as, p.feedback, p.feedback_html) for p in item.parts]
            for item in graded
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
            replaces_id=attempt.grade_id,
        )

    def _key_id(self, item: Any) -> int:
        key_id: int = self.corrections.get(item.variant_id, item.variant__graded_as)
        return key_id or item.variant_id

    def _grade_item(self, attempt: Attempt, item: Any) -> scoring.GradedItem:
        key_id = self._key_id(item)
        parts = self._grade_parts(attempt, item, key_id)
        overrides = {}
        if item.pk in self.overrides:
            newest = {override.part: override for override in self.overrides[item.pk]}
            standing = {
                part: override
                for part, override in newest.items()
                if override.points is not None and adjustments.still_fits(override, item.answers)
            }
            overrides = {part: override.points for part, override in standing.items()}
            parts = [_with_comment(part, standing.get(part.id)) for part in parts]
        return scoring.GradedItem(
            template_id=item.template_id,
            variant_id=key_id,
            points=item.points,
            parts=parts,
            types=[part.type for part in self.keys[key_id].parts],
            rulings=self.rulings[attempt.quiz_id].get(item.template_id, {}),
            overrides=overrides,
            holds=self._holds(attempt, item),
        )

    def _grade_parts(
        self, attempt: Attempt, item: Any, key_id: int
    ) -> Sequence[questions.GradedPart]:
        key = self.keys[key_id]
        parts: Sequence[questions.GradedPart] = questions.grade(
            key, item.answers, attempt.locale, defer_expensive=True
        ).parts
        for index, part in enumerate(parts):
            if part.status == scoring.PENDING and key.parts[index].type == "design":
                if earlier := _simulated_before(attempt, item, key_id, index, part):
                    parts = [*parts[:index], earlier, *parts[index + 1 :]]
                elif not self.defer_expensive:
                    return questions.grade(key, item.answers, attempt.locale).parts
        return parts

    def _holds(self, attempt: Attempt, item: Any) -> dict[str, float]:
        if self.regrade and self.regrade.never_lower and attempt.grade:
            return {part.id: part.earned for part in attempt.grade.marks[item.position - 1].parts}
        holds = self.holds.get(item.pk, ())
        return {h.part: h.points for h in holds if adjustments.still_fits(h, item.answers)}


def _items_by_attempt(attempt_ids: Collection[int]) -> dict[int, list[Any]]:
    columns = ["pk", "attempt_id", "position", "template_id", "variant_id", "variant__graded_as"]
    rows = AttemptItem.objects.filter(attempt__in=attempt_ids).order_by("position")
    items = defaultdict(list)
    for row in rows.values_list(*columns, "points", "answers", "saved_at", named=True):
        items[row.attempt_id].append(row)
    return items


def _keys(variant_ids: Collection[int]) -> dict[int, questions.Key]:
    rows = Variant.objects.filter(pk__in=variant_ids).values_list("pk", "document")
    return {pk: msgspec.json.decode(document, type=_KeyOnly).key for pk, document in rows}


def _simulated_before(
    attempt: Attempt, item: Any, key_id: int, index: int, deferred: questions.GradedPart
) -> questions.GradedPart | None:
    """A design's result from the grade that stands, if it was of this answer under this key."""
    grade = attempt.grade
    if grade is None or item.saved_at > grade.created_at:
        return None
    marked = grade.marks[item.position - 1]
    if marked.variant_id != key_id:
        return None
    part = marked.parts[index]
    if part.status == scoring.PENDING or part.adjusted or not part.worth:
        return None
    return msgspec.structs.replace(
        deferred,
        status=part.status,
        score=Fraction(part.earned / part.worth).limit_denominator(),
        **msgspec.structs.asdict(grade.remarks[item.position - 1][index]),
    )


def _with_comment(part: questions.GradedPart, override: Override | None) -> questions.GradedPart:
    if override is None or not override.feedback:
        return part
    html = "".join(sentence(line).html for line in override.feedback.splitlines() if line.strip())
    return msgspec.structs.replace(part, feedback=override.feedback, feedback_html=html)
