"""Publishing a quiz: workers check each question and build its pool of variants."""

import secrets
from datetime import datetime

from django.db import transaction

from assessments import questions
from assessments.models.bank import TemplateVersion, Variant
from assessments.models.jobs import Work
from assessments.models.quizzes import Quiz, QuizItem
from assessments.rules.errors import Conflict
from assessments.services import jobs, quizzes


@transaction.atomic
def publish(*, quiz: Quiz, now: datetime) -> Quiz:
    """Build a pool for each question that has none, or has changed since its pool was built."""
    quiz = quizzes.lock(quiz)
    items = list(quiz.items.select_related("template"))
    if not items:
        raise Conflict("no-items", "Add a question before publishing.")
    stale = [
        item
        for item in items
        if item.is_outdated(quiz) and item.building_id != item.template.latest_id
    ]
    for item in stale:
        item.building_id = item.template.latest_id
    QuizItem.objects.bulk_update(stale, ["building"])
    jobs.owe(Work.POOLS, [item.pk for item in stale], now)
    _settle(quiz)
    return quiz


@transaction.atomic
def unpublish(*, quiz: Quiz) -> Quiz:
    """No more attempts start. Those under way go on."""
    quiz = quizzes.lock(quiz)
    quiz.is_live = False
    _stop_building(quiz, Quiz.State.DRAFT)
    return quiz


def build_pool(item_id: int, now: datetime) -> None:
    item = (
        QuizItem.objects.select_related("quiz", "template", "building").filter(pk=item_id).first()
    )
    if item is None or (version := item.building) is None:
        return
    try:
        variants, cause = draw_variants(version, item.quiz), ""
    except (questions.UnfitVariant, questions.InvalidQuestion) as error:
        variants, cause = [], f"{item.template.slug}: {error}"

    with transaction.atomic():
        quiz = quizzes.lock(item.quiz)
        still_wanted = quiz.items.filter(pk=item_id, building=version)
        if not still_wanted.exists():
            return
        if cause:
            _stop_building(quiz, Quiz.State.FAILED, cause)
            return
        ids = [variant.pk for variant in Variant.objects.bulk_create(variants, batch_size=500)]
        still_wanted.update(
            version=version, variant_ids=ids, pool_size=item.quiz.pool_size, building=None
        )
        _settle(quiz)


def draw_variants(version: TemplateVersion, quiz: Quiz) -> list[Variant]:
    """A pool, not yet stored, of a question that passes its checks."""
    report = questions.check(version.question)
    if not report.ok:
        raise questions.UnfitVariant(*report.problems)
    practised = Variant.objects.filter(
        version__template=version.template_id, purpose=Variant.Purpose.PRACTICE
    )
    known = set(practised.values_list("fingerprint", flat=True))
    spare = quiz.pool_size // 4 + 1 if quiz.allow_practice else 0
    wanted = quiz.pool_size + spare + len(known)
    drawn = list(questions.draw_pool(version.question, wanted, secrets.randbits(63)))
    size = min(quiz.pool_size, len(drawn) - len(drawn) // 5 * quiz.allow_practice)
    # Learners have seen the keys of what was practised, but too small a pool would be worse.
    fresh = [content for content in drawn if content.fingerprint not in known]
    pool = fresh if 2 * len(fresh) >= size else drawn
    return [Variant.freeze(content, version) for content in pool[:size]]


def _settle(quiz: Quiz) -> None:
    if quiz.items.exclude(building=None).exists():
        quiz.state = Quiz.State.BUILDING
    else:
        quiz.state, quiz.is_live = Quiz.State.PUBLISHED, True
    quiz.cause = ""
    quiz.save(update_fields=["state", "cause", "is_live"])


def _stop_building(quiz: Quiz, state: Quiz.State, cause: str = "") -> None:
    quiz.items.update(building=None)
    quiz.state, quiz.cause = state, cause
    quiz.save(update_fields=["state", "cause", "is_live"])
