"""Scores owed to course platforms."""

from collections.abc import Callable, Sequence
from datetime import datetime

from assessments.models.attempts import Attempt
from assessments.models.courses import Course
from assessments.models.quizzes import Quiz


def owe_scores(*, attempts: Sequence[Attempt], now: datetime) -> None:
    """Called in the transaction that changes these attempts' grades."""


def reconsider(*, course: Course, now: datetime, quiz: Quiz | None = None) -> None:
    """Called in the transaction that changes which grade counts, or when it may be seen."""


def deliver(clock: Callable[[], datetime]) -> None:
    """Send what is due."""


def oldest_owed(now: datetime) -> datetime | None:
    """Since when the oldest score that is due has been owed."""
    return None
