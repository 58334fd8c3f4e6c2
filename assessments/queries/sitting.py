"""What the exam page asks while an attempt is open."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from assessments.models.attempts import Attempt, AttemptItem, Response
from assessments.models.quizzes import Notice


def own_attempt(learner_id: int, attempt_id: int) -> Attempt:
    """The attempt with its learner, for as long as they are in the course."""
    attempts = Attempt.objects.select_related("learner").filter(
        learner=learner_id,
        quiz__course__memberships__user=learner_id,
        quiz__course__memberships__is_active=True,
    )
    return get_object_or_404(attempts, pk=attempt_id)


def revisions_of(attempt: Attempt) -> dict[int, int]:
    """By position."""
    return dict(AttemptItem.objects.filter(attempt=attempt.pk).values_list("position", "revision"))


def answers_at(attempt: Attempt, position: int, revision: int) -> dict[str, Any]:
    """An item's answers as they stood at an earlier revision."""
    saves = _saves(attempt, position).filter(revision__lte=revision)
    answers: dict[str, Any] = {}
    for saved in saves.values_list("answers", flat=True):
        answers |= saved
    return answers


def parts_saved(attempt: Attempt, position: int, *, after: int, until: int) -> dict[str, int]:
    """For each part that was saved between two revisions, the last revision that set it."""
    saves = _saves(attempt, position).filter(revision__gt=after, revision__lte=until)
    rows = saves.values_list("revision", "answers")
    return {part_id: revision for revision, answers in rows for part_id in answers}


def notices_for(attempt: Attempt) -> QuerySet[Notice]:
    return Notice.objects.filter(quiz=attempt.quiz_id).order_by("pk")


def _saves(attempt: Attempt, position: int) -> QuerySet[Response]:
    saves = Response.objects.filter(item__attempt=attempt.pk, item__position=position)
    return saves.order_by("revision")
