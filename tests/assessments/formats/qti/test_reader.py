import base64
from fractions import Fraction
from html import escape

import pytest

from assessments.formats.importing import open_bank
from tests.assessments.formats.helpers import (
    PNG,
    Imported,
    imported,
    outcomes,
    reason,
    tags,
    zipped,
)

HALF = Fraction(1, 2)
TYPED = '<response_str ident="r"><render_fib/></response_str>'


def material(text):
    return f'<material><mattext texttype="text/html">{escape(text)}</mattext></material>'


def item(kind, response="", rules="", text="Asked", more=""):
    fields = {"question_type": f"{kind}_question", "points_possible": 2}
    listed = "".join(
        tags(qtimetadatafield=tags(fieldlabel=k, fieldentry=v)) for k, v in fields.items()
    )
    body = tags(itemmetadata=tags(qtimetadata=listed), presentation=material(text) + response)
    return f'<item ident="i1" title="Question">{body}{tags(resprocessing=rules)}{more}</item>'


def quiz(inside, holder='assessment title="Week 1"'):
    return (
        '<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">'
        f"<{holder}><section>{inside}</section></{holder.split()[0]}></questestinterop>"
    )


def labels(*texts, ident="r", stem=""):
    listed = "".join(
        f'<response_label ident="id-{t}">{material(t)}</response_label>' for t in texts
    )
    return (
        f'<response_lid ident="{ident}">{material(stem)}{tags(render_choice=listed)}</response_lid>'
    )


def equal(value, ident="r"):
    return f'<varequal respident="{ident}">{value}</varequal>'


def scores(test, score=100):
    return tags(respcondition=tags(conditionvar=test) + f'<setvar varname="SCORE">{score}</setvar>')


def shows(test, ident):
    return tags(respcondition=tags(conditionvar=test) + f'<displayfeedback linkrefid="{ident}"/>')


def feedback(**texts):
    return "".join(
        f'<itemfeedback ident="{k}">{material(v)}</itemfeedback>' for k, v in texts.items()
    )


def formula(lines, sets, tolerance="0"):
    listed = "".join(tags(var_set=f'<var name="x">{x}</var>' + tags(answer=key)) for x, key in sets)
    formulas = f'<formulas decimal_places="1">{"".join(tags(formula=f) for f in lines)}</formulas>'
    body = tags(answer_tolerance=tolerance) + formulas + tags(var_sets=listed)
    more = tags(itemproc_extension=tags(calculated=body))
    return imported(quiz(item("calculated", TYPED, scores("<other/>"), "Take [x] [y].", more)))


def test_only_a_condition_that_scores_gives_the_key():
    rules = shows(equal("id-a"), "a_fb") + scores(equal("id-b"))
    more = feedback(a_fb="Not a.", general_fb="Why.", correct_fb="Good.")
    question = imported(quiz(item("multiple_choice", labels("a", "b"), rules, more=more)))
    assert question.scores("a", "b") == [0, 1]
    assert (question.feedback("a"), question.feedback("b")) == ("Not a.", "Good.")
    assert (question.fields["explanation"], question.fields["tags"]) == ("Why.", ["Week 1"])
    assert question.variant().sheet.parts[0].points == 2


def test_multiple_answers_earn_right_ticks_less_wrong_ones():
    test = tags(**{"and": equal("id-a") + equal("id-b") + tags(**{"not": equal("id-c")})})
    question = imported(quiz(item("multiple_answers", labels("a", "b", "c"), scores(test))))
    assert question.scores(["a", "b"], ["a"], ["a", "b", "c"], ["c"]) == [1, HALF, HALF, 0]


def test_any_listed_short_answer_will_do_and_an_asterisk_is_itself():
    question = imported(quiz(item("short_answer", TYPED, scores(equal("FIFO") + equal("a*")))))
    assert question.scores("fifo", "a*", "ab") == [1, 1, 0]


@pytest.mark.parametrize(
    ("kind", "second_label"), [("fill_in_multiple_blanks", 1), ("multiple_dropdowns", HALF)]
)
def test_blanks(kind, second_label):
    blanks = labels("c", "d", ident="response_two") + labels("a", "b", ident="response_one")
    rules = scores(equal("id-a", "response_one"), 50) + scores(equal("id-c", "response_two"), 50)
    question = imported(quiz(item(kind, blanks, rules, "[one] [not a blank] [two]")))
    assert question.fields["text"] == "[[gap1]] [not a blank] [[gap2]]"
    assert (question.score("a", "c"), question.score("b", "c")) == (1, second_label)


