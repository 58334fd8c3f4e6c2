"""Files and answers that try to hold a worker. Each must meet a stated limit, not a time-out."""

import json

import pytest

from assessments.questions import InvalidQuestion, UnfitVariant, build, parse, read
from tests.assessments.questions.asking import graded, source, variant_of


def with_params(**params):
    return json.dumps({"id": "q", "params": params, "text": "x", "parts": []})


ALIASES = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)

FILES = {
    "tower": (with_params(x="=9**9**9"), "too large"),
    "factorial": (with_params(x="=factorial(10**9)"), "limit"),
    "places": (with_params(x="=round(1, 10**9)"), "limit"),
    "squaring": (with_params(a0=10, **{f"a{n + 1}": f"=a{n} * a{n}" for n in range(60)}), "large"),
    "exponent": ("id: q\nparams: {x: 1e999999999}", "out of range"),
    "huge range": (with_params(x={"min": 0, "max": 1e30}), "at most"),
    "huge list": (with_params(x="=range(10**12)"), "may hold"),
    "repeated list": (with_params(x="=[0] * 10**10"), "limit"),
    "repeated text": (with_params(x="='a' * 10**10"), "expected a number"),
    "doubled text": (
        with_params(a0="ab", **{f"a{n + 1}": f"=a{n} + a{n}" for n in range(60)}),
        "steps",
    ),
    "shared lists": (with_params(x="=[[[0] * 9999] * 9999] * 9999"), "steps"),
    "loops": (with_params(x="=[0 for a in range(9999) for b in range(9999) if b < 0]"), "steps"),
    "deep expression": (with_params(x="=" + "-" * 3000 + "1"), "deep"),
    "deep brackets": (with_params(x="=" + "(" * 1000 + "1" + ")" * 1000), "nested"),
    "deep file": ("id: " + "[" * 100_000, "nest"),
    "aliases": (ALIASES, "values"),
    "own alias": ("id: &a [*a]", "no anchor"),
    "long text": (source(top="text: " + "a " * 200_000), "characters"),
    "attribute": (with_params(x="=().__class__"), "not part"),
    "attribute by name": (with_params(y=1, x="=y.real"), "has no real"),
    "method": (with_params(y="a", x="=y.format(1)"), "has no format"),
    "import": (with_params(x="=__import__('os')"), "no function"),
    "lambda": (with_params(x="=(lambda: 1)()"), "Cannot read"),
    "f-string": (with_params(x="=f'{1:9999999999}'"), "not part"),
    "never allowed": (
        source(top="text: x\nparams: {x: {min: 1, max: 9}}\nrequire: [x > 9]"),
        "constraints",
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_hostile_file_is_refused(name):
    text, cause = FILES[name]
    with pytest.raises((InvalidQuestion, UnfitVariant), match=cause):
        build(parse(text), 0)


def test_a_macro_is_not_expanded():
    html = variant_of(top=r"text: $\def\a{\a\a}\a$").sheet.html
    assert "<merror>" in html


def test_many_wildcards_do_not_backtrack():
    variant = variant_of(f"type: text, answers: [{{pattern: '{'a*' * 200}b'}}]")
    assert graded(variant, "a" * 1999).status == "wrong"


def test_an_endless_answer_is_cut_and_stays_unreadable():
    variant = variant_of("type: essay")
    reading = read(variant.sheet, "a", "a" * 5_000_000)
    assert len(reading.value) == 100_001
    assert graded(variant, reading.value).status == "unreadable"


def test_an_answer_is_escaped_in_its_feedback():
    part = graded(variant_of("type: choice, answer: x, options: [x, y]"), "<script>")
    assert "<script" not in part.feedback_html + part.feedback
