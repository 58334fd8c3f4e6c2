import pytest

from assessments import questions
from assessments.examples import EXAMPLES


@pytest.mark.parametrize("kind", EXAMPLES)
def test_each_example_is_fit_for_an_exam(kind):
    question = questions.parse(EXAMPLES[kind].source("mine"))
    assert (question.id, questions.check(question, samples=12).problems) == ("mine", ())
