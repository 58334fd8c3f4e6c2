"""What views share: drawing a page, reading a request, and showing a refusal on a form."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods

from assessments.models.accounts import User
from assessments.models.courses import Membership
from assessments.rules.errors import Conflict, Invalid, Stale

PAGE_SIZE = 100

get_or_post = require_http_methods(["GET", "POST"])


class SignedInRequest(HttpRequest):
    """For annotating a view behind `login_required`."""

    user: User


def show(
    request: HttpRequest, template: str, membership: Membership | None = None, **context: Any
) -> HttpResponse:
    """A page, in the course of `membership` if there is one. A form with errors makes it a 400."""
    if membership:
        context |= {"course": membership.course, "membership": membership}
    refused = [one for one in context.values() if isinstance(one, forms.BaseForm) and one.errors]
    for form in refused:
        _focus_first_error(form)
    return render(request, template, context, status=400 if refused else 200)


def _focus_first_error(form: forms.BaseForm) -> None:
    """The browser then scrolls to it, however far down the page it is."""
    if first := next((field for field in form.visible_fields() if field.errors), None):
        first.field.widget.attrs["autofocus"] = True


def download(content: bytes, content_type: str, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type=content_type, headers=headers)


def page_of(request: HttpRequest, rows: QuerySet[Any] | list[Any]) -> "Page[Any]":
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def number_in(data: QueryDict, name: str) -> int | None:
    text = data.get(name, "").strip()
    return int(text) if text.isdecimal() and len(text) < 19 else None


@contextmanager
def refusals_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """Turns a service's refusal into an error of the form, which keeps what was typed."""
    try:
        yield
    except (Invalid, Conflict, Stale) as error:
        field = error.field if isinstance(error, Invalid) and error.field in form.fields else None
        form.add_error(field, error.message.splitlines())
