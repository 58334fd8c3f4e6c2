"""Calling a platform's services, with access tokens that are cached in each process."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urljoin

import msgspec

from assessments.lms import http
from assessments.lms.signing import Signer
from assessments.models.lti import Platform

MAX_PAGES = 2000
MAX_PAGE_BYTES = 32 * 2**20  # Moodle and Open edX send a whole roster as one page.
MAX_LIST_BYTES = 128 * 2**20
MAX_TOKEN_SECONDS = 24 * 3600


class NotPermitted(http.CallFailed):
    """The platform's administrator has not allowed the tool this service."""


class _Grant(msgspec.Struct):
    access_token: str
    expires_in: float = 3600
    scope: str | None = None


@dataclass(frozen=True, slots=True)
class _Token:
    secret: str
    scopes: frozenset[str]
    renew_at: datetime


_tokens: dict[tuple[str, str, frozenset[str]], _Token] = {}


@dataclass(frozen=True, slots=True, kw_only=True)
class Access:
    """A platform's services, with the scopes that its launch offered. It reads no database."""

    platform: Platform
    scopes: frozenset[str]
    signer: Signer
    clock: Callable[[], datetime]

    def allows(self, *scopes: str) -> bool:
        """Whether any of these was granted. Platforms drop scopes from a token without a word."""
        return not self.scopes.isdisjoint(scopes) and not self._token().scopes.isdisjoint(scopes)

    def call(self, method: str, url: str, headers: dict[str, str], **options: Any) -> http.Answer:
        """Tries once more, with a new token, if the first is refused."""
        for _ in range(2):
            bearer = {"Authorization": f"Bearer {self._token().secret}"}
            answer = http.call(method, url, headers=headers | bearer, **options)
            if answer.status not in (401, 403) or is_throttled(answer):
                break
            self.forget_token()
        return answer

    def pages(self, url: str, media_type: str) -> Iterator[http.Answer]:
        origin, size, seen = http.origin_of(url), 0, set[str]()
        while url not in seen and len(seen) < MAX_PAGES and size < MAX_LIST_BYTES:
            seen.add(url)
            page = self.call("GET", url, {"Accept": media_type}, max_bytes=MAX_PAGE_BYTES)
            yield page
            if "next" not in page.head.links:
                return
            url, size = urljoin(url, page.head.links["next"]["url"]), size + len(page.body)
            if http.origin_of(url) != origin:
                raise http.CallFailed(f"The platform's next page is not on {origin}.")
        raise http.CallFailed(f"The platform's list had not ended after {len(seen):,} pages.")

    def forget_token(self) -> None:
        _tokens.pop(self._key, None)

    @property
    def _key(self) -> tuple[str, str, frozenset[str]]:
        return self.platform.token_url, self.platform.client_id, self.scopes

    def _token(self) -> _Token:
        now = self.clock()
        token = _tokens.get(self._key)
        if token is None or token.renew_at <= now:
            token = _tokens[self._key] = self._request_token(now)
        return token

    def _request_token(self, now: datetime) -> _Token:
        platform = self.platform
        audience = platform.audience or platform.token_url
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self.signer.sign(
                {}, client_id=platform.client_id, audience=audience, now=now
            ),
            "scope": " ".join(sorted(self.scopes)),
        }
        grant = http.call("POST", platform.token_url, data=form).read(_Grant, "an access token")
        granted = self.scopes if grant.scope is None else frozenset(grant.scope.split())
        lifetime = timedelta(seconds=max(0, min(MAX_TOKEN_SECONDS, grant.expires_in)))
        return _Token(grant.access_token, granted, renew_at=now + 0.9 * lifetime)


def is_throttled(answer: http.Answer) -> bool:
    # Older versions of Canvas throttle with a 403.
    return answer.status == 429 or (answer.status == 403 and b"Rate Limit Exceeded" in answer.body)
