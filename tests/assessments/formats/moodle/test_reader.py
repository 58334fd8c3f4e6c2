from fractions import Fraction

import pytest

from tests.assessments.formats.helpers import (
    GIF,
    PNG,
    Imported,
    answer,
    imported,
    moodle,
    outcomes,
    reason,
    tags,
)

HALF = Fraction(1, 2)
UNITS = tags(
    units=tags(unit=tags(multiplier=1, unit_name="m"))
    + tags(unit=tags(multiplier=100, unit_name="cm"))
)


def test_a_choice_is_single_and_unshuffled_unless_it_says_otherwise():
    question = imported(
        moodle("multichoice", answer("a") + answer("b", -50) + tags(defaultgrade="2.5"))
    )
    (part,) = question.variant().sheet.parts
    assert (part.type, part.shuffle, part.points) == ("choice", False, 2.5)
    assert question.scores("a", "b") == [1, -HALF]


@pytest.mark.parametrize("no", ["false", "0", "FALSE"])
def test_ticks_add_up_between_nothing_and_full_marks(no):
    answers = answer("a", 50) + answer("b", 50) + answer("c", -100) + answer("d", 0)
    question = imported(moodle("multichoice", tags(single=no) + answers))
    assert question.scores(["a"], ["a", "c"], ["a", "b", "d"]) == [HALF, 0, 1]


def test_wrong_ticks_worth_nothing_cost_nothing():
    question = imported(moodle("multichoice", tags(single=0) + answer("a") + answer("b", 0)))
    assert question.score(["a", "b"]) == 1


def test_weights_that_fall_short_are_scaled_with_a_note():
    question = imported(
        moodle("multichoice", tags(single=0) + "".join(answer(t, 33) for t in "abc"))
    )
    assert question.score(["a", "b", "c"]) == 1
    assert "99%" in question.notes


def test_old_files_give_a_fraction_as_a_child():
    body = "".join(tags(answer=tags(text=t, fraction=f)) for t, f in [("a", 1), ("b", 0.5)])
    assert imported(moodle("multichoice", body)).scores("a", "b") == [1, HALF]


@pytest.mark.parametrize(
    ("answers", "key"),
    [
        (answer("false", 0) + answer("true"), "True"),
        (answer("TRUE", 0) + answer("False"), "False"),
        (answer("Vrai", 0) + answer("Faux"), "False"),
    ],
)
def test_the_key_of_true_false(answers, key):
    assert imported(moodle("truefalse", answers)).score(key) == 1


def test_the_first_typed_answer_to_match_wins():
    answers = answer("*not*", 0) + answer("f*o") + answer(r"a\*b", 50) + answer(r"c:\*\d*", 25)
    question = imported(moodle("shortanswer", answers))
    assert question.scores("FIFO", "f not o", "a*b", "axb") == [1, 0, HALF, 0]
    assert question.score(r"c:*\dir") == Fraction(1, 4)


@pytest.mark.parametrize(
    "key", ["=A1", "{{ x }}", "007", "1.50", "true", "null", "a: b", "$5", "😀"]
)
def test_typed_answers_stay_text(key):
    assert imported(moodle("shortanswer", answer(key))).scores(key, "7") == [1, 0]


def test_an_earlier_number_wins_though_it_is_worth_less():
    answers = answer("10", 50, tolerance=1) + answer("10", tolerance=2) + answer("*", 10)
    question = imported(moodle("numerical", answers))
    assert question.scores("11", "12", "99") == [HALF, 1, Fraction(1, 10)]


@pytest.mark.parametrize(("kind", "half_right"), [(1, Fraction(4, 10)), (2, Fraction(3, 10))])
def test_units_come_from_the_table_and_a_wrong_one_costs(kind, half_right):
    body = answer("2.5") + answer("5", 50) + UNITS + tags(unitgradingtype=kind, unitpenalty=0.2)
    question = imported(moodle("numerical", body))
    assert question.scores("250 cm", "2.5", "5") == [1, Fraction(4, 5), half_right]


def test_the_right_number_in_the_wrong_unit_is_not_right():
    question = imported(moodle("numerical", answer("2.5") + UNITS))
    assert question.scores("2.5", "2.5 m", "2.5 cm") == [1, 1, 0]
    assert "Moodle gives it full marks" in question.notes


def test_a_unit_before_the_number():
    dollars = tags(units=tags(unit=tags(multiplier=1, unit_name="$")), unitsleft=1)
    assert imported(moodle("numerical", answer("5") + dollars)).score("$5") == 1


