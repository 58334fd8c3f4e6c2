"""When a learner may start a quiz, and when their attempt ends."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, tzinfo
from decimal import Decimal
from typing import Any, Protocol

from assessments.rules.errors import Conflict

_NO_TIME = timedelta()


class QuizTiming(Protocol):
    opens_at: Any
    due_at: Any
    closes_at: Any
    time_limit: Any
    grace: Any
    max_attempts: Any


@dataclass(frozen=True, slots=True, kw_only=True)
class Allowance:
    """What one accommodation grants. None leaves a rule as it is."""

    specificity: int = 0
    time_multiplier: Decimal | None = None
    extra_attempts: int | None = None
    opens_at: datetime | None = None
    due_at: datetime | None = None
    closes_at: datetime | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Ending:
    due_at: datetime | None
    deadline: datetime | None
    cutoff: datetime | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    """A quiz's rules as they apply to one learner."""

    opens_at: datetime | None
    due_at: datetime | None
    closes_at: datetime | None
    time_limit: timedelta | None
    grace: timedelta
    max_attempts: int | None
    overrun: timedelta  # How far accommodated time may run past `closes_at`.

    def for_preview(self) -> "Terms":
        """Staff try a quiz whenever and as often as they like, against the same clock."""
        return replace(self, opens_at=None, due_at=None, closes_at=None, max_attempts=None)

    def attempts_left(self, used: int) -> int | None:
        return None if self.max_attempts is None else max(self.max_attempts - used, 0)

    def refusal(self, *, used: int, now: datetime, zone: tzinfo) -> Conflict | None:
        """Why no new attempt can start now, if none can."""
        if self.opens_at and now < self.opens_at:
            return Conflict("not-open", f"This quiz opens on {_spell(self.opens_at, zone)}.")
        if self.closes_at and now >= self.closes_at:
            return Conflict("quiz-closed", f"This quiz closed on {_spell(self.closes_at, zone)}.")
        if self.attempts_left(used) == 0:
            return Conflict("no-attempts-left", "No attempts at this quiz are left.")
        return None

    def ending(
        self, started_at: datetime, extra: timedelta = _NO_TIME, overtime: timedelta = _NO_TIME
    ) -> Ending:
        """When an attempt ends. `extra` is granted to it alone; `overtime` too, but is late."""
        limits = []
        if self.time_limit:
            limits.append(started_at + self.time_limit)
        if self.closes_at:
            limits.append(self.closes_at + self.overrun)
        deadline = min(limits) + extra + overtime if limits else None
        return Ending(
            due_at=self.due_at + extra if self.due_at else None,
            deadline=deadline,
            cutoff=deadline + self.grace if deadline else None,
        )


def terms_for(quiz: QuizTiming, allowances: Iterable[Allowance] = ()) -> Terms:
    """For each rule the most specific accommodation wins and, among equals, the most generous."""
    allowances = list(allowances)

    def granted(rule: str, most_generous: Any = max) -> Any:
        setting = [each for each in allowances if getattr(each, rule) is not None]
        top = max((each.specificity for each in setting), default=0)
        values = (getattr(each, rule) for each in setting if each.specificity == top)
        return most_generous(values, default=None)

    multiplier = granted("time_multiplier") or 1
    added = timedelta(seconds=float((quiz.time_limit or 0) * (multiplier - 1)))
    own_close = granted("closes_at")
    return Terms(
        opens_at=granted("opens_at", min) or quiz.opens_at,
        due_at=granted("due_at") or (quiz.due_at and quiz.due_at + added),
        closes_at=own_close or quiz.closes_at,
        time_limit=quiz.time_limit and timedelta(seconds=quiz.time_limit) + added,
        grace=timedelta(seconds=quiz.grace),
        max_attempts=quiz.max_attempts and quiz.max_attempts + (granted("extra_attempts") or 0),
        overrun=_NO_TIME if own_close else added,
    )


def is_late(due_at: datetime | None, saves: Iterable[datetime | None]) -> bool:
    """Only changing an answer makes an attempt late. Submitting it does not."""
    return due_at is not None and any(saved_at > due_at for saved_at in saves if saved_at)


def _spell(moment: datetime, zone: tzinfo) -> str:
    local = moment.astimezone(zone)
    return f"{local.day} {local:%B %Y at %H:%M %Z}"
