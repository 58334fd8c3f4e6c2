from datetime import timedelta

import pytest
from django.utils import timezone

from assessments.models.accounts import User
from assessments.services import rates
from tests import stories


@pytest.fixture
def still_clock(monkeypatch):
    """Rates are counted by the minute."""
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)


def test_wrong_access_codes_count_under_an_idempotency_key(api, course, still_clock):
    url = f"/api/v1/quizzes/{stories.published_quiz(course, access_code='open').pk}/attempts"
    guess = {"learner": "a", "access_code": "shut"}
    tries = [api.post(url, guess, headers={"Idempotency-Key": f"k{n}"}) for n in range(11)]
    assert [each.status_code for each in tries] == [403] * 10 + [429]


def test_calls_that_build_many_variants_share_a_rate(api, quiz, monkeypatch, still_clock):
    monkeypatch.setattr(rates, "COSTLY_CALLS", rates.Rate("calls", 1))
    assert api.post(f"/api/v1/quizzes/{quiz.pk}/regrade", {}).status_code == 202
    refused = api.post(f"/api/v1/courses/{quiz.course_id}/check", {"source": stories.SUM})
    assert (refused.status_code, "Retry-After" in refused) == (429, True)


@pytest.mark.parametrize("moment", ["9999-12-31T23:59:59Z", "0001-01-01T00:00:00Z"])
@pytest.mark.parametrize("field", ["opens_at", "closes_at", "released_at"])
def test_a_date_at_the_end_of_the_calendar_is_refused(api, quiz, field, moment):
    response = api.patch(f"/api/v1/quizzes/{quiz.pk}", {field: moment})
    assert [error["field"] for error in response.json()["errors"]] == [field]


@pytest.mark.parametrize("id_", [10**30, 10**9])
@pytest.mark.parametrize("path", ["links", "accommodations"])
def test_a_quiz_that_cannot_be_found_is_named_and_nobody_is_enrolled(api, course, path, id_):
    response = api.post(f"/api/v1/courses/{course.pk}/{path}", {"learner": "a", "quiz": id_})
    assert [error["field"] for error in response.json()["errors"]] == ["quiz"]
    assert not User.objects.filter(external_id="a").exists()


def test_a_refused_accommodation_enrols_nobody(api, course):
    body = {"learner": "a", "closes_at": timezone.now() + timedelta(days=1)}
    assert api.post(f"/api/v1/courses/{course.pk}/accommodations", body).status_code == 400
    assert not User.objects.filter(external_id="a").exists()


def test_a_learner_may_have_the_same_id_as_their_client(api, rest_client, quiz):
    learner, course = {"learner": rest_client.external_id}, f"/api/v1/courses/{quiz.course_id}"
    api.post(f"{course}/accommodations", learner | {"extra_attempts": 1})
    for _ in range(2):
        attempt = api.post(f"/api/v1/quizzes/{quiz.pk}/attempts", learner).json()
        api.post(f"/api/v1/attempts/{attempt['id']}/submit")
    assert len(api.get(f"{course}/learner-data/{learner['learner']}").json()["attempts"]) == 2
