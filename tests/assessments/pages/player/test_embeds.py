import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from assessments.models.practice import Embed
from assessments.rules.errors import Throttled
from assessments.services import rates
from tests import stories
from tests.assessments.pages.player.samples import BACKLOG, jobs_in

SCENARIO = "broker: {type: sqs}\nconsumers: {count: 6}\nworkload: [{jobs: 50, job_time: 60.0}]"


def publish(api, course, **body):
    return api.post(reverse("api-embeds", args=[course.pk]), body)


def address(response):
    return re.search(r'src="([^"]+)"', response.json()["html"])[1]


def test_a_walkthrough_is_public_in_any_frame_until_it_is_withdrawn(client, api, course):
    made = publish(api, course, title='"><script>', scenario=SCENARIO)
    assert "<script>" not in made.json()["html"]
    page = client.get(address(made))
    assert page.context["replay"]["runs"][0]["trace"]["drain_time"] == 9 * 60
    assert "frame-ancestors" not in page["Content-Security-Policy"]
    assert not page.cookies

    api.delete(reverse("api-embed", args=[course.pk, made.json()["id"]]))
    assert client.get(address(made)).status_code == 404


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        ("broker: [", "line"),
        ("just words", "scenario"),
        (SCENARIO.replace("count", "cuont"), "count"),
        (
            SCENARIO.replace(
                "50, job_time: 60.0", "900000, job_time: {distribution: exponential, mean: 1}"
            ),
            "steps",
        ),
    ],
)
def test_a_bad_or_costly_scenario_is_not_published(api, course, scenario, cause):
    refused = publish(api, course, title="A", scenario=scenario)
    assert (refused.status_code, Embed.objects.count()) == (400, 0)
    assert cause in refused.json()["detail"]


def test_a_visitor_practises_a_question_with_numbers_that_no_quiz_has(client, api, course):
    quiz = stories.published_quiz(course, BACKLOG, pool_size=7)
    (exam_variant, *_) = quiz.items.get().variant_ids
    held = {each.drawn["jobs"] for each in quiz.items.get().version.variants.all()}
    url = address(publish(api, course, question="backlog"))

    asked = client.get(url)
    assert jobs_in(asked.text) not in held
    assert "Explanation" not in asked.text
    assert "Explanation" not in client.post(url, {"variant": exam_variant, "q-0": "1"}).text
    form = {"variant": asked.context["variant_id"], "q-0": jobs_in(asked.text) / 10}
    checked = client.post(url, form)
    assert checked.context["graded"].score == 1
    assert checked.context["replay"]["marks"][0]["at"] == form["q-0"]


def test_a_rate_is_counted_for_each_user_and_minute(db):
    rate, now = rates.Rate("tries", 2), timezone.now().replace(second=45)
    for user in (1, 1, 2):
        rates.spend(rate, by=user, now=now)
    with pytest.raises(Throttled) as refusal:
        rates.spend(rate, by=1, now=now)
    assert refusal.value.retry_after == 15
    rates.spend(rate, by=1, now=now + timedelta(seconds=15))


def test_anonymous_simulation_is_rate_limited(client, api, course, monkeypatch):
    monkeypatch.setattr(rates, "EMBED_USES", rates.Rate("uses", 1))
    url = address(publish(api, course, title="A", scenario=SCENARIO))
    assert 429 in {client.get(url).status_code for _ in range(3)}
