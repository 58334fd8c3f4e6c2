from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.assessments.formats.helpers import Imported, imported, outcomes, reason

HALF = Fraction(1, 2)


def test_single_choice_keeps_partial_and_negative_credit():
    question = imported("Pick {=right#Yes ~%50%near ~%-25%far#No ~other}")
    assert question.scores("right", "near", "far", "other") == [1, HALF, Fraction(-1, 4), 0]
    assert question.feedback("far") == "No"


def test_a_choice_without_an_equals_sign_takes_several_ticks():
    question = imported("Pick {~%33.33%a ~%33.33%b ~%33.33%c ~%-100%d}")
    assert question.scores(["a", "b", "c"], ["a"], ["a", "d"]) == [1, Fraction(1, 3), 0]


def test_a_weight_after_an_equals_sign_is_a_weight():
    question = imported("Pick {=a =%50%b ~c}")
    assert question.score("b") == HALF
    assert "Moodle gives it full marks" in question.notes


@pytest.mark.parametrize(
    ("key", "right", "wrong"), [("T", "True", "False"), ("FALSE", "False", "True")]
)
def test_true_false_feedback_is_for_wrong_and_then_right(key, right, wrong):
    question = imported(f"So? {{{key}#Missed#Got it####Because.}}")
    assert question.scores(right, wrong) == [1, 0]
    assert (question.feedback(wrong), question.feedback(right)) == ("Missed", "Got it")
    assert question.fields["explanation"] == "Because."


def test_true_in_small_letters_is_a_typed_answer_with_a_warning():
    question = imported("So? {true}")
    assert question.fields["parts"][0]["type"] == "text"
    assert "capitals" in question.notes


@pytest.mark.parametrize(
    ("answers", "inside", "outside"),
    [
        ("7:2", ["5", "9"], ["4.99", "9.01"]),
        ("-3..4", ["-3", "4"], ["4.1"]),
        ("7", ["7"], ["7.001"]),
    ],
)
def test_numerical_bands(answers, inside, outside):
    question = imported(f"How many? {{#{answers}}}")
    assert question.scores(*inside, *outside) == [1] * len(inside) + [0] * len(outside)


def test_several_numbers_and_feedback_for_the_rest():
    question = imported("Year? {#=1822:0 =%50%1822:2#Close ~#Look it up}")
    assert question.scores("1822", "1824", "1900") == [1, HALF, 0]
    assert question.feedback("1900") == "Look it up"


def test_a_number_that_could_be_read_two_ways_is_not_guessed():
    assert "1200 or 1.200" in reason("How many? {#1,200}")


def test_short_answers_and_a_missing_word():
    question = imported("A {=queue =%50%li*} is first in, first out.")
    assert question.fields["text"] == "A _____ is first in, first out."
    assert question.scores("Queue", "line", "stack") == [1, HALF, 0]


def test_matching_with_a_distractor():
    question = imported("Match {=a -> 1 =b -> 2 = -> 3}")
    assert question.options() == ["1", "2", "3"]
    assert question.score({"a": "1", "b": "3"}) == HALF


def test_ordering():
    question = imported("Sort {>3 ALL VERTICAL ABSOLUTE_POSITION\none\ntwo\nthree\n}")
    assert question.score(["one", "three", "two"]) == Fraction(1, 3)


def test_escapes_are_read_before_splitting():
    question = imported(r"::a\:b::Is \{x\} \= 1\nor \\? {=\=1\#\~ ~no}")
    assert question.fields["title"] == "a:b"
    assert question.variant().sheet.html == "<p>Is {x} = 1<br>\nor \\?</p>"
    assert question.options() == ["=1#~", "no"]


def test_tex_that_starts_with_n_survives():
    question = imported(r"Is $$h\nu \neq 0$$ so? {T}")
    assert question.fields["text"] == r"Is $h\nu \neq 0$ so?"
    assert "TeX" in question.notes


def test_categories_comments_essays_and_descriptions():
    essay, description = outcomes(
        "$CATEGORY: $course$/top/Queues/In//out\n\n// [tag:hard]\nSee http://a.test {}\n\nRead."
    )
    assert Imported(essay).fields["tags"] == ["Queues", "In/out", "hard"]
    assert Imported(essay).graded("Words").parts[0].status == "pending"
    assert Imported(description).fields["parts"] == []


def test_a_blank_line_ends_a_question_even_inside_braces():
    first, second, good = outcomes("Pick {\n=a\n\n~b\n}\n\nSo? {T}")
    assert first.reason.startswith("line 1: its braces")
    assert second.reason.startswith("line 4: its braces")
    assert good.status == "imported"


def test_two_questions_with_no_blank_line_between_are_not_run_together():
    assert "blank line between questions" in reason("One? {T}\nTwo? {F}")


def test_line_ends_and_a_bom_change_nothing():
    clean = "::Café::Pick\none {\n=a\n~b\n}\n\nSo? {T}\n"
    for saved in ("\ufeff" + clean.replace("\n", "\r\n"), clean.replace("\n", "\r")):
        assert outcomes(saved) == outcomes(clean)


PIECES = [*"{}=~#%:\\\n *1aT", "::", "####", "->", "..", "%50%", "[html]", "$$", "<b>", ">3"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_question_can_stop_the_next(answers):
    assert outcomes(f"Odd {{{answers}}}\n\nSo? {{T}}")[-1].status == "imported"
