"""Each starter question's simulated key beside arithmetic done by hand."""

import re
from inspect import signature

import pytest

from assessments.questions import build, grade
from tests.assessments.bank import by_hand
from tests.assessments.bank.templates import FILES, keys, question

SEEDS = range(5)


@pytest.fixture(params=FILES, scope="module")
def name(request):
    return request.param


@pytest.fixture(scope="module")
def variants(name):
    return [build(question(name), seed) for seed in SEEDS]


def test_the_key_is_what_arithmetic_gives(name, variants):
    work_out = getattr(by_hand, name.replace("-", "_"))
    for variant in variants:
        given = {param: variant.params[param] for param in signature(work_out).parameters}
        expected, found = work_out(**given), keys(variant)
        assert found.keys() == expected.keys()
        for part, answer in expected.items():
            if isinstance(answer, set):
                assert set(found[part]) == answer, given
            elif isinstance(answer, int | float):
                assert found[part] == pytest.approx(answer, rel=1e-9), given
            else:
                assert found[part] == answer, given


def test_the_explanation_comes_to_each_numeric_key(variants):
    for variant in variants:
        in_bold = re.findall(r"\*\*(?:Together: )?(.+?)\*\*", variant.explanation.markdown)
        for index, part in enumerate(variant.key.parts):
            if part.type in ("number", "duration"):
                marks = (grade(variant.key, {part.id: text}, "en").parts[index] for text in in_bold)
                assert any(mark.status == "right" for mark in marks), (part.id, variant.params)
