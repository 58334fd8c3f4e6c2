from typing import Any

import msgspec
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
