"""What the instructor's pages share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods

from assessments.models.courses import Membership
from assessments.rules.errors import Conflict, Invalid, Stale

PAGE_SIZE = 50

get_or_post = require_http_methods(["GET", "POST"])


class MomentField(forms.DateTimeField):
    widget = forms.DateTimeInput(
        {"type": "datetime-local", "max": "2999-12-31T00:00"}, "%Y-%m-%dT%H:%M"
    )


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """Turns a service's refusal into an error of the form, which keeps what was typed."""
    try:
        yield
    except (Invalid, Conflict, Stale) as error:
        field = error.field if isinstance(error, Invalid) and error.field in form.fields else None
        form.add_error(field, error.message.splitlines())


def show(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    refused = any(isinstance(each, forms.BaseForm) and each.errors for each in context.values())
    return render(request, f"authoring/{template}.html", context, status=400 if refused else 200)


def show_in(
    request: HttpRequest, membership: Membership, template: str, **context: Any
) -> HttpResponse:
    return show(request, template, course=membership.course, membership=membership, **context)


def page_of(request: HttpRequest, rows: QuerySet[Any]) -> "Page[Any]":
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def number_in(data: QueryDict, name: str) -> int | None:
    text = data.get(name, "").strip()
    return int(text) if text.isdecimal() and len(text) < 19 else None


def download(content: bytes, content_type: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type=content_type, headers=headers)


def to_the_minute(value: Any) -> Any:
    """As a `MomentField` shows a time, so that one left alone does not count as changed."""
    return value.replace(second=0, microsecond=0) if isinstance(value, datetime) else value
