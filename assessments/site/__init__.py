import os


def setup() -> None:
    """Make Django and the Celery app ready, in a process that did not start from manage.py."""
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "assessments.site.settings")
    django.setup()
