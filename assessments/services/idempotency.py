"""Doing a REST call once, however often it is sent with the same Idempotency-Key."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.db import transaction

from assessments.models import encryption
from assessments.models.accounts import User
from assessments.models.idempotency import IdempotencyKey
from assessments.rules.errors import Conflict, Invalid, Refused

KEPT_FOR = timedelta(hours=24)


def once(
    *,
    user: User,
    key: str,
    request_digest: str,
    now: datetime,
    act: Callable[[], tuple[int, bytes]],
) -> tuple[int, bytes]:
    """The status and body that `act` gave the first time. A refusal leaves the key unused."""
    if len(key) > 255 or not key.isprintable():
        raise Invalid("Idempotency-Key", "A key is at most 255 printable characters.")
    with transaction.atomic():
        # A twin request waits here, on the unique index, until the first has committed.
        record, is_new = IdempotencyKey.objects.get_or_create(
            user=user, key=key, defaults={"request_digest": request_digest, "created_at": now}
        )
        if record.request_digest != request_digest:
            raise Conflict("key-reused", "This Idempotency-Key was used for a different request.")
        if not is_new:
            return record.status, encryption.decrypt(bytes(record.body))
        try:
            record.status, body = act()
        except Refused as error:
            # Not rolled back, or a wrong access code would not count against its limit.
            refusal = error
            record.delete()
        else:
            record.body = encryption.encrypt(body)  # It can hold a new token or link.
            record.save(update_fields=["status", "body"])
            return record.status, body
    raise refusal
