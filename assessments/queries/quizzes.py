"""A course's quizzes, as their authors see them."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby

from django.db.models import Count, Prefetch, Q, QuerySet
from django.utils.text import slugify

from assessments.models.attempts import Attempt
from assessments.models.courses import Course
from assessments.models.quizzes import Quiz, QuizItem
from assessments.queries import people, starter
from assessments.rules.errors import Invalid
from assessments.rules.slots import Slot


@dataclass(frozen=True, slots=True, kw_only=True)
class Member:
    """One question of a quiz, and how ready it is for the class."""

    slug: str
    title: str
    version: int
    published_version: int | None
    variants: int | None  # None until it is published.
    is_building: bool
    is_outdated: bool
    is_unchanged_starter: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Readiness:
    learners: int
    slots: list[tuple[Slot, list[Member]]]

    @property
    def questions(self) -> list[Member]:
        return [member for _, members in self.slots for member in members]

    @property
    def built(self) -> int:
        return sum(not (each.is_building or each.is_outdated) for each in self.questions)

    @property
    def is_outdated(self) -> bool:
        return any(each.is_outdated for each in self.questions)

    @property
    def public(self) -> int:
        return sum(each.is_unchanged_starter for each in self.questions)

    @property
    def asked(self) -> int:
        return sum(slot.pick for slot, _ in self.slots)

    @property
    def points(self) -> Decimal:
        return Decimal(sum((slot.points or 0) * slot.pick for slot, _ in self.slots))


def quiz_in(course: Course, quiz_id: int) -> Quiz:
    """The quiz that a request's body names."""
    if (quiz := course.quizzes.filter(pk=quiz_id).first()) is None:
        raise Invalid("quiz", "That quiz is not in this course.")
    return quiz


def slots_of(quiz: Quiz) -> list[Slot]:
    return as_slots(quiz.items.select_related("template").defer("variant_ids"))


def as_slots(items: Iterable[QuizItem]) -> list[Slot]:
    pools = (list(pool) for _, pool in groupby(items, lambda item: item.slot))
    return [
        Slot([item.template.slug for item in pool], pool[0].points, pool[0].pick) for pool in pools
    ]


def readiness(quiz: Quiz) -> Readiness:
    found = quiz.items.select_related("template__latest", "version").defer("version__source")
    items = list(found)
    members = {item.template.slug: _member(item, quiz) for item in items}
    return Readiness(
        learners=learner_count(quiz.course),
        slots=[(slot, [members[slug] for slug in slot.questions]) for slot in as_slots(items)],
    )


def learner_count(course: Course) -> int:
    return people.counted_learners(course).count()


def overview(course: Course) -> QuerySet[Quiz]:
    """Each quiz with its `items`, and how many learners are `sitting` or have `finished`."""
    counted = Q(attempts__is_preview=False)
    done = Q(attempts__state__in=[Attempt.State.SUBMITTED, Attempt.State.GRADED])
    items = QuizItem.objects.only("quiz", "slot", "pick")
    return (
        course.quizzes.annotate(
            sitting=Count("attempts", filter=counted & Q(attempts__state=Attempt.State.OPEN)),
            finished=Count("attempts__learner", filter=counted & done, distinct=True),
        )
        .prefetch_related(Prefetch("items", items))
        .order_by("pk")
    )


def quizzes_by_name(course: Course) -> dict[str, Quiz]:
    """By the name of each one's file. One that came from no file is named for its title."""
    quizzes = list(course.quizzes.order_by("pk"))
    named = {quiz.name: quiz for quiz in quizzes if quiz.name}
    for quiz in quizzes:
        if not quiz.name:
            name = slugify(quiz.title)[:80] or "untitled"
            named[f"{name}-{quiz.pk}" if name in named else name] = quiz
    return named


def _member(item: QuizItem, quiz: Quiz) -> Member:
    latest = item.template.newest
    return Member(
        slug=item.template.slug,
        title=latest.title,
        version=latest.number,
        published_version=item.version.number if item.version else None,
        variants=len(item.variant_ids) or None,
        is_building=item.building_id is not None,
        is_outdated=item.is_outdated(quiz),
        is_unchanged_starter=starter.is_unchanged(latest.source),
    )
