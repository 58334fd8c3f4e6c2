from datetime import timedelta

import pytest
from django.utils import timezone

from assessments.models.accounts import User
from tests import stories
from tests.assessments.results.samples import PAIR, WRONG_SUM
from tests.assessments.results.steps import ADDED, DOUBLED, events, regrade, revise, rows, sit


def grades(api, quiz, **query):
    results = api.get(f"/api/v1/quizzes/{quiz.pk}/grades", query).json()["results"]
    return {row["learner"]: row["score"] for row in results}


@pytest.mark.parametrize(("counting", "counted"), [("best", 3), ("last", 1), ("average", 2)])
def test_the_quiz_says_which_attempt_counts(api, course, learner, counting, counted):
    quiz = stories.published_quiz(course, PAIR, max_attempts=2, counting=counting)
    sit(quiz, {"first": 2, "second": 3}, member=learner)
    sit(quiz, {"second": 3}, member=learner)
    assert grades(api, quiz) == {learner.user.external_id: counted}


def test_a_zero_is_a_grade_but_an_open_attempt_or_a_preview_is_not(api, quiz, learner, instructor):
    zero = sit(quiz)
    stories.start(quiz, learner)
    sit(quiz, member=instructor)
    assert grades(api, quiz) == {zero.learner.external_id: 0}
    table = rows(api.get(f"/api/v1/quizzes/{quiz.pk}/grades.csv").content)
    assert {row["learner"]: row["score"] for row in table} == {
        zero.learner.external_id: "0",
        learner.user.external_id: "",
    }


def test_updated_since_gives_those_whom_a_regrade_moved(api, course):
    quiz = stories.published_quiz(course, WRONG_SUM)
    added, _ = sit(quiz, ADDED), sit(quiz, DOUBLED)
    since = timezone.now().isoformat()
    assert grades(api, quiz, updated_since=since) == {}
    revise(quiz, stories.SUM)
    regrade(api, quiz)
    assert grades(api, quiz, updated_since=since) == {added.learner.external_id: 1}

    url = f"/api/v1/quizzes/{quiz.pk}/grades.csv?updated_since="
    assert [row["score"] for row in rows(api.get(url + since).content)] == ["1"]
    assert api.get(url + "yesterday").status_code == 400


def test_a_withheld_score_is_withheld_from_the_platform_but_not_from_staff(api, course, instructor):
    quiz = stories.published_quiz(course, show_score="release")
    attempt = sit(quiz, ADDED)
    who, since = attempt.learner.external_id, timezone.now()
    assert grades(api, quiz) == {who: None}
    for table in ("grades.csv", "answers.csv"):
        assert rows(api.get(f"/api/v1/quizzes/{quiz.pk}/{table}").content)[0]["score"] == ""
    assert grades(stories.api_for(instructor.user), quiz) == {who: 1}

    api.patch(f"/api/v1/quizzes/{quiz.pk}", {"released_at": since})
    assert grades(api, quiz, updated_since=since.isoformat()) == {who: 1}


def test_f02_names_and_answers_are_exported_as_typed_and_stay_text(api, course, learner):
    User.objects.filter(pk=learner.user_id).update(name="=HYPERLINK(1)")
    quiz = stories.published_quiz(course, PAIR, stories.CAPITAL)
    sit(quiz, {"first": "2\u202c", "second": "=1+2"}, {"city": "Lisbon"}, member=learner)
    table = rows(api.get(f"/api/v1/quizzes/{quiz.pk}/answers.csv").content)
    assert [row["answer"] for row in table] == ["2\u202c", "'=1+2", "Lisbon"]
    assert (table[0]["name"], table[0]["status"], table[0]["score"]) == (
        "'=HYPERLINK(1)",
        "right",
        "2",
    )


def test_the_course_table_has_each_quiz_and_keeps_those_who_left(api, course, learner, quiz):
    second = stories.published_quiz(course, PAIR, title="Second")
    sit(second, {"first": 2}, member=learner)
    course.memberships.filter(user=learner.user).update(is_active=False)
    (row,) = rows(api.get(f"/api/v1/courses/{course.pk}/grades.csv").content)
    assert (row["Quiz"], row["Second"], row["Second (out of)"]) == ("", "2", "3")


def test_a_download_follows_the_courses_number_format(client, course, instructor):
    course.locale = "de"
    course.save()
    quiz = stories.published_quiz(course, PAIR, title="Prüfung 1")
    sit(quiz, {"first": 2})
    client.force_login(instructor.user)
    response = client.get(f"/quizzes/{quiz.pk}/grades.csv")
    assert b";2;3;66,67;1;" in response.content
    assert "pr%C3%BCfung-1-grades.csv" in response["Content-Disposition"]


def test_the_history_has_every_save_with_its_time(api, course, learner):
    attempt = stories.start(stories.published_quiz(course, stories.CAPITAL), learner)
    for minute, city in enumerate(["Porto", None, "Lisbon"], start=1):
        stories.save(attempt, now=attempt.started_at + timedelta(minutes=minute), city=city)
    saves = events(api, attempt)[1:]
    assert [save["answers"]["city"] for save in saves] == ["Porto", "", "Lisbon"]
    assert saves[2]["at"][:19] == (attempt.started_at + timedelta(minutes=3)).isoformat()[:19]
