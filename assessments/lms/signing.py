"""The tool's own signature, on token requests and deep-linking responses."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey

# Platforms refuse an `iat` in their future, however slightly.
BACKDATE_SECONDS = 30
LIFETIME_SECONDS = 240


@dataclass(frozen=True, slots=True)
class Signer:
    kid: str
    key: RSAPrivateKey

    def sign(self, claims: dict[str, Any], *, client_id: str, audience: str, now: datetime) -> str:
        envelope = {
            "iss": client_id,
            "sub": client_id,
            "aud": audience,
            "iat": int(now.timestamp()) - BACKDATE_SECONDS,
            "exp": int(now.timestamp()) + LIFETIME_SECONDS,
            "jti": secrets.token_urlsafe(),
        }
        return jwt.encode(envelope | claims, self.key, "RS256", headers={"kid": self.kid})
