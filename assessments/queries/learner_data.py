"""All that a course holds about one person."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet

from assessments.models.attempts import Attempt, ProblemReport
from assessments.models.courses import Membership
from assessments.models.grades import Override
from assessments.models.outbox import Delivery
from assessments.models.practice import Exercise
from assessments.models.quizzes import Accommodation
from assessments.queries import history
from assessments.rules.regrading import wording


def records(member: Membership) -> dict[str, QuerySet[Any]]:
    """Exporting and erasing both go by this list, so that neither can miss what the other has."""
    course, user = member.course_id, member.user_id
    return {
        "attempts": Attempt.objects.filter(learner=user, quiz__course=course),
        "practice": Exercise.objects.filter(learner=user, template__course=course),
        "problem_reports": ProblemReport.objects.filter(
            learner=user, variant__version__template__course=course
        ),
        "accommodations": Accommodation.objects.filter(learner=user, course=course),
        "deliveries": Delivery.objects.filter(learner=user, quiz__course=course),
    }


def export(member: Membership) -> dict[str, Any]:
    """Keys, explanations and seeds are the course's, and are left out."""
    user, held = member.user, records(member)
    attempts = held.pop("attempts").select_related("quiz", "grade").order_by("pk")
    return {
        "course": member.course.title,
        "learner": user.external_id,
        "name": user.name,
        "email": user.email,
        "role": member.get_role_display(),
        "groups": member.groups,
        "is_active": member.is_active,
        "attempts": [_attempt(attempt) for attempt in attempts],
    } | {name: list(rows.order_by("pk").values()) for name, rows in held.items()}


def _attempt(attempt: Attempt) -> dict[str, Any]:
    items = attempt.items.select_related("variant", "template").order_by("position")
    comments = Override.objects.filter(item__attempt=attempt).exclude(feedback="").order_by("pk")
    return {
        "id": attempt.pk,
        "quiz": attempt.quiz.title,
        "number": attempt.number,
        "state": attempt.state,
        "score": attempt.grade and attempt.grade.score,
        "max_score": attempt.grade and attempt.grade.max_score,
        "questions": [
            {
                "position": item.position,
                "question": item.template.slug,
                "shown": wording(item.variant.content.sheet),
                "answers": history.all_in_words(item, item.answers, attempt.locale),
            }
            for item in items
        ],
        "comments": list(comments.values_list("feedback", flat=True)),
        "history": [asdict(event) for event in history.events(attempt)],
    }
