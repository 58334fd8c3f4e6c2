"""Rules that are changed after attempts have finished."""

from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from tests import stories
from tests.assessments.results.steps import ADDED, events, regrade, score, sit

DAY = timedelta(days=1)


@pytest.fixture
def late(course):
    quiz = stories.published_quiz(course, due_at=timezone.now() - DAY, late_penalty=Decimal("0.5"))
    return sit(quiz, ADDED)


def test_an_extension_lifts_the_penalty_of_that_learner_alone(api, late):
    other = sit(late.quiz, ADDED)
    granted = {"quiz": late.quiz_id, "learner": late.learner.external_id}
    url = f"/api/v1/courses/{late.quiz.course_id}/accommodations"
    api.post(url, granted | {"due_at": timezone.now() + DAY})
    regrade(api, late.quiz)
    assert (score(late), score(other)) == ((1, 1), (0.5, 1))
    assert events(api, late)[-1]["summary"] == "Late penalty eased"


@pytest.mark.parametrize(
    ("change", "points"),
    [({"due_at": None}, 1), ({"late_penalty": 0.25}, 0.75), ({"late_penalty": 1}, 0.5)],
)
def test_easier_rules_reach_a_finished_attempt_and_stricter_ones_do_not(api, late, change, points):
    api.patch(f"/api/v1/quizzes/{late.quiz_id}", change)
    assert score(late) == (points, 1)


def test_a_platform_that_reconciles_sees_scores_that_are_no_longer_withheld(api, course):
    quiz = stories.published_quiz(course, show_score="release")
    sit(quiz, ADDED)
    since = {"updated_since": timezone.now().isoformat()}
    api.patch(f"/api/v1/quizzes/{quiz.pk}", {"show_score": "submission"})
    (grade,) = api.get(f"/api/v1/quizzes/{quiz.pk}/grades", since).json()["results"]
    assert grade["score"] == 1
