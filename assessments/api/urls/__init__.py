from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from assessments.api import problems

AREAS = ["attempts", "core", "learner", "authoring", "results", "imports", "lti", "player"]

urlpatterns = [
    *(path("", include(f"{__name__}.{area}")) for area in AREAS),
    path("schema", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("docs", SpectacularSwaggerSplitView.as_view(url_name="api-schema"), name="api-docs"),
    re_path("", problems.not_found, name="api-not-found"),
]
