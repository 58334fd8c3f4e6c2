import pytest

from assessments.questions import UnfitVariant, build, check, draw_pool, parse
from tests.assessments.questions.asking import EXAMPLES, example, problems, source

X = "params: {x: {min: 1, max: 30}}\ntext: '{{ x }}'"
KAFKA = "scenario: {broker: {type: kafka, partitions: 2}, workload: [{jobs: 10, job_time: 1}]}"
# Three groups on two consumers: the long one ends at 10 s only if it is served at once.
FIFO = (
    "scenario: {broker: {type: sqs_fifo}, consumers: {count: 2}, workload:"
    " [{jobs: 10, job_time: 1, keys: 1}, {jobs: 8, job_time: 1}]}"
)
SIZES = (
    "options: [{id: two, text: Two, set: {consumers.count: 2}}, {id: six, text: Six,"
    " set: {consumers.count: 6}}]"
)


@pytest.mark.parametrize("name", sorted(path.stem for path in EXAMPLES.iterdir()))
def test_the_examples_are_fit(name):
    assert check(example(name), samples=5).problems == ()


@pytest.mark.parametrize(
    ("code", "part", "top", "params"),
    [
        ("expression-failed", "type: number, answer: =1 / (x - 17)", X, {"x": 17}),
        (
            "expression-failed",
            "type: number, answer: =1 / (x - y + 99999)",
            "params: {x: {min: 1, max: 100000}, y: {min: 1, max: 100000}}\ntext: '{{x}} {{y}}'",
            {"x": 1, "y": 100000},
        ),
        (
            "rare-constraints",
            "type: number, answer: =x",
            "params: {x: {min: 1, max: 10000}}\ntext: '{{x}}'\nrequire: x % 500 == 0",
            None,
        ),
        ("no-right-option", "type: choice, options: [{text: a, credit: =x < 30}, b]", X, {"x": 30}),
        ("no-right-option", f"type: choice, goals: [sim.drain_time < 5], {SIZES}", KAFKA, {}),
        ("tie", f"type: choice, minimize: sim.drain_time, {SIZES}", KAFKA, {}),
        (
            "tie",
            "type: choice, options: [{text: a, credit: =x <= 5}, {text: b, credit: =x >= 5}]",
            X,
            {"x": 5},
        ),
        (
            "duplicate-options",
            "type: choice, answer: a, options: [{id: a, text: =x}, 12]",
            X,
            {"x": 12},
        ),
        (
            "mistake-inside-tolerance",
            "type: number, answer: =x * x, mistakes: [{id: doubled, answer: =2 * x}]",
            X,
            {"x": 2},
        ),
        ("guessable", "type: number, answer: '=min(x, 10)'", X, None),
        ("guessable", "type: number, answer: =1000 + x, tolerance: 1%", X, None),
        ("guessable", "type: text, answer: always", X, None),
        ("unspecified-behaviour", "type: duration, answer: =sim.drain_time", FIFO, {}),
        (
            "same-text-different-key",
            "type: number, answer: =x",
            "params: {x: {min: 1, max: 9}}",
            None,
        ),
        (
            "same-text-different-key",
            "type: number, answer: =x * y",
            "params: {x: {min: 1, max: 1000000000}, y: {choice: [1, 2]}}\ntext: '{{ x }}'",
            None,
        ),
        (
            "key-not-right",
            "type: number, answers: [{answer: any, credit: 0}, {answer: 1}]",
            "",
            {},
        ),
        (
            "no-passing-design",
            "type: design, controls: {consumers.count: {min: 1, max: 9}},"
            " goals: sim.drain_time < 5",
            KAFKA,
            {},
        ),
        ("broken-markup", "type: number, answer: 1", "text: '![x](missing.png)'", {}),
        ("broken-markup", "type: number, answer: 1", "text: $x^$", {}),
    ],
)
def test_each_kind_of_problem_is_caught(code, part, top, params):
    problem = problems(part, top=top)[code]
    assert params is None or problem.params == params


def test_the_parameters_of_a_problem_reproduce_it():
    question = parse(source("type: number, answer: =1 / (x - 17)", top=X))
    with pytest.raises(UnfitVariant, match="division by zero"):
        build(question, 99, check(question).problems[0].params)


def test_a_follow_formula_must_lead_to_the_key():
    found = problems("type: number, answer: 2", "type: number, answer: 5, follow: answers.a * 2")
    assert list(found) == ["follow-misses-key"]


