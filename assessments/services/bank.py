"""Storing question files as templates and their versions."""

from datetime import datetime
from decimal import Decimal

from django.db import transaction

from assessments import questions
from assessments.models.accounts import User
from assessments.models.bank import Image, Template, TemplateVersion
from assessments.models.courses import Course
from assessments.rules.errors import Invalid, Stale


def save_question(
    *, course: Course, source: str, author: User | None, now: datetime, based_on: int | None = None
) -> TemplateVersion:
    """Add the next version of the question that the source names.

    `based_on` is the number of the version that the author began from, or 0 for a new question.
    """
    try:
        question = questions.parse(source)
    except questions.InvalidQuestion as error:
        raise Invalid("source", str(error), line=error.line, path=error.field) from None
    with transaction.atomic():
        templates = Template.objects.select_for_update(no_key=True)
        template, _ = templates.get_or_create(course=course, slug=question.id)
        current = template.latest.number if template.latest else 0
        if based_on is not None and based_on != current:
            message = f"Someone has saved version {current} of {question.id} in the meantime."
            raise Stale("stale-version", message, version=current)
        template.latest = version = TemplateVersion.objects.create(
            template=template,
            number=current + 1,
            source=source,
            title=question.title,
            tags=list(question.tags),
            points=sum(Decimal(str(part.points)) for part in question.parts),
            author=author,
            created_at=now,
        )
        template.save(update_fields=["latest"])
        if question.images:
            images = [Image(sha256, *image) for sha256, image in question.images.items()]
            version.images.add(*Image.objects.bulk_create(images, ignore_conflicts=True))
    return version
