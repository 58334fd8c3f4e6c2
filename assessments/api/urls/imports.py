from django.urls import path

from assessments.api import imports

urlpatterns = [
    path("courses/<int:course_id>/imports", imports.Import.as_view(), name="api-import"),
    path("courses/<int:course_id>/exports", imports.Export.as_view(), name="api-export"),
]