@pytest.mark.parametrize(
    ("shown", "answer", "tolerance", "fair"),
    [
        ("round(rate, 1)", "rate * 100", "1%", False),
        ("fixed(x / 7, 1)", "x * 10", "0", False),
        ("percent(rate)", "rate * 100", "0.01", False),
        ("short", "rate * 100", "1%", False),
        ("rate", "rate * 1000000", "0.01", False),
        ("floor(x / 2)", "x", "0", False),
        ("fixed(x / 7, 1) }} {{ 2 * x", "x * 10", "0", True),
        ("short", "short * 100", "0", True),
        ("rate", "rate * 100", "1%", True),
        ("fixed(rate, 3)", "rate * 100", "1%", True),
    ],
)
def test_a_value_shown_rounded_must_still_lead_to_the_key(shown, answer, tolerance, fair):
    top = (
        f"params:\n  x: {{min: 1, max: 6}}\n  rate: =x / 7\n  short: =round(rate, 1)"
        f"\ntext: '{{{{ {shown} }}}}'"
    )
    found = problems(f"type: number, answer: ={answer}, tolerance: {tolerance}", top=top)
    assert list(found) == ([] if fair else ["rounded-value"])


def test_a_check_can_be_waived():
    part = "type: duration, answer: =sim.drain_time"
    assert problems(part, top=f"{FIFO}\nwaive: unspecified-behaviour") == {}


def test_a_fixed_part_beside_one_that_varies_is_fair():
    assert problems("type: number, answer: =x", "type: text, answer: Little", top=X) == {}


def test_the_report_counts_variants_and_gives_their_keys():
    report = check(parse(source("type: number, answer: =2 * x", top=f"{X}\nrequire: x > 27")))
    assert (report.keys, report.distinct, report.exhaustive) == ({"a": [56, 58, 60]}, 3, True)


def test_a_large_space_is_estimated():
    top = "params: {x: {min: 1, max: 100000}}\ntext: '{{ x }}'\nrequire: x % 2"
    report = check(parse(source("type: number, answer: =x", top=top)), samples=20)
    assert not report.exhaustive
    assert 30_000 < report.distinct < 70_000


@pytest.mark.parametrize(
    ("params", "require", "variants"),
    [
        ("b: {min: 1, max: 4}, r: =12 / (a - b)", "a > b", 6),
        ("b: {min: 1, max: 4}, r: =12 / (a - b), z: =a - b", "[r > 0, z != 0]", 6),
        ("b: {min: =a + 1, max: 4}, r: =b", "a < 4", 6),
        ("b: {min: 0, max: 2}, r: =a", "[a % b == 0, b > 0]", 6),
    ],
)
def test_a_constraint_guards_what_would_fail_without_it(params, require, variants):
    top = f"params: {{a: {{min: 1, max: 4}}, {params}}}\nrequire: {require}\n"
    question = parse(source("type: number, answer: =r * a", top=top + "text: '{{a}} {{b}}'"))
    report = check(question)
    assert (report.problems, report.distinct) == ((), variants)
    assert len(list(draw_pool(question, 10, seed=0))) == variants


def test_a_constraint_hides_no_failure_in_a_draw_that_it_allows():
    top = "params: {a: {min: 1, max: 4}, r: =1 / (a - 3)}\nrequire: [r < 9, a > 1]\ntext: '{{a}}'"
    problem = problems("type: number, answer: =r", top=top)["expression-failed"]
    assert (problem.params, problem.message.partition(":")[0]) == ({"a": 3}, "params.r")


@pytest.mark.parametrize(
    ("text", "answer", "fair"),
    [
        ("{{ ms // 1000 }} s", "ms", False),
        ("{{ round(ms / 1000) * 1000 }} ms", "ms", False),
        ("{{ round(ms / 1000 + 20) }} s", "ms", False),
        ("{{ table(['s'], [[round(ms / 1000)]]) }}", "ms", False),
        ("{{ ms // 1000 }} s and {{ ms % 1000 }} ms", "ms", True),
        ("{{ ms // 1000 }} s", "ms // 1000", True),
        ("{{ fixed(ms / 1000, 1) + ' s' }}", "ms", True),
        ("About {{ round(ms / 1000) }} s: {{ table(['ms'], [[ms]]) }}", "ms", True),
    ],
)
def test_rounding_is_found_wherever_it_stands_in_a_value(text, answer, fair):
    top = f'params: {{ms: {{choice: [1400, 2700, 5300]}}}}\ntext: "{text}"'
    found = problems(f"type: number, answer: ={answer}, tolerance: 1%", top=top)
    assert list(found) == ([] if fair else ["rounded-value"])


@pytest.mark.parametrize("pole", range(2, 20))
def test_every_value_of_a_short_range_is_tried(pole):
    top = "params: {x: {min: 1, max: 20}, y: {min: 1, max: 9999}}\ntext: '{{ x }} {{ y }}'"
    report = check(parse(source(f"type: number, answer: =y / (x - {pole})", top=top)), samples=20)
    assert [problem.params["x"] for problem in report.problems] == [pole]
