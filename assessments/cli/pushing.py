"""The REST client behind `simgrade push`."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

import httpx
import msgspec

from assessments.formats.folder import digest_of
from assessments.questions import InvalidQuestion, load_yaml

_PUBLISH_SECONDS = 1800


class PushFailed(Exception):
    pass


class Change(msgspec.Struct, frozen=True):
    path: str
    id: str
    status: str
    note: str = ""
    quiz: int | None = None


def connect(url: str, token: str) -> httpx.Client:
    if not url.startswith(("http://", "https://")):
        raise PushFailed(f"Give the server's address with https:// before it, not {url}.")
    try:
        return httpx.Client(
            base_url=f"{url.rstrip('/').removesuffix('/api/v1')}/api/v1",
            headers={b"Authorization": f"Bearer {token.strip()}".encode()},
            timeout=httpx.Timeout(300, connect=10),
        )
    except httpx.InvalidURL as error:
        raise PushFailed(f"{url} is not an address: {error}") from None


def push(
    server: httpx.Client, course: int, files: Mapping[str, str], *, dry_run: bool, force: bool
) -> list[Change]:
    """Questions that the course has already are not sent. The rest go in one request."""
    stored = _ids_by_digest(server, course)
    same = {path: stored[key] for path, text in files.items() if (key := digest_of(text)) in stored}
    differing = {path: text for path, text in files.items() if path not in same}
    _refuse_shared_ids(same, differing)
    changes = [Change(path, question_id, "unchanged") for path, question_id in same.items()]
    if differing:
        body = {"files": differing, "dry_run": dry_run, "force": force}
        answer = _call(server, "POST", f"/courses/{course}/files", json=body)
        changes += msgspec.convert(answer["changes"], list[Change])
    return changes


def publish_all(server: httpx.Client, changes: Sequence[Change]) -> list[str]:
    """Says why, for each quiz that could not be published."""
    paths = {change.quiz: change.path for change in changes if change.quiz}
    quizzes = [_call(server, "POST", f"/quizzes/{quiz_id}/publish") for quiz_id in paths]
    deadline = time.monotonic() + _PUBLISH_SECONDS
    failures = []
    for quiz in quizzes:
        while quiz["state"] == "building" and time.monotonic() < deadline:
            time.sleep(0.5)
            quiz = _call(server, "GET", f"/quizzes/{quiz['id']}")
        if quiz["state"] != "published":
            cause = quiz["cause"] or f"It is still {quiz['state']}. Is a worker running?"
            failures.append(f"{paths[quiz['id']]} is not published. {cause}")
    return failures


def _ids_by_digest(server: httpx.Client, course: int) -> dict[str, str]:
    ids: dict[str, str] = {}
    query = "limit=1000"
    while query:
        page = _call(server, "GET", f"/courses/{course}/files?{query}")
        ids |= {question["sha256"]: question["id"] for question in page["results"]}
        query = (page["next"] or "").partition("?")[2]  # The token goes to no other address.
    return ids


def _refuse_shared_ids(same: Mapping[str, str], differing: Mapping[str, str]) -> None:
    """The server cannot see that a changed file has the id of one that was not sent."""
    paths = {question_id: path for path, question_id in same.items()}
    for path, text in differing.items():
        try:
            document = load_yaml(text)
        except InvalidQuestion:
            continue  # The server reports it, with any others.
        if isinstance(document, dict) and (other := paths.get(str(document.get("id")))):
            raise PushFailed(f"{path}: the id {document['id']} is also that of {other}.")


def _call(server: httpx.Client, method: str, path: str, **options: Any) -> Any:
    try:
        response = server.request(method, path, **options)
    except httpx.HTTPError as error:
        raise PushFailed(f"Cannot reach {server.base_url.host}: {error}") from None
    if response.status_code == 413:
        raise PushFailed("The changed files are too large together. Push one folder at a time.")
    if "json" not in response.headers.get("Content-Type", ""):
        raise PushFailed(f"{response.url} answered {response.status_code}, not as simgrade does.")
    answer = response.json()
    if response.is_success:
        return answer
    if response.status_code == 404:
        raise PushFailed("The token's owner is in no course with that id.")
    faults = [each["detail"] for each in answer.get("errors", ())]
    raise PushFailed("\n".join(faults) or answer.get("detail", response.reason_phrase))
