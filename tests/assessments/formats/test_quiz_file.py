from datetime import UTC, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from assessments.formats.quiz_file import quiz_name, read_quiz, write_quiz
from assessments.questions import InvalidQuestion
from assessments.rules.slots import Slot

BERLIN = ZoneInfo("Europe/Berlin")
QUIZ = """\
title: 2027
closes_at: 2027-07-01 12:00
max_attempts: null
late_penalty: 0.1
items:
  - {question: one, points: 2.5}
  - {questions: [two, 3], pick: 2, points: "1"}
"""


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("bank/week-1/quiz.yaml", "week-1"),
        ("bank/final.v2.quiz.yml", "final.v2"),
        ("Quiz.YAML", "quiz"),
        ("bank/pop-quiz.yaml", None),
    ],
)
def test_a_quiz_is_named_for_its_file_or_folder(path, name):
    assert quiz_name(path) == name


def test_a_file_states_some_rules_and_its_times_are_the_courses():
    quiz = read_quiz(QUIZ, BERLIN)
    assert quiz.rules == {
        "title": "2027",
        "closes_at": datetime(2027, 7, 1, 10, tzinfo=UTC),
        "max_attempts": None,
        "late_penalty": Decimal("0.1"),
    }
    assert quiz.items == [Slot(["one"], Decimal("2.5")), Slot(["two", "3"], Decimal(1), 2)]
    assert read_quiz(write_quiz(quiz, BERLIN), UTC) == quiz


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("max_attempts", "max_attempt", "line 3, max_attempt: .*Did you mean max_attempts"),
        ("2027-07-01 12:00", "2027-07-01", "line 2, closes_at: Give a date and a time"),
        ("2027-07-01 12:00", "01/07/2027 12:00", "line 2, closes_at: Give a date and a time"),
        ("2027-07-01", "2027-13-01", "line 2, closes_at: month"),
        ("0.1", "10%", "line 4, late_penalty: Give a number"),
        ("pick: 2", "pick: 1.5", r"line 7, items\[1\].pick: Give a whole number"),
        ("question: one, ", "", r"line 6, items\[0\]: Give either"),
        ("title: 2027\n", "", "`title` is missing"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, message):
    with pytest.raises(InvalidQuestion, match=message):
        read_quiz(QUIZ.replace(old, new), UTC)
