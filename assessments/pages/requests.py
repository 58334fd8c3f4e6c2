from django.http import HttpRequest

from assessments.models.accounts import User


class SignedInRequest(HttpRequest):
    """For annotating a view behind `login_required`."""

    user: User
