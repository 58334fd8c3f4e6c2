"""The tool's own addresses."""

from django.conf import settings
from django.http import HttpRequest
from django.urls import get_script_prefix, reverse

from assessments.lms.registration import ToolUrls


def origin(request: HttpRequest) -> str:
    return str(settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}")


def address(site: str, name: str) -> str:
    """Never under a visit's prefix, because these are handed to platforms."""
    return site + reverse(name).replace(get_script_prefix(), "/", 1)


def urls(site: str) -> ToolUrls:
    return ToolUrls(
        login=address(site, "lti:login"),
        launch=address(site, "lti:launch"),
        jwks=address(site, "lti:jwks"),
    )


def invitation_url(site: str, secret: str) -> str:
    return f"{address(site, 'lti:register')}?invitation={secret}"
