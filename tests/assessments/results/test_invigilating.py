from datetime import timedelta

import pytest
from django.utils import timezone

from tests import stories
from tests.assessments.results.samples import PAIR, WRONG_SUM
from tests.assessments.results.steps import ADDED, answer, events, regrade, revise, score, sit

REASON = {"reason": "Fire alarm."}


@pytest.fixture
def exam(course):
    return stories.published_quiz(course, stories.SUM, PAIR, time_limit=1800)


def act(api, attempt, action, **body):
    response = api.post(f"/api/v1/attempts/{attempt.pk}/{action}", body)
    attempt.refresh_from_db()
    return response


def minutes(attempt):
    attempt.refresh_from_db()
    return (attempt.deadline - attempt.started_at) / timedelta(minutes=1)


def test_the_monitor_shows_who_has_started_saved_and_submitted(api, exam, instructor):
    absent, sitting = stories.join(exam.course), stories.start(exam, stories.join(exam.course))
    stories.save(sitting, 2, first="2")
    finished = sit(exam)
    stories.start(exam, instructor)

    def listed(stage):
        return api.get(f"/api/v1/quizzes/{exam.pk}/monitor", {"stage": stage}).json()["results"]

    assert [seat["learner"] for seat in listed("not_started")] == [absent.user.external_id]
    assert [seat["attempts"][0]["id"] for seat in listed("finished")] == [finished.pk]
    ((progress,),) = [seat["attempts"] for seat in listed("sitting")]
    assert (progress["answered"], progress["questions"]) == (1, 2)
    assert progress["saved_at"] > progress["started_at"]


def test_more_time_for_one_and_for_all_adds_up(api, exam):
    first, second = (stories.start(exam, stories.join(exam.course)) for _ in range(2))
    finished = sit(exam)
    act(api, first, "extend", seconds=300)
    response = api.post(f"/api/v1/quizzes/{exam.pk}/extend", {"seconds": 600} | REASON)
    assert response.json() == {"attempts": 2}
    assert [minutes(each) for each in (first, second, finished)] == [45, 40, 30]
    assert [(e["seconds"], e["reason"]) for e in events(api, second)[1:]] == [(600, "Fire alarm.")]

    stories.run_owed_work(later=timedelta(minutes=42))
    assert [a.state for a in exam.attempts.order_by("pk")] == ["open", "graded", "graded"]


def test_time_is_refused_where_there_is_no_clock_or_no_sense(api, quiz, exam, learner):
    assert act(api, stories.start(quiz, learner), "extend", seconds=60).status_code == 409
    assert api.post(f"/api/v1/quizzes/{exam.pk}/extend", {"seconds": 60}).status_code == 409
    timed = stories.start(exam, learner)
    assert {act(api, timed, "extend", seconds=n).status_code for n in (0, -1, 10**30)} == {400}


def test_a_notice_is_kept_for_those_sitting(api, exam):
    url = f"/api/v1/quizzes/{exam.pk}/notices"
    assert [api.post(url, {"text": text}).status_code for text in ("Read 3.", " ")] == [201, 400]
    assert [notice["text"] for notice in api.get(url).json()["results"]] == ["Read 3."]


def test_an_attempt_that_ran_out_reopens_with_its_answers_past_the_close(api, course, learner):
    now = timezone.now()
    quiz = stories.published_quiz(course, PAIR, closes_at=now - timedelta(hours=1))
    attempt = stories.start(quiz, learner, now - timedelta(hours=2))
    stories.save(attempt, now=attempt.started_at, first="2")
    stories.run_owed_work()

    act(api, attempt, "reopen", seconds=600, **REASON)
    assert (attempt.deadline - now).total_seconds() == pytest.approx(600, abs=30)
    assert "score" not in api.get(f"/api/v1/attempts/{attempt.pk}").json()
    stories.save(attempt, second="3")
    assert score(stories.submit(attempt)) == (3, 3)
    kinds = [event["kind"] for event in events(api, attempt)]
    assert kinds == ["started", "saved", "deadline", "reopened", "saved", "submission"]


def test_reopening_keeps_time_that_was_left_and_needs_a_reason_and_no_other_open(api, course):
    quiz, member = (
        stories.published_quiz(course, time_limit=1800, max_attempts=2),
        stories.join(course),
    )
    first, second = sit(quiz, member=member), sit(quiz, member=member)
    assert act(api, first, "reopen", seconds=60).status_code == 400
    act(api, first, "reopen", seconds=60, **REASON)
    assert (first.state, minutes(first)) == ("open", 30)
    assert act(api, second, "reopen", seconds=60, **REASON).json()["code"] == "another-open"


def test_a_void_attempt_counts_for_nothing(api, quiz, learner):
    attempt = sit(quiz, ADDED, member=learner)
    act(api, attempt, "void", **REASON)
    (row,) = api.get(f"/api/v1/quizzes/{quiz.pk}/grades").json()["results"]
    assert (row["score"], row["attempts"]) == (None, 0)
    assert stories.start(quiz, learner).number == 2


def test_a_restored_attempt_gets_the_regrade_that_it_missed(api, course):
    quiz = stories.published_quiz(course, WRONG_SUM)
    attempt = sit(quiz, ADDED)
    act(api, attempt, "void", **REASON)
    revise(quiz, stories.SUM)
    regrade(api, quiz)
    act(api, attempt, "restore", **REASON)
    assert (score(attempt), attempt.state) == ((1, 1), "graded")


def test_an_open_attempt_voided_by_mistake_goes_on(api, exam, learner):
    attempt = stories.start(exam, learner)
    answer(attempt, **ADDED)
    act(api, attempt, "void", **REASON)
    assert act(api, attempt, "restore", **REASON).json()["state"] == "open"
    assert score(stories.submit(attempt)) == (1, 4)
