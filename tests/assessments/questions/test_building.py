from fractions import Fraction

import msgspec
import pytest

from assessments.questions import UnfitVariant, accept, build, draw_pool, grade, parse
from tests.assessments.questions.asking import example, graded, source, stored, variant_of

SHOW = "type: number, answer: =x, prompt: '{{ x }}'"


def asking_for_x(params, more=""):
    return parse(source(SHOW, top=f"params: {{{params}}}\n{more}"))


def test_a_stored_variant_is_rebuilt_and_graded_the_same():
    variant = build(example("every-type"), 2**63)
    assert stored(variant) == variant == build(example("every-type"), 2**63, stored(variant).drawn)
    graded_parts = grade(variant.key, {key.id: key.response for key in variant.key.parts}).parts
    assert [part.status for part in graded_parts] == [*["right"] * 7, "blank"]


@pytest.mark.parametrize(
    "choice", ["=1/3", "=pi", "0.12345678901234567891", "'\\=x'", "=never", "[0.5, a]"]
)
def test_drawn_values_are_stored_without_loss(choice):
    question = parse(
        source(
            top=(
                f"text: x\nparams: {{x: {{choice: [{choice}]}},"
                f" y: {{choice: [{choice}]}}, same: =x == y}}"
            )
        )
    )
    drawn = msgspec.json.decode(msgspec.json.encode(build(question, 0).drawn))
    assert build(question, 0, {"x": drawn["x"]}).params["same"] is True


def test_a_regrade_keeps_what_is_still_drawn():
    old = build(asking_for_x("x: {min: 1, max: 999}, y: {choice: [1]}, gone: {choice: [1]}"), 5)
    new = build(asking_for_x("y: 7, x: {min: -9, max: -1}"), old.seed, old.drawn)
    assert new.params == {"y": 7, "x": old.drawn["x"]}


def test_option_ids_outlast_a_reordering_and_a_reworded_option():
    old = variant_of("type: choice, answer: x, options: [{id: x, text: Teh}, Other]")
    new = variant_of("type: choice, answer: x, options: [Other, {id: x, text: The}]")
    assert grade(new.key, {"a": old.key.parts[0].response}).score == 1


def test_strict_pins_reach_derived_values_and_refuse_unknown_names():
    question = asking_for_x("n: {min: 1, max: 3}, x: =n * 2")
    assert build(question, 0, {"x": 99}, strict=True).params["x"] == 99
    with pytest.raises(UnfitVariant, match="no parameter m"):
        build(question, 0, {"m": 1}, strict=True)


def test_pins_that_break_a_constraint_are_refused():
    with pytest.raises(UnfitVariant, match="`x > 1` fails"):
        build(asking_for_x("x: {min: 1, max: 3}", "require: x > 1"), 0, {"x": 1})


def test_rows_are_never_mixed():
    question = asking_for_x("x: =a + b", "rows: [{a: 1, b: 10}, {a: 2, b: 20}, {a: 3, b: 30}]")
    assert {build(question, seed).params["x"] for seed in range(30)} == {11, 22, 33}
    assert {build(question, seed, {"b": 20}).params["x"] for seed in range(9)} == {22}
    assert build(question, 0, {"a": 0.5, "b": 7}).params["x"] == 7.5


def test_a_pool_holds_every_variant_when_there_are_few():
    question = asking_for_x(
        "n: {min: 0.1, max: 2, step: 0.1}, m: {min: 1, max: =n * 10}, x: =n * 1000 + m",
        "require: m != 2",
    )
    keys = [variant.params["x"] for variant in draw_pool(question, 500, seed=3)]
    expected = [n * 100 + m for n in range(1, 21) for m in range(1, n + 1) if m != 2]
    assert sorted(keys) == expected


def test_a_pool_drawn_in_batches_has_no_repeats():
    question, seen = asking_for_x("x: {min: 1, max: 25}"), []
    for batch in range(4):
        seen += [one.fingerprint for one in draw_pool(question, 10, batch, avoid=seen)]
    assert len(seen) == len(set(seen)) == 25


def test_each_variant_of_a_pool_can_be_rebuilt():
    question = example("every-type")
    for variant in draw_pool(question, 5, seed=1):
        assert build(question, variant.seed, variant.drawn) == variant


def test_a_hidden_parameter_that_the_shown_ones_give_away_is_fair():
    top = "params: {n: {min: 1, max: 99}, x: {choice: [=1000 * n, =1000 * n + 1]}}\ntext: '{{ x }}'"
    question = parse(source("type: number, answer: =n", top=top))
    assert len(list(draw_pool(question, 5, seed=0))) == 5


def test_pins_that_break_a_constraint_are_told_so():
    with pytest.raises(UnfitVariant, match="`a > 3` fails"):
        variant_of(
            "type: number, answer: =a + b",
            top="params: {a: {min: 1, max: 9}, b: {min: 1, max: 9}}\nrequire: [a > 3]",
            a=1,
        )


def test_distinct_lists():
    question = parse(
        source(top="params: {x: {min: 1, max: 3, count: 3, distinct: true}}\ntext: '{{x}}'")
    )
    texts = sorted(variant.sheet.text.replace(", ", "") for variant in draw_pool(question, 9, 0))
    assert texts == ["123", "132", "213", "231", "312", "321"]


@pytest.mark.parametrize(
    ("params", "code"),
    [
        ("n: {choice: [0]}, x: =1 / n", "expression-failed"),
        ("n: {min: 1, max: 999}, x: =n", None),
    ],
)
def test_a_pool_that_cannot_be_built_gives_the_cause_and_the_parameters(params, code):
    question = parse(source("type: number, answer: =x", top=f"params: {{{params}}}"))
    with pytest.raises(UnfitVariant) as raised:
        next(draw_pool(question, 5, 0))
    assert raised.value.problems[0].code == (code or "same-text-different-key")
    assert "n" in raised.value.problems[0].params


@pytest.mark.parametrize(
    ("part", "accepted", "answer"),
    [
        (
            "type: number, answer: =x, tolerance: 1%, mistakes: [{id: m, answer: =x * 2}]",
            "key * 2",
            "20.1",
        ),
        ("type: duration, answer: =x", "2 min", "120"),
        ("type: text, answer: a", "b{{ x }}", "B10"),
        ("type: choice, answer: p, options: [{id: p, text: P}, {id: q, text: Q}]", "q", "q"),
        ("type: order, options: [p, q, r]", "[q, p, r]", ["q", "p", "r"]),
    ],
)
def test_accepting_another_answer(part, accepted, answer):
    question = parse(source(part, top="params: {x: 10}"))
    before = build(question, 0)
    after = stored(accept(question, before, "a", accepted))
    assert graded(before, answer).score < Fraction(1) == graded(after, answer).score
    assert graded(after, before.key.parts[0].response).score == 1
    assert (after.sheet, after.key.parts[0].shown) == (before.sheet, before.key.parts[0].shown)


@pytest.mark.parametrize(
    ("part_id", "text"), [("load", "1 +"), ("stable", "nope"), ("why", "x"), ("z", "1")]
)
def test_what_cannot_be_accepted_is_refused(part_id, text):
    question = example("every-type")
    with pytest.raises(UnfitVariant):
        accept(question, build(question, 0), part_id, text)
