"""What the commands that use the database share."""

import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from assessments import site
from assessments.cli import BadInput
from assessments.rules.errors import Refused

Command = TypeVar("Command", bound=Callable[..., Any])


def open_site() -> None:
    """Set Django up and migrate. Import models and services only after this."""
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    try:
        site.setup()
        from assessments.site import database

        database.migrate()
    except ImproperlyConfigured as error:
        raise BadInput(str(error)) from None
    except OSError as error:
        raise BadInput(f"Cannot use SIMGRADE_HOME: {error}") from None
    except DatabaseError as error:
        raise BadInput(f"Cannot open the database: {error}") from None


@contextmanager
def opened_site() -> Iterator[None]:
    """`open_site`, with a service's refusal or a file's failure reported as bad input."""
    open_site()
    try:
        yield
    except (Refused, OSError) as error:
        raise BadInput(str(error)) from None


def server_options(command: Command) -> Command:
    options = [
        click.option(
            "--host", default="127.0.0.1", show_default=True, help="Address to listen on."
        ),
        click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True),
        click.option(
            "--processes",
            type=click.IntRange(1),
            default=min(os.cpu_count() or 1, 4),
            show_default=True,
            help="Web processes, when REDIS_URL is set.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def listen(host: str, port: int) -> socket.socket:
    from django.conf import settings

    from assessments.site import server

    if not settings.PUBLIC_URL and host not in ("127.0.0.1", "localhost", "::1"):
        click.echo("SIMGRADE_URL is not set, so only requests for localhost are served.", err=True)
    try:
        return server.listen(host, port)
    except OSError as error:
        raise BadInput(f"Cannot listen on {host}, port {port}: {error.strerror}") from None
