from fractions import Fraction

import pytest

from assessments.questions import grade
from tests.assessments.questions.asking import graded, score, variant_of


@pytest.mark.parametrize(
    ("fields", "right", "wrong"),
    [
        ("answer: 18", ["18.0"], ["17.9999", "18.0001"]),
        ("answer: =2/3", ["0.667", "2/3", "0.66667"], ["0.67", "0.66"]),
        ("answer: =100000/3", ["33333", "33333.3"], ["33300"]),
        ("answer: =sqrt(2), tolerance: 0", ["1.4142135623731"], ["1.41421"]),
        ("answer: -50, tolerance: 10%", ["-45", "-55"], ["-55.1", "50"]),
        ("answer: 0, tolerance: 10%", ["0"], ["0.001"]),
        ("answer: 24300, figures: 2", ["23500", "24499"], ["23499", "24500"]),
        ("answer: -1000, figures: 2", ["-995", "-1049"], ["-994", "-1050"]),
        ("answer: -2, factor: 1.25", ["-1.6", "-2.5"], ["-1.59", "-2.51"]),
        ("answers: [{above: 1, max: 2}]", ["1.001", "2"], ["1", "2.001"]),
        ("answers: [{below: 0}]", ["-1e9"], ["0"]),
        ("answer: 2, unit: km, tolerance: 50 m", ["2.05"], ["2.06"]),
    ],
)
def test_what_counts_as_right(fields, right, wrong):
    variant = variant_of(f"type: number, {fields}")
    assert {graded(variant, typed).status for typed in right} == {"right"}
    assert {graded(variant, typed).status for typed in wrong} == {"wrong"}


def test_answers_are_tried_in_order_and_the_first_decides():
    variant = variant_of(
        "type: number, answers: [{answer: 4, tolerance: 1, credit: 25%, feedback: Near.},"
        " {answer: 5.5, tolerance: 1}, {answer: any, credit: -0.5}]"
    )
    results = [graded(variant, typed) for typed in ("5", "6", "9", "x")]
    assert [part.score for part in results] == [Fraction(1, 4), 1, Fraction(-1, 2), 0]
    assert [part.status for part in results] == ["partial", "right", "wrong", "unreadable"]
    assert (results[0].feedback, variant.key.parts[0].answer) == ("Near.", 5.5)


def test_a_named_mistake_takes_the_parts_tolerance():
    variant = variant_of(
        "type: number, answer: =n * 2, tolerance: 1%, feedback: {partial: Try again.},"
        " mistakes: [{id: half, answer: =n, credit: 1/3, feedback: 'Not **{{ n }}**.'}]",
        top="params: {n: 100}",
    )
    part = graded(variant, "101")
    assert (part.mistake, part.score) == ("half", Fraction(1, 3))
    assert part.feedback_html == "<p>Not <strong>100</strong>.</p>\n<p>Try again.</p>"
    assert graded(variant, "102").mistake is None


UNITS = "type: number, answer: 1.5, unit: min, units: {s: 60}, answers: [{answer: 1, credit: 0.5}]"


@pytest.mark.parametrize(
    ("typed", "optional", "of_earned", "of_full"),
    [
        ("90 s", 1, 1, 1),
        ("1.5", 1, "0.8", "0.8"),
        ("1.5 s", 0, "0.8", "0.8"),
        ("1.5 kg", 0, "0.8", "0.8"),
        ("90 S", 0, 0, 0),
        ("1", "0.5", "0.4", "0.3"),
        ("1.5 + 1", 0, 0, 0),
    ],
)
def test_unit_tables_and_penalties(typed, optional, of_earned, of_full):
    settings = ["", "unit_penalty: 0.2", "unit_penalty: 0.2, unit_penalty_of: full"]
    scores = [score(f"{UNITS}, {setting}", typed) for setting in settings]
    assert scores == [Fraction(optional), Fraction(of_earned), Fraction(of_full)]


def test_a_unit_that_is_asked_for_is_not_on_the_sheet():
    (part,) = variant_of(f"{UNITS}, unit_penalty: 0.2").sheet.parts
    assert (part.unit, part.units, part.unit_required) == ("", {}, True)


def test_a_unit_before_the_number():
    variant = variant_of("type: number, answer: -5, unit: $, unit_first: true, unit_penalty: 1")
    assert [graded(variant, typed).score for typed in ("$-5", "-$5", "-5")] == [1, 1, 0]


def test_a_duration_may_be_never():
    variant = variant_of("type: duration, answer: never, tolerance: 1%")
    assert variant.key.parts[0].answer == "never"
    assert [graded(variant, typed).score for typed in ("Never.", "∞", "1e200")] == [1, 1, 0]
    assert score("type: duration, answer: 1 min, tolerance: 5 s", "never") == 0
    assert score("type: duration, answer: 1 min, tolerance: 5 s", "65") == 1


@pytest.mark.parametrize(
    "second", ["answer: =jobs / answers.a", "answer: 25, follow: jobs / answers.a"]
)
@pytest.mark.parametrize(
    ("first", "then", "total"),
    [
        ("4", "25", 1),
        ("5", "20.1", "3/4"),
        ("5", "25", "3/4"),
        ("5", "22", 0),
        ("0", "20", 0),
        ("", "20", 0),
    ],
)
def test_follow_through(second, first, then, total):
    variant = variant_of(
        "type: number, answer: 4",
        f"type: duration, points: 3, tolerance: 1%, {second}",
        top="params: {jobs: 100}",
    )
    assert grade(variant.key, {"a": first, "b": then}).score == Fraction(total)


def test_follow_through_from_a_choice():
    variant = variant_of(
        "type: choice, answer: x, options: [{id: x, text: Ex}, {id: y, text: Why}]",
        "type: number, answer: \"=third if answers.a == 'y' else 2\", tolerance: 0",
        top="params: {third: =1/3}",
    )
    assert grade(variant.key, {"a": "Why", "b": "1/3"}).parts[1].status == "right"
