from django.urls import include, path

from assessments.api import health

urlpatterns = [
    path("api/v1/", include("assessments.api.urls")),
    path("healthz", health.healthz, name="healthz"),
    path("lti/", include("assessments.lti.urls")),
    path("", include("assessments.pages.urls")),
]
