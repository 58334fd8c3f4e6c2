"""A learner's standing in a quiz, as it is told to a gradebook or a webhook."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from assessments.models.outbox import Report


@dataclass(frozen=True, slots=True, kw_only=True)
class Message:
    learner: str
    report: Report
    stamped_at: datetime
    is_resend: bool  # The same report with the same timestamp may have arrived before.
    is_new_submission: bool


def stamp_after(previous: datetime | None, now: datetime) -> datetime:
    """Moodle cuts a timestamp to whole seconds, and refuses one that is not later than the last."""
    if previous is None:
        return now
    return max(now, previous.replace(microsecond=0) + timedelta(seconds=1))


def iso(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds")
