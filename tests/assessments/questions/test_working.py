"""The automatic explanation, on random scenarios of every broker."""

import json
import re

import pytest

from assessments.questions import build, parse
from tests.simulator.any_scenario import plain_scenario, troubled_scenario

SUM = re.compile(r"(?::|is) ((?:[\d,. ×÷+−()]|s\b|jobs?|rounds?|at once)+) = ([\d,.]+)")


def explained(scenario, figure):
    part = {"id": "a", "type": "duration", "answer": f"=sim.{figure}"}
    variant = build(parse(json.dumps({"id": "q", "scenario": scenario, "parts": [part]})), 0)
    return variant.key.parts[0].answer, variant.explanation.markdown


def worked_out(arithmetic):
    return eval(re.sub("[a-z,]", "", arithmetic).translate(str.maketrans("×÷−", "*/-")))


@pytest.mark.parametrize("figure", ["drain_time", "catch_up_time"])
@pytest.mark.parametrize("make", [plain_scenario, troubled_scenario])
def test_every_sum_is_right_and_the_last_figure_is_the_key(make, figure):
    for seed in range(30):
        key, text = explained(make(seed), figure)
        for arithmetic, result in SUM.findall(text):
            assert worked_out(arithmetic) == pytest.approx(worked_out(result), rel=1e-4), text
        if key == "never":
            assert "never" in text.splitlines()[-1]
        else:
            last = re.findall(r"([\d,.]+) s(?: \([^)]*\))?\.$", text)[-1]
            assert worked_out(last) == pytest.approx(key, rel=1e-5), text
