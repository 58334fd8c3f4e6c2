"""Assignment and Grade Services: a link's gradebook column, its scores and its results."""

import math
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode, urlsplit

import msgspec

from assessments.lms import http, outcomes
from assessments.lms.access import Access, NotPermitted
from assessments.lms.outcomes import Outcome, Verdict
from assessments.lms.reports import Message, iso
from assessments.lms.values import Id, Url
from assessments.models.outbox import Report

_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/"
POST_SCORES = f"{_SCOPE}score"
READ_RESULTS = f"{_SCOPE}result.readonly"
READ_COLUMNS = f"{_SCOPE}lineitem.readonly"
MANAGE_COLUMNS = f"{_SCOPE}lineitem"
SCOPES = frozenset({POST_SCORES, READ_RESULTS, READ_COLUMNS, MANAGE_COLUMNS})

SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"
RESULTS_TYPE = "application/vnd.ims.lis.v2.resultcontainer+json"
COLUMN_TYPE = "application/vnd.ims.lis.v2.lineitem+json"
COLUMNS_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"
COLUMN_TAG = "simgrade"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


class _Column(msgspec.Struct, rename="camel"):
    id: Url
    resource_link_id: Id = ""
    tag: str = ""


class Result(msgspec.Struct, frozen=True, rename="camel"):
    user_id: Id
    result_score: float | None = None
    result_maximum: float = 1

    def agrees_with(self, score: Decimal | None, max_score: Decimal | None) -> bool:
        """Platforms rescale to their column's maximum, and some round to two decimals."""
        if score is None or not max_score or self.result_score is None:
            return score is None and self.result_score is None
        rescaled = max(0, float(score / max_score)) * self.result_maximum
        return math.isclose(rescaled, self.result_score, abs_tol=0.00501)


def describe_column(*, label: str, max_score: Decimal | None) -> dict[str, Any]:
    return {"label": label, "scoreMaximum": float(max_score or 1), "tag": COLUMN_TAG}


def find_or_create_column(access: Access, url: str, link_id: str, column: dict[str, Any]) -> str:
    if access.allows(READ_COLUMNS, MANAGE_COLUMNS):
        found = [
            existing
            for page in access.pages(_extend(url, resource_link_id=link_id), COLUMNS_TYPE)
            for existing in page.read(list[_Column], "the gradebook's columns")
            if str(existing.resource_link_id) == link_id
        ]
        if found:
            return max(found, key=lambda existing: existing.tag == COLUMN_TAG).id
    if not access.allows(MANAGE_COLUMNS):
        raise NotPermitted("The link has no gradebook column, and this tool may not create one.")
    headers = {"Content-Type": COLUMN_TYPE, "Accept": COLUMN_TYPE}
    answer = access.call("POST", url, headers, json=column | {"resourceLinkId": link_id})
    if outcomes.of_answer(answer, access.clock()).verdict is Verdict.REFUSED:
        raise NotPermitted(f"The link has no gradebook column, and creating one got {answer}")
    return answer.read(_Column, "a new gradebook column").id


def fetch_results(access: Access, column_url: str, **filters: str) -> dict[str, Result]:
    """By the platform's id for each learner."""
    if not access.allows(READ_RESULTS):
        raise NotPermitted("The platform does not allow this tool to read its gradebook.")
    return {
        str(result.user_id): result
        for page in access.pages(_extend(column_url, "/results", **filters), RESULTS_TYPE)
        for result in page.read(list[Result], "the gradebook's results")
    }


def send_score(access: Access, column_url: str, message: Message) -> Outcome:
    answer = _post(access, column_url, message)
    if not _objects_to_timestamp(answer):
        return outcomes.of_answer(answer, access.clock())
    if message.is_resend and _has_arrived(access, column_url, message):
        return Outcome(Verdict.ACCEPTED, "An earlier try had arrived.")
    # Someone changed the grade on the platform after this score was stamped, or its clock is ahead.
    stamp = max(message.stamped_at + timedelta(seconds=1), access.clock())
    answer = _post(access, column_url, replace(message, stamped_at=stamp))
    return replace(outcomes.of_answer(answer, access.clock()), restamped_at=stamp)


def _post(access: Access, column_url: str, message: Message) -> http.Answer:
    score = {
        "userId": message.learner,
        "timestamp": iso(message.stamped_at),
        **_progress(message.report),
        CANVAS_SUBMISSION: {"new_submission": message.is_new_submission},
    }
    url = _extend(column_url, "/scores")
    return access.call("POST", url, {"Content-Type": SCORE_TYPE}, json=score)


def _progress(report: Report) -> dict[str, Any]:
    if report.score is None or report.max_score is None or report.finished_at is None:
        # This erases the grade, so it is sent only when the last counted attempt was voided.
        return {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
    return {
        "activityProgress": "Completed",
        "gradingProgress": "FullyGraded",
        "scoreGiven": max(0.0, float(report.score)),
        "scoreMaximum": float(report.max_score),
        "submission": {"submittedAt": iso(report.finished_at)},
    }


def _objects_to_timestamp(answer: http.Answer) -> bool:
    return answer.status == 409 or (answer.status == 400 and "timestamp" in str(answer).lower())


def _has_arrived(access: Access, column_url: str, message: Message) -> bool:
    if not access.allows(READ_RESULTS):
        return True
    try:
        results = fetch_results(access, column_url, user_id=message.learner)
    except http.CallFailed:
        return False
    result = results.get(message.learner, Result(message.learner))
    return result.agrees_with(message.report.score, message.report.max_score)


def _extend(url: str, segment: str = "", **query: str) -> str:
    """Moodle's URLs end in a query, which must stay as it is."""
    parts = urlsplit(url)
    path = parts.path.rstrip("/") + segment if segment else parts.path
    merged = "&".join(filter(None, [parts.query, urlencode(query)]))
    return parts._replace(path=path, query=merged).geturl()
