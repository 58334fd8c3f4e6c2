"""Bounds that several calls share."""

from typing import Any

from django.utils import timezone
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from assessments.services import rates


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)


class Costly(BaseThrottle):
    """For a view whose POST builds many variants. A refusal is raised, with its `Retry-After`."""

    def allow_request(self, request: Request, view: object) -> bool:
        if request.method == "POST":
            rates.spend(rates.COSTLY_CALLS, by=request.user.pk or 0, now=timezone.now())
        return True
