"""Registered platforms, and the links in a course."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from assessments.models.accounts import User
from assessments.models.courses import Course
from assessments.models.lti import Context, Placement, Platform, QuizReference
from assessments.queries import people
from assessments.rules.errors import Conflict, Forbidden, Invalid


def platforms_for(user: User) -> QuerySet[Platform]:
    people.require_operator(user)
    return Platform.objects.prefetch_related("deployments").order_by("pk")


def platform_for_login(
    *, issuer: str, client_id: str | None, deployment_id: str | None
) -> Platform:
    """A login need not name its client, so long as only one registration fits."""
    platforms = Platform.objects.filter(issuer=issuer, is_enabled=True)
    if client_id:
        platforms = platforms.filter(client_id=client_id)
    found = list(platforms[:2])
    if len(found) > 1:
        found = list(platforms.filter(deployments__external_id=deployment_id)[:2])
        if len(found) != 1:
            raise Invalid("client_id", f"{issuer} is registered more than once: send a client_id.")
    if not found:
        client = f" and the client ID {client_id}" if client_id else ""
        raise Invalid("iss", f"No platform is registered with the issuer {issuer}{client}.")
    return found[0]


def enabled_platform(platform_id: int) -> Platform:
    if platform := Platform.objects.filter(pk=platform_id, is_enabled=True).first():
        return platform
    raise Forbidden("platform", "The operator has turned this platform's launches off.")


def context_of(course: Course) -> Context | None:
    return Context.objects.select_related("deployment__platform").filter(course=course).first()


def context_with_roster(course: Course) -> Context:
    context = context_of(course)
    if context is None or not context.roster_url:
        raise Conflict("no-roster", "No platform has offered a roster for this course.")
    return context


def copies_from(course: Course) -> QuerySet[QuizReference]:
    """The copies of this course's quizzes that links in other courses have made."""
    copies = QuizReference.objects.filter(copied_from__quiz__course=course)
    return copies.select_related("quiz__course", "copied_from__quiz").order_by("pk")


def placements_of(course: Course) -> QuerySet[Placement]:
    placements = Placement.objects.filter(context__course=course)
    return placements.select_related("quiz", "context__course").order_by("pk")


def placement_in(course: Course, placement_id: int) -> Placement:
    return get_object_or_404(placements_of(course), pk=placement_id)
