"""The grade that counts for each learner of a quiz."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import groupby

from assessments.models.attempts import Attempt
from assessments.models.quizzes import Quiz
from assessments.rules import scoring


@dataclass(frozen=True, slots=True, kw_only=True)
class CountedGrade:
    score: Decimal
    max_score: Decimal
    attempts: int
    finished_at: datetime | None


def counted_grades(
    quiz: Quiz, learner_ids: Collection[int] | None = None
) -> dict[int, CountedGrade]:
    """By learner id. A learner with no graded attempt has no grade, which is not a zero."""
    attempts = quiz.attempts.filter(state=Attempt.State.GRADED, is_preview=False)
    if learner_ids is not None:
        attempts = attempts.filter(learner__in=learner_ids)
    rows = attempts.order_by("learner", "number").values_list(
        "learner", "grade__score", "grade__max_score", "finished_at"
    )
    grades = {}
    for learner_id, group in groupby(rows, lambda row: row[0]):
        own = list(group)
        score, max_score = scoring.counted(quiz.counting, [(row[1], row[2]) for row in own])
        grades[learner_id] = CountedGrade(
            score=score, max_score=max_score, attempts=len(own), finished_at=own[-1][3]
        )
    return grades
