from django.apps import AppConfig


class AssessmentsConfig(AppConfig):
    name = "assessments"

    def ready(self) -> None:
        from assessments.site import celery  # noqa: F401  Makes ours the default Celery app.
