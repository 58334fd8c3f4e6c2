"""What the pages of results share."""

from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from assessments.models.courses import Membership
from assessments.queries import grades

PAGE_SIZE = 100


class PlainForm(forms.Form):
    """A form that is bound only if it was the one sent. Several can share a page."""

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        is_sent = request.method == "POST" and (not self.prefix or self.prefix in request.POST)
        super().__init__(request.POST if is_sent else None, label_suffix="", **options)


def show(request: HttpRequest, name: str, membership: Membership, **context: Any) -> HttpResponse:
    course = membership.course
    context |= {
        "course": course,
        "membership": membership,
        "is_simulated": grades.has_simulated_learners(course),
    }
    has_errors = any(isinstance(each, forms.Form) and each.errors for each in context.values())
    return render(request, f"results/{name}.html", context, status=400 if has_errors else 200)


def page_of(request: HttpRequest, rows: QuerySet[Any] | list[Any]) -> "Page[Any]":
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))


def text_area(label: str, rows: int = 2, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, widget=forms.Textarea({"rows": rows}), **options)
