"""The exam page's own proof of who is answering.

A sign-in can expire in the middle of an exam, and inside a platform's frame there may be neither
a way to renew it nor storage to hold what was typed. So saves carry a signed ticket, which opens
one attempt and nothing else. No other site can read it, so it also stands in for the CSRF token.
"""

from datetime import datetime, timedelta

from django.core import signing
from django.http import HttpRequest

from assessments.models.attempts import Attempt
from assessments.queries import sitting
from assessments.rules.errors import Refused

LIFETIME = timedelta(hours=24)


class SignedOut(Refused):
    status = 401

    def __init__(self) -> None:
        super().__init__("signed-out", "You are signed out. Sign in in another tab, then reload.")


def issue(attempt: Attempt, now: datetime) -> str:
    return _signer(attempt.pk).sign(f"{attempt.learner_id}:{now.timestamp()}")


def redeem(ticket: str, request: HttpRequest, attempt_id: int, now: datetime) -> Attempt:
    """Once it is old, or its learner has signed out, a ticket works only beside their sign-in."""
    try:
        learner_id, issued_at = _signer(attempt_id).unsign(ticket).split(":")
    except signing.BadSignature:
        raise SignedOut from None
    attempt = sitting.own_attempt(int(learner_id), attempt_id)
    earliest = max(filter(None, [now - LIFETIME, attempt.learner.signed_out_at]))
    if float(issued_at) < earliest.timestamp() and request.user != attempt.learner:
        raise SignedOut
    return attempt


def _signer(attempt_id: int) -> signing.Signer:
    return signing.Signer(salt=f"exam ticket {attempt_id}")