def test_prompts_may_share_an_answer():
    pairs = [("a", "1"), ("b", "1"), ("", "2")]
    body = "".join(tags(subquestion=tags(text=s, answer=tags(text=a))) for s, a in pairs)
    question = imported(moodle("match", body))
    assert question.options() == ["1", "2"]
    assert question.score({"a": "1", "b": "2"}) == HALF


@pytest.mark.parametrize(
    ("grading", "share"),
    [
        ("ALL_OR_NOTHING", 0),
        ("ABSOLUTE_POSITION", Fraction(1, 4)),
        ("RELATIVE_NEXT_EXCLUDE_LAST", Fraction(1, 3)),
        ("RELATIVE_NEXT_INCLUDE_LAST", Fraction(2, 4)),
        ("RELATIVE_ONE_PREVIOUS_AND_NEXT", Fraction(3, 8)),
        ("RELATIVE_ALL_PREVIOUS_AND_NEXT", Fraction(4, 6)),
        ("RELATIVE_TO_CORRECT", Fraction(8, 12)),
        ("LONGEST_ORDERED_SUBSET", Fraction(3, 4)),
        ("LONGEST_CONTIGUOUS_SUBSET", Fraction(3, 4)),
    ],
)
def test_ordering_is_scored_as_the_file_says(grading, share):
    body = tags(gradingtype=grading) + "".join(answer(t, n) for n, t in enumerate("abcd", 1))
    assert imported(moodle("ordering", body)).scores(list("abcd"), list("bcad")) == [1, share]


def test_feedback_hints_and_tags_come_along():
    body = answer("a", feedback="Yes.") + answer("b", 0)
    body += tags(generalfeedback=tags(text="Why."), incorrectfeedback=tags(text="Pity."))
    body += tags(hint=tags(text="Think."), tags=tags(tag=tags(text="easy")))
    category = (
        f'<quiz><question type="category">{tags(category=tags(text="$course$/A"))}</question>'
    )
    question = imported(moodle("multichoice", body).replace("<quiz>", category))
    assert (question.feedback("a"), question.feedback("b")) == ("Yes.", "Pity.")
    assert question.fields["explanation"] == "Why."
    assert question.fields["parts"][0]["hints"] == ["Think."]
    assert question.fields["tags"] == ["A", "easy"]


def test_each_text_has_its_own_files():
    def option(data, fraction):
        file = f'<file name="a b.png" path="/in/" encoding="base64">{data}</file></answer>'
        return answer('<img src="@@PLUGINFILE@@/in/a%20b.png?time=1">', fraction).replace(
            "</answer>", file
        )

    question = imported(moodle("multichoice", option(PNG, 100) + option(GIF, 0)))
    assert sorted(kind for kind, _ in question.question.images.values()) == [
        "image/gif",
        "image/png",
    ]


def test_an_old_style_image():
    question = imported(moodle("description", tags(image="pics/a.png", image_base64=PNG)))
    assert "/images/" in question.variant().sheet.html


def test_one_bad_question_does_not_stop_the_rest():
    bank = moodle("ddmarker").removesuffix("</quiz>") + moodle("essay").removeprefix("<quiz>")
    skipped, essay = outcomes(bank)
    assert skipped.reason == "question 1: questions of the type ddmarker cannot be imported."
    assert Imported(essay).fields["parts"][0]["type"] == "essay"


@pytest.mark.parametrize(
    ("kind", "body", "cause"),
    [
        ("multichoice", answer("a", 0) + answer("b", 0), "no answer is marked as right"),
        ("multichoice", answer("a"), "fewer than two options"),
        ("shortanswer", "", "no answers"),
        ("numerical", answer("five"), '"five" is not a number'),
        ("numerical", answer("1e999"), "out of range"),
        ("truefalse", answer("true") + answer("false"), "exactly one"),
        ("cloze", "", "no gaps"),
    ],
)
def test_the_reason_names_the_cause(kind, body, cause):
    assert cause in reason(moodle(kind, body))


@pytest.mark.parametrize("kind", ["multichoice", "shortanswer", "numerical"])
def test_a_best_answer_under_full_marks_is_scaled_up_and_reported(kind):
    question = imported(moodle(kind, answer("1", 80) + answer("2", 40) + answer("3", 0)))
    assert question.scores("1", "2", "3") == [1, 0.5, 0]
    assert "worth 80%" in question.notes
