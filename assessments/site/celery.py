from celery import Celery

app = Celery("simgrade", include=["assessments.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
