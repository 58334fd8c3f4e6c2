"""What the OpenAPI document says of every call: its errors, and its Idempotency-Key."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from assessments.api import problems


class FieldErrorSerializer(serializers.Serializer[Any]):
    field = serializers.CharField(allow_blank=True)
    detail = serializers.CharField()


class ProblemSerializer(serializers.Serializer[Any]):
    """RFC 9457 problem details. Programs should go by `code`."""

    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField()
    detail = serializers.CharField()
    errors = FieldErrorSerializer(many=True, required=False)  # type: ignore[assignment]


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if operation := super().get_operation(*args, **kwargs):
            reference = self.resolve_serializer(ProblemSerializer, "response").ref
            content = {problems.MEDIA_TYPE: {"schema": reference}}
            operation["responses"]["4XX"] = {"description": "Refused.", "content": content}
            operation["responses"]["503"] = {"description": "Try again.", "content": content}
        return operation

    def get_override_parameters(self) -> Any:
        if self.method != "POST":
            return []
        description = "A retry with the same key, within a day, gets the first answer again."
        return [OpenApiParameter("Idempotency-Key", location="header", description=description)]

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]
