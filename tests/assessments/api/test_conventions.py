"""What holds for every REST call: tokens, errors, idempotency and the OpenAPI document."""

import pytest
from django.core.management import call_command
from django.db import OperationalError
from rest_framework.test import APIClient

from assessments.models.accounts import Token
from assessments.models.courses import Course
from assessments.models.idempotency import IdempotencyKey
from assessments.queries import access


def with_token(secret):
    return APIClient(headers={"Authorization": f"Bearer {secret}"})


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer nope", "Basic abc", "Bearer é"])
def test_a_call_without_a_good_token_is_challenged(db, header):
    response = APIClient().get("/api/v1/courses", HTTP_AUTHORIZATION=header)
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert response["Content-Type"] == "application/problem+json"


def test_rotating_a_token_keeps_the_courses_and_stores_no_secret(api, course):
    made = api.post("/api/v1/tokens", {"rotate": True}).json()
    assert api.get("/api/v1/courses").status_code == 401
    rotated = with_token(made["token"])
    assert [each["id"] for each in rotated.get("/api/v1/courses").json()["results"]] == [course.pk]
    assert made["token"] not in str(list(Token.objects.values()))

    assert rotated.delete(f"/api/v1/tokens/{made['id']}").status_code == 204
    assert rotated.get("/api/v1/courses").status_code == 401


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not valid JSON"),
        (b'{"title": NaN}', "not valid JSON"),
        (b'{"title": "\\ud800"}', "not valid JSON"),
        (b'{"title": "\xff"}', "not valid JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[]", "Expected a dictionary"),
        (b"null", "may not be null"),
        (b"{}", "title: This field is required"),
        (b'{"title": "a\\u0000"}', "title: Null characters"),
        (b'{"title": "a", "timezone": "UTC"}', "timezone: Unknown field"),
        (b'{"title": "a", "time_zone": "../x"}', "time_zone: Unknown time zone"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_malformed_request_names_its_cause_and_stores_nothing(api, body, cause):
    response = api.post("/api/v1/courses", body, content_type="application/json")
    assert (response.status_code, Course.objects.count()) == (400, 0)
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("path", ["nowhere", "courses/abc", f"courses/{10**30}", "courses/"])
def test_an_unknown_path_is_a_problem_too(api, path):
    response = api.post(f"/api/v1/{path}/quizzes")
    assert (response.status_code, response.json()["status"]) == (404, 404)


def test_a_retry_with_the_same_idempotency_key_gets_the_first_answer(api):
    def create(title):
        return api.post("/api/v1/courses", {"title": title}, headers={"Idempotency-Key": "k"})

    assert create("").status_code == 400  # A refusal does not use the key up.
    first, retry = create("Queues"), create("Queues")
    assert (retry.status_code, retry.json()) == (201, first.json())
    assert create("Other").json()["code"] == "key-reused"
    assert Course.objects.count() == 1


def test_a_kept_answer_does_not_hold_a_token_in_the_clear(api):
    secret = api.post("/api/v1/tokens", headers={"Idempotency-Key": "k"}).json()["token"]
    assert secret.encode() not in bytes(IdempotencyKey.objects.get().body)


def test_a_database_that_is_down_gives_503(api, monkeypatch):
    def fail(*_):
        raise OperationalError

    monkeypatch.setattr(access, "memberships_of", fail)
    response = api.get("/api/v1/courses")
    assert (response.status_code, response["Retry-After"]) == (503, "1")


def test_the_openapi_document_is_valid_and_served(client, db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "openapi.yaml")
    paths = client.get("/api/v1/schema").json()["paths"]
    assert "put" in paths["/api/v1/attempts/{attempt_id}/items/{position}"]
    assert client.get("/api/v1/docs").status_code == client.get("/healthz").status_code == 200
