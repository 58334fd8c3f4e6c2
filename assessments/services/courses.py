"""Courses, and who is in them."""

from datetime import datetime

from django.db import transaction

from assessments.models.accounts import User
from assessments.models.courses import Course, Membership, Role
from assessments.rules.errors import Forbidden
from assessments.services.validation import save_valid


@transaction.atomic
def create_course(*, creator: User, now: datetime, **fields: object) -> Course:
    require_creator(creator)
    course = Course(client=creator if creator.is_client else None, created_at=now)
    save_valid(course, **fields)
    enrol(course=course, user=creator, role=Role.INSTRUCTOR)
    return course


def require_creator(user: User) -> None:
    if not user.can_create_courses:
        raise Forbidden("role", "This account may not create courses.")


def update_course(*, course: Course, **changes: object) -> Course:
    save_valid(course, **changes)
    return course


def enrol(*, course: Course, user: User, role: Role, is_test_user: bool = False) -> Membership:
    """Put someone in a course, replacing any role that they had."""
    membership, _ = Membership.objects.update_or_create(
        course=course,
        user=user,
        defaults={"role": role, "is_active": True, "is_test_user": is_test_user},
    )
    return membership


def enrol_named_learner(*, course: Course, client: User, external_id: str) -> Membership:
    """The learner whom a client calls by this id, enrolled when first named."""
    if course.client_id != client.pk:
        raise Forbidden("role", "Only the REST client that made a course speaks for its learners.")
    learner, _ = User.objects.get_or_create(source=client.learner_source, external_id=external_id)
    membership, _ = Membership.objects.get_or_create(
        course=course, user=learner, defaults={"role": Role.LEARNER}
    )
    membership.user, membership.course = learner, course
    return membership
