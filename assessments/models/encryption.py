"""Secrets that must be read back are stored encrypted under SECRET_KEY."""

import base64

from cryptography.fernet import Fernet, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac


def encrypt(plain: bytes) -> bytes:
    return _cipher().encrypt(plain)


def decrypt(sealed: bytes) -> bytes:
    return _cipher().decrypt(sealed)


def _cipher() -> MultiFernet:
    secrets = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    keys = (salted_hmac("stored", "", secret, algorithm="sha256").digest() for secret in secrets)
    return MultiFernet(Fernet(base64.urlsafe_b64encode(key)) for key in keys)
