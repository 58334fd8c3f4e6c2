from django.urls import path

from assessments.api import reporting

urlpatterns = [
    path(
        "attempts/<int:attempt_id>/items/<int:position>/reports",
        reporting.ItemReports.as_view(),
        name="api-item-reports",
    ),
]
