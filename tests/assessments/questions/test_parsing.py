import re
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assessments.questions import InvalidQuestion, UnfitVariant, build, load_yaml, parse
from tests.assessments.questions.asking import EXAMPLES, source

NUMBER = "type: number, answer: 1"
SCENARIO = "scenario: {broker: {type: sqs}, workload: [{jobs: 1, job_time: 1}]}"


@pytest.mark.parametrize(
    ("text", "line", "field", "cause"),
    [
        ("", 1, "", "holds fields"),
        ("id: q\n\ttext: x", 2, "", "tabs"),
        ("id:\xa0q\ntext: x", 2, "", "non-breaking"),
        ("id: q\nid: r", 2, "", "twice"),
        ("id: q\ntext: {{ a }} jobs", 2, "", "quotes"),
        ("id: q\ntext: !!python/object:os.system x", 2, "", "Tags"),
        ("id: q\ntext: x\n---\nid: r", 3, "", "one document"),
        ("id: q\ntext: a\x01", 2, "", "control character"),
        ("text: x\nparts: []", 1, "id", "missing"),
        ("id: ../q\nparts: []", 1, "id", "letters"),
        (source(NUMBER, top="titel: x"), 2, "titel", "Did you mean title"),
        (source(NUMBER, "type: numbr"), 5, "parts[1].type", "Did you mean number"),
        (source("type: number"), 4, "parts[0]", "Give an answer"),
        (source("type: number, answer: =min(1, 2)"), 4, "", "quote"),
        (source("type: number, answer: a * 2"), 4, "parts[0].answer", "starts with `=`"),
        (source(f"{NUMBER}, prompt: Well, then"), 4, "parts[0].then", "quotes"),
        (source(f"{NUMBER}, tolerance: -1%"), 4, "parts[0].tolerance", "negative"),
        (source(f"{NUMBER}, points: -1"), 4, "parts[0]", "points"),
        (
            source(f"{NUMBER}, answers: [{{answer: 2, credit: 50}}]"),
            4,
            "parts[0].answers[0].credit",
            "-1 to 1",
        ),
        (
            source("type: number, answer: =job", top="params: {jobs: 1}"),
            4,
            "parts[0].answer",
            "Did you mean jobs",
        ),
        (
            source("type: number, answer: =answers.b", NUMBER),
            4,
            "parts[0].answer",
            "no earlier part",
        ),
        (source("type: number, answer: =sim.drain_time"), 4, "parts[0].answer", "no scenario"),
        (
            source("type: number, answer: =sim.drain", top=SCENARIO),
            4,
            "parts[0].answer",
            "drain_time",
        ),
        (
            source("type: choice, options: [{text: x, set: {key: a}}]"),
            4,
            "parts[0].options[0].set",
            "no scenario",
        ),
        (source("type: choice, answer: z, options: [x, y]"), 4, "parts[0].answer", "no option z"),
        (
            source("type: choice, options: [{id: x, text: p}, {id: x, text: q}]"),
            4,
            "parts[0]",
            "twice",
        ),
        (source(NUMBER, top="params:\n  x: {min: 5, max: 1}"), 3, "params.x", "above max"),
        (source(NUMBER, top="params:\n  x: {min: 0.5, max: 1}"), 3, "params.x", "step"),
        (source(NUMBER, top="params:\n  x: {choices: [1]}"), 3, "params.x.choices", "choice"),
        (source(NUMBER, top="params:\n  x: =y\n  y: =x"), 3, "params.x", "circle"),
        (source(NUMBER, top="params:\n  job-ms: 1"), 3, "params.job-ms", "cannot name"),
        (source(NUMBER, top="rows: [{a: 1}, {b: 2}]"), 2, "rows", "same columns"),
        (source(NUMBER, top="images: {a.png: aGk=}"), 2, "images.a.png", "not a PNG"),
        (
            source(NUMBER, top=SCENARIO.replace("jobs: 1", "jobz: =1")),
            2,
            "scenario.workload[0].jobz",
            "jobs",
        ),
    ],
)
def test_a_fault_is_named_with_its_line_and_field(text, line, field, cause):
    with pytest.raises(InvalidQuestion) as raised:
        parse(text)
    assert (raised.value.line, raised.value.field) == (line, field)
    assert cause in raised.value.cause


def test_scalars_follow_yaml_1_2():
    loaded = load_yaml("[no, 1:20, 0.1, 1e3, -2, true, ~, '5', 2027-01-01]")
    assert loaded == ["no", "1:20", Decimal("0.1"), 1000, -2, True, None, "5", "2027-01-01"]


def test_aliases_and_merges():
    assert load_yaml("a: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}")["d"] == {"b": 1, "c": 3}


def test_a_file_saved_on_windows_gives_the_same_variant():
    text = source(NUMBER, top="text: |\n  One\n  two")
    assert build(parse("\ufeff" + text.replace("\n", "\r\n")), 1) == build(parse(text), 1)


ODD_VALUES = [
    "",
    "[]",
    "{}",
    "[[]]",
    "[~]",
    "-1",
    "0",
    "0.5",
    "true",
    "x",
    "=never",
    "=[1]",
    "=sim",
    "='a'",
    "{a: 1}",
]


@settings(derandomize=True, max_examples=120, deadline=None)
@given(
    st.sampled_from(["grading-backlog", "every-type"]),
    st.integers(0, 999),
    st.sampled_from(ODD_VALUES),
)
def test_a_file_with_any_value_spoiled_builds_or_is_refused_clearly(name, place, odd):
    text = (EXAMPLES / f"{name}.yaml").read_text()
    values = list(re.finditer(r"(?<=: )[^\n{}\[\],|]+", text))
    spoiled = values[place % len(values)]
    try:
        outcome = build(parse(text[: spoiled.start()] + odd + text[spoiled.end() :]), 0).fingerprint
    except (InvalidQuestion, UnfitVariant) as error:
        outcome = str(error)
    assert outcome
