from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from assessments.api import problems
from assessments.models.jobs import Job


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """Learners can start, save and submit without the broker, so only the database is asked."""
    try:
        Job.objects.exists()
    except Error:
        return problems.unavailable()
    return JsonResponse({"status": "ok"})
