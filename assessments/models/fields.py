from datetime import datetime
from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import models


class DocumentField(models.Field):
    """Any JSON value, kept as text.

    Unlike PostgreSQL's jsonb, text can hold every character that a learner may paste.
    """

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return None if value is None else msgspec.json.decode(value)

    def to_python(self, value: Any) -> Any:
        return self.from_db_value(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str:
        return msgspec.json.encode(value).decode()

    def value_to_string(self, obj: models.Model) -> str:
        return self.get_prep_value(self.value_from_object(obj))


def points_field(**options: Any) -> Any:
    return models.DecimalField(max_digits=14, decimal_places=7, **options)


def validate_moment(moment: datetime) -> None:
    """Far enough from the calendar's ends to take a time zone, extra time and grace."""
    if not 1900 <= moment.year <= 9000:
        raise ValidationError("Give a year from 1900 to 9000, or leave this empty for no limit.")


def moment_field(**options: Any) -> "models.DateTimeField[datetime | None, datetime | None]":
    return models.DateTimeField(null=True, blank=True, validators=[validate_moment], **options)
