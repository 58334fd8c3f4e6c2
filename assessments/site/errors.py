"""The answer to an error that nothing caught. It must not need the database."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.views import defaults

from assessments.api import problems


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith("/api/"):
        return problems.problem(500, "server-error", "Something went wrong on our side.")
    response = defaults.server_error(request)
    # Only this handler sees errors from middleware too, and Django does not pass it the error.
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        response.status_code, response["Retry-After"] = 503, problems.RETRY_SECONDS
    return response
