"""Dealing with learners' problem reports."""

from datetime import datetime

from assessments.models.attempts import ProblemReport


def set_resolved(*, report: ProblemReport, resolved: bool, now: datetime) -> ProblemReport:
    report.resolved_at = (report.resolved_at or now) if resolved else None
    report.save(update_fields=["resolved_at"])
    return report
