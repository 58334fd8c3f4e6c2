"""Faults reported against other graders, in number entry and in variants."""

import pytest

from assessments.questions import UnfitVariant, build, check, draw_pool, parse, read
from tests.assessments.questions.asking import graded, score, source, variant_of


def test_a_unicode_minus():
    assert score("type: number, answer: -7.25", "−7.25") == 1


def test_an_invisible_character_is_ignored_and_kept():
    variant = variant_of("type: number, answer: 8.125")
    assert graded(variant, "8.125\u202c").score == 1
    assert read(variant.sheet, "a", "8.125\u202c").value == "8.125\u202c"


@pytest.mark.parametrize(("typed", "earned"), [("2.2", 1), ("2.4", 1), (2.4, 1), ("2.4001", 0)])
def test_both_edges_of_a_tolerance_are_right(typed, earned):
    assert score("type: number, answer: 2.3, tolerance: 0.1", typed) == earned


@pytest.mark.parametrize(("typed", "earned"), [("45", 1), ("55", 1), ("55.4", 0), ("44.9", 0)])
def test_a_percentage_is_of_the_key_alone(typed, earned):
    assert score("type: number, answer: 50, tolerance: 10%", typed) == earned


def test_a_tiny_range_gets_no_fixed_slack():
    variant = variant_of("type: number, answers: [{min: 3e-19, max: 4e-19}]")
    assert [graded(variant, typed).score for typed in ("3.5e-19", "0")] == [1, 0]
    assert variant.key.parts[0].shown == "3.5e-19"


def test_small_keys_keep_all_their_digits():
    variant = variant_of("type: number, answer: 0.00003")
    assert variant.key.parts[0].shown == graded(variant, "0.00003").read_as == "0.00003"
    assert [graded(variant, typed).score for typed in ("0.00003", "0")] == [1, 0]


def test_a_decimal_comma():
    variant = variant_of("type: number, answer: 4.75")
    cases = [("4,75", "en"), ("4,75", "de"), ("4,750", "de"), ("4,750", "en")]
    assert [graded(variant, *case).score for case in cases] == [1, 1, 1, 0]


@pytest.mark.parametrize(("figures", "status"), [(2, "right"), (3, "wrong")])
def test_the_same_amount_in_another_unit_gets_the_same_result(figures, status):
    variant = variant_of(f"type: number, answer: 24000, unit: J, figures: {figures}")
    assert graded(variant, "24100 J") == graded(variant, "24.1 kJ")
    assert graded(variant, "24.1 kJ").status == status


def test_no_learner_gets_two_options_that_look_alike():
    question = parse(
        source(
            "type: choice, answer: p, options: [{id: p, text: =a*b}, {id: s, text: =a+b}]",
            top="params: {a: {choice: [1.5, 4, 5]}, b: {choice: [3, 7]}}\ntext: '{{a}} × {{b}}'",
        )
    )
    bad = {"a": 1.5, "b": 3}
    (problem,) = check(question).problems
    assert (problem.code, problem.params) == ("duplicate-options", bad)
    drawn = [variant.drawn for variant in draw_pool(question, 10, seed=1)]
    assert len(drawn) == 5
    assert bad not in drawn
    with pytest.raises(UnfitVariant, match=r"4\.5"):
        build(question, 0, bad)


@pytest.mark.parametrize(
    "width", ["", "tolerance: 0", "tolerance: 1e-9", "tolerance: 1%", "figures: 2"]
)
@pytest.mark.parametrize(
    "answer",
    [
        "0.24999994",
        "=1/3",
        "=-sqrt(2)",
        "1.234",
        "=1e25/7",
        "=1e-25/7",
        "=0.24499999999+1e-13/3",
        "3.14159265358979323846",
    ],
)
@pytest.mark.parametrize("kind", ["number", "duration", "duration, unit: min"])
def test_typing_the_displayed_key_earns_full_marks_in_any_locale(kind, answer, width):
    variant = variant_of(f"type: {kind}, answer: {answer}, {width}")
    shown = variant.key.parts[0].shown
    assert [graded(variant, shown, locale).score for locale in ("en", "de", "fr")] == [1, 1, 1]


@pytest.mark.parametrize("answer", ["=1/3", "=sqrt(2)", "3.14159265358979323846"])
def test_the_key_as_a_json_number_earns_full_marks(answer):
    variant = variant_of(f"type: number, answer: {answer}, tolerance: 0")
    assert graded(variant, variant.key.parts[0].answer).score == 1
