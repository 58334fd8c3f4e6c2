from pathlib import Path

import pytest
import yaml

from simulator import Scenario, run

CASES = yaml.safe_load((Path(__file__).parent / "cases/worked.yaml").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['broker']['type']}: {case['why']}")
def test_a_scenario_worked_out_from_the_rules(case):
    fields = {name: value for name, value in case.items() if name not in ("why", "expect")}
    figures = run(Scenario.parse(fields)).figures()
    assert {name: figures[name] for name in case["expect"]} == case["expect"]
