from django.core.handlers.wsgi import WSGIHandler

from assessments.site import setup

setup()
application = WSGIHandler()