def test_matching_shares_are_equal():
    stems = "".join(labels("1", "2", "3", "4", ident=stem, stem=stem) for stem in "abc")
    rules = "".join(scores(equal(f"id-{n}", stem), 33.33) for n, stem in enumerate("abc", 1))
    question = imported(quiz(item("matching", stems, rules)))
    assert question.score({"a": "1", "b": "2", "c": "3"}) == 1
    assert question.score({"a": "1", "b": "4"}) == Fraction(1, 3)


def test_numerical_conditions_are_alternatives_with_their_own_bounds():
    rules = scores(tags(vargte=1, varlte=2)) + scores(equal(42) + tags(vargt=41.5, varlte=42.5))
    question = imported(quiz(item("numerical", TYPED, rules + scores(equal(7)))))
    assert question.scores("1", "42.5", "7", "41.5", "3") == [1, 1, 1, 0, 0]


def test_a_formula_stays_a_formula_and_its_key_is_rounded():
    question = formula(["x=x^2", "x/3"], [("2.0", "1.3"), ("10.0", "3.33*10^1")])
    assert question.variant(x=2).sheet.text == "Take 2.0 [y]."
    assert question.scores("1.3", "1.33", x=2) == [1, 0]
    assert question.score("3", x=3) == 1


@pytest.mark.parametrize("line", ["x*100", "rand(x)"])
def test_stored_answers_win_over_the_formula(line):
    question = formula([line], [(2, 50), (3, 70)], tolerance="10%")
    assert question.scores("77", "77.1", x=3) == [1, 0]
    assert "stored" in question.notes


def test_a_group_sets_the_points_and_a_missing_bank_is_reported():
    def group(selection, inside=""):
        return tags(section=tags(selection_ordering=tags(selection=selection)) + inside)

    drawn = tags(selection_number=1, selection_extension=tags(points_per_item=5))
    bank = open_bank(
        quiz(group(drawn, item("essay", TYPED)) + group(tags(sourcebank_ref="b7"))).encode()
    )
    assert Imported(next(bank.convert())).variant().sheet.parts[0].points == 5
    assert "b7, which is not in this file" in bank.notes[1]


def test_a_course_export_gives_each_question_once():
    essay, text = item("essay", TYPED), item("text_only")
    package = {
        "q1/assessment_qti.xml": quiz(essay),
        "non_cc_assessments/q1.xml.qti": quiz(essay + text),
    }
    assert [each.kind for each in outcomes(zipped(package))] == [
        "essay_question",
        "text_only_question",
    ]


@pytest.mark.parametrize("base", ["$IMS-CC-FILEBASE$", "%24IMS-CC-FILEBASE%24"])
def test_f22_an_image_is_found_through_entities_and_a_query(base):
    text = f'<img src="{base}/Quiz%20Files/R&amp;D.png?canvas_download=1"><img src="{base}/no.png">'
    image = base64.b64decode(PNG)
    package = {
        "q/q.xml": quiz(item("text_only", text=text)),
        "web_resources/Quiz Files/R&D.png": image,
    }
    question = imported(zipped(package))
    assert list(question.question.images.values()) == [("image/png", image)]
    assert "/images/" in question.variant().sheet.html
    assert question.notes == "The image no.png is not in the file, and was left out."


def test_f23_every_quiz_of_a_course_is_accounted_for():
    package = {
        "a/a.xml": quiz(item("essay", TYPED) + item("file_upload")),
        "b/b.xml": quiz("", 'assessment title="Week 2"'),
        "c/c.xml": "<questestinterop><item>",
    }
    bank = open_bank(zipped(package))
    broken, essay, upload = bank.convert()
    assert broken.reason.startswith("c/c.xml: the XML is broken")
    assert essay.status == "imported"
    assert "file_upload_question" in upload.reason
    assert bank.notes == ("Week 2 holds no questions of its own.",)


def test_the_quiz_settings_say_whether_to_shuffle():
    choice = quiz(item("multiple_choice", labels("a", "b"), scores(equal("id-a"))))
    package = {"q/q.xml": choice, "q/assessment_meta.xml": tags(quiz=tags(shuffle_answers="true"))}
    assert imported(zipped(package)).variant().sheet.parts[0].shuffle
    assert not imported(choice).variant().sheet.parts[0].shuffle


def test_a_survey_question_has_no_key():
    assert "no answer is marked as right" in reason(quiz(item("multiple_choice", labels("a", "b"))))
