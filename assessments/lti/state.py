"""What a login remembers until its launch, and how it is tied to one browser."""

import secrets
from dataclasses import astuple, dataclass
from datetime import timedelta
from typing import Self

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from assessments.lti import framing
from assessments.rules.errors import Forbidden

LIFETIME = timedelta(minutes=10)
_SALT = "simgrade.lti.state"


@dataclass(frozen=True, slots=True)
class State:
    """It travels signed, so that a login stores nothing. Its nonce is spent by the launch."""

    platform_id: int
    nonce: str
    storage_frame: str

    @classmethod
    def begin(cls, platform_id: int, storage_frame: str) -> Self:
        return cls(platform_id, secrets.token_hex(16), storage_frame)

    @classmethod
    def read(cls, text: str) -> Self:
        try:
            return cls(*signing.loads(text.replace(".", ":"), salt=_SALT, max_age=LIFETIME))
        except signing.SignatureExpired:
            raise Forbidden("state", "The login has expired: its state is too old.") from None
        except (signing.BadSignature, UnicodeError):
            raise Forbidden("state", "The launch's state is not from a login here.") from None

    def __str__(self) -> str:
        # Dots pass through every platform's URLs and forms untouched.
        return signing.dumps(astuple(self), salt=_SALT).replace(":", ".")

    @property
    def proof_name(self) -> str:
        """Each login has its own, so that several frames on one page can launch together."""
        return f"simgrade_login_{self.nonce[:12]}"

    @property
    def proof(self) -> str:
        """Given only to the browser that began the login, for a cookie or platform storage."""
        return salted_hmac(_SALT, self.nonce, algorithm="sha256").hexdigest()

    def set_cookie(self, request: HttpRequest, response: HttpResponse) -> None:
        self._write_cookie(request, response, self.proof, LIFETIME)

    def delete_cookie(self, request: HttpRequest, response: HttpResponse) -> None:
        self._write_cookie(request, response, "", timedelta())

    def is_proved_by_cookie(self, request: HttpRequest) -> bool:
        return constant_time_compare(request.COOKIES.get(self.proof_name, ""), self.proof)

    def is_proved_by_storage(self, request: HttpRequest) -> bool:
        # An attacker knows the proof of their own login, but cannot post it from our page.
        is_from_our_page = (
            request.headers.get("Origin") == f"{request.scheme}://{request.get_host()}"
        )
        return is_from_our_page and constant_time_compare(request.POST.get("proof", ""), self.proof)

    def _write_cookie(
        self, request: HttpRequest, response: HttpResponse, value: str, lifetime: timedelta
    ) -> None:
        response.set_cookie(self.proof_name, value, max_age=lifetime, path="/lti/", httponly=True)
        if request.is_secure():
            framing.partition(response.cookies[self.proof_name])
