"""Real banks, and responses that Moodle itself graded. They are not part of the project."""

import json
from collections import Counter

import pytest

from assessments import questions
from assessments.formats.importing import open_bank
from tests.assessments.formats.helpers import Imported, outcomes, public

# Where Moodle's own result is unfair, and the oracle says so.
FAIR = {"3.2/7": 0.1, "9,0 s": 0, "0.5 ms": 0, "-2": 1, "-2.4": 1, "1 8": 0}


def test_every_question_of_the_public_banks_is_imported_and_fit():
    for name, expected in json.loads(public("banks/expected.json").read_text()).items():
        bank = open_bank(public(f"banks/{name}").read_bytes())
        done = [outcome for outcome in bank.convert() if outcome.status == "imported"]
        assert bank.format == expected["format"]
        assert Counter(outcome.kind for outcome in done) == expected["by_type"], name
        for outcome in done:
            assert questions.check(questions.parse(outcome.source)).problems == (), outcome.name


def test_responses_earn_what_moodle_gave():
    bank = outcomes(public("moodle-oracle/bank.xml").read_bytes())
    by_name = {outcome.name: Imported(outcome) for outcome in bank}
    for case in json.loads(public("moodle-oracle/graded.json").read_text())["cases"]:
        response = case["response"]
        answers = response if case["type"] in ("cloze", "multianswer") else [response]
        expected = FAIR[response] if "quirk" in case else case["fraction"]
        score = by_name[case["question"]].score(*answers, **case.get("params", {}))
        assert float(score) == pytest.approx(expected, abs=1e-6), case
