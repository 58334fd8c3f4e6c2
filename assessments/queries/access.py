"""Finding things on a caller's behalf. A stranger gets 404, and too low a role gets 403."""

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from assessments.models.accounts import User, digest
from assessments.models.attempts import Attempt
from assessments.models.bank import Template
from assessments.models.courses import Course, Membership, Role
from assessments.models.quizzes import Quiz
from assessments.rules.errors import Forbidden


def token_holder(secret: str) -> User | None:
    return next(iter(User.objects.filter(tokens__digest=digest(secret))), None)


def memberships_of(user: User) -> QuerySet[Membership]:
    return Membership.objects.filter(user=user, is_active=True).select_related("course")


def membership_for(user: User, course_id: int, role: Role = Role.LEARNER) -> Membership:
    """The caller's place in a course, with `.course` loaded, if it is `role` or above."""
    membership = get_object_or_404(memberships_of(user), course_id=course_id)
    if membership.role < role:
        raise Forbidden("role", f"This needs the {role.label.lower()} role in the course.")
    membership.user = user
    return membership


def course_for(user: User, course_id: int, role: Role) -> Course:
    return membership_for(user, course_id, role).course


def template_for(user: User, course_id: int, slug: str, role: Role) -> Template:
    templates = course_for(user, course_id, role).templates.select_related("latest")
    return get_object_or_404(templates, slug=slug)


def quiz_and_membership_for(user: User, quiz_id: int, role: Role) -> tuple[Quiz, Membership]:
    quiz = get_object_or_404(Quiz, pk=quiz_id)
    membership = membership_for(user, quiz.course_id, role)
    if not (membership.is_staff or quiz.is_live or quiz.attempts.filter(learner=user).exists()):
        raise Http404
    quiz.course = membership.course
    return quiz, membership


def quiz_for(user: User, quiz_id: int, role: Role) -> Quiz:
    return quiz_and_membership_for(user, quiz_id, role)[0]


def attempt_and_membership_for(
    user: User, attempt_id: int, role: Role
) -> tuple[Attempt, Membership]:
    """Staff reach every attempt in their course, and a learner only their own."""
    attempts = Attempt.objects.select_related("quiz", "learner", "grade")
    attempt = get_object_or_404(attempts, pk=attempt_id)
    membership = membership_for(user, attempt.quiz.course_id, role)
    if not membership.is_staff and attempt.learner_id != user.pk:
        raise Http404
    attempt.quiz.course = membership.course
    return attempt, membership


def attempt_for(user: User, attempt_id: int, role: Role) -> Attempt:
    return attempt_and_membership_for(user, attempt_id, role)[0]


def answerable_by(user: User, path: str = "") -> Q:
    """The attempts that a user may answer: their own or, for a client, its learners'."""
    return Q((f"{path}quiz__course__client" if user.is_client else f"{path}learner", user.pk))
