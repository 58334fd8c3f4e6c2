from django.urls import path

from assessments.pages import imports

urlpatterns = [
    path("courses/<int:course_id>/import", imports.import_bank, name="import"),
    path("courses/<int:course_id>/export", imports.export_bank, name="export"),
]
