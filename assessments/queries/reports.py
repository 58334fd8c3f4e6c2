"""What a gradebook or a webhook should hold for each learner."""

from collections import defaultdict
from collections.abc import Collection

from assessments.models.attempts import Attempt
from assessments.models.outbox import AttemptReport, Report
from assessments.models.quizzes import Quiz
from assessments.queries import grades


def reports_by_learner(
    quiz: Quiz, learner_ids: Collection[int], *, with_attempts: bool = False
) -> dict[int, Report]:
    """A learner whose only work waits to be marked is left out: nothing is said of them yet."""
    finished = quiz.attempts.filter(learner__in=learner_ids, is_preview=False)
    rows = finished.exclude(state=Attempt.State.OPEN).order_by("number")
    attempts: dict[int, list[AttemptReport]] = defaultdict(list)
    for learner_id, pk, state, score, max_score in rows.values_list(
        "learner", "pk", "state", "grade__score", "grade__max_score"
    ):
        points = (score, max_score) if state == Attempt.State.GRADED else (None, None)
        attempts[learner_id].append(AttemptReport(pk, state, *points))

    counted = grades.counted_grades(quiz, learner_ids)
    reports = {}
    for learner_id in learner_ids:
        own, grade = attempts[learner_id], counted.get(learner_id)
        settled = [attempt for attempt in own if attempt.state != Attempt.State.SUBMITTED]
        listed = tuple(settled) if with_attempts else ()
        # A gradebook takes no score out of zero, as when every question was dropped.
        if grade and (grade.max_score or with_attempts):
            reports[learner_id] = Report(grade.score, grade.max_score, grade.finished_at, listed)
        elif settled == own:
            reports[learner_id] = Report(attempts=listed)
    return reports
