"""A quiz's rules as they stand for particular learners."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import Max, Q, QuerySet

from assessments.models.attempts import Attempt
from assessments.models.compiled import compiled
from assessments.models.courses import Membership
from assessments.models.quizzes import Accommodation, Quiz
from assessments.rules import review, timing


def terms_by_learner(quiz: Quiz, learner_ids: Collection[int]) -> dict[int, timing.Terms]:
    by_learner: dict[int, list[timing.Allowance]] = defaultdict(list)
    by_group: dict[str, list[timing.Allowance]] = defaultdict(list)
    for accommodation in _accommodations(quiz.course_id, quiz.pk):
        if accommodation.learner_id:
            by_learner[accommodation.learner_id].append(_allowance(accommodation))
        else:
            by_group[accommodation.group.casefold()].append(_allowance(accommodation))
    if by_group:
        members = Membership.objects.filter(course=quiz.course_id, user__in=learner_ids)
        for learner_id, groups in members.values_list("user_id", "groups"):
            for group in groups:
                by_learner[learner_id] += by_group[group.casefold()]
    general = timing.terms_for(quiz)
    return {
        pk: timing.terms_for(quiz, by_learner[pk]) if pk in by_learner else general
        for pk in learner_ids
    }


def terms_of(quiz: Quiz, learner_id: int) -> timing.Terms:
    return terms_by_learner(quiz, [learner_id])[learner_id]


def visibility_by_learner(
    quiz: Quiz, learner_ids: Collection[int], now: datetime
) -> dict[int, review.Visibility]:
    """What each learner may see of their finished attempts."""
    states: dict[int, list[str]] = defaultdict(list)
    for learner_id, state in _states(quiz.pk, list(learner_ids)):
        if state != Attempt.State.VOID:
            states[learner_id].append(state)
    close = last_close(quiz, now)
    visibilities = {}
    for learner_id, terms in terms_by_learner(quiz, learner_ids).items():
        shut_out = terms.closes_at is not None and terms.closes_at <= now
        standing = review.Standing(
            is_sitting=Attempt.State.OPEN in states[learner_id],
            attempts_left=0 if shut_out else terms.attempts_left(len(states[learner_id])),
            last_close=close,
        )
        visibilities[learner_id] = review.visibility(quiz, standing, now)
    return visibilities


def visibility_of(quiz: Quiz, learner_id: int, now: datetime) -> review.Visibility:
    return visibility_by_learner(quiz, [learner_id], now)[learner_id]


def last_close(quiz: Quiz, now: datetime) -> datetime | None:
    """When the last learner's time ends. Until the general close, that close stands for it."""
    if quiz.closes_at is None:
        return None
    grace = timedelta(seconds=quiz.grace)
    if now <= quiz.closes_at + grace:
        return quiz.closes_at + grace
    granted = quiz.accommodations.aggregate(last=Max("closes_at"))["last"]
    sitting = quiz.attempts.filter(state=Attempt.State.OPEN, is_preview=False)
    running = sitting.aggregate(last=Max("cutoff"))["last"]
    return max(filter(None, [quiz.closes_at + grace, granted and granted + grace, running]))


@compiled
def _accommodations(course_id: int, quiz_id: int) -> QuerySet[Accommodation]:
    return Accommodation.objects.filter(Q(quiz=quiz_id) | Q(quiz=None), course=course_id)


@compiled
def _states(quiz_id: int, learner_ids: list[int]) -> QuerySet[Attempt, tuple[int, str]]:
    attempts = Attempt.objects.filter(quiz=quiz_id, learner__in=learner_ids)
    return attempts.values_list("learner_id", "state")


def _allowance(accommodation: Accommodation) -> timing.Allowance:
    return timing.Allowance(
        specificity=2 * bool(accommodation.learner_id) + bool(accommodation.quiz_id),
        time_multiplier=accommodation.time_multiplier,
        extra_attempts=accommodation.extra_attempts,
        opens_at=accommodation.opens_at,
        due_at=accommodation.due_at,
        closes_at=accommodation.closes_at,
    )
