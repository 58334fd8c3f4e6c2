import sys

import click

from assessments.cli import BadInput
from assessments.cli.site import open_site


@click.command("worker")
@click.option(
    "--queue",
    "queues",
    type=click.Choice(["building", "closing", "delivery"]),
    multiple=True,
    help="Take only this kind of work. Repeatable; the default is all three.",
)
def command(queues: tuple[str, ...]) -> None:
    """Run a Celery worker and its periodic jobs, for a deployment with a broker."""
    open_site()
    from django.conf import settings

    from assessments.site import worker

    if not settings.REDIS_URL:
        raise BadInput("REDIS_URL is not set. Without it, `simgrade serve` runs its own worker.")
    sys.exit(worker.run(queues or worker.QUEUES))
