"""Canvas's kinds of question, as parts."""

import html
import re
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from xml.etree.ElementTree import Element

from assessments.formats import parts
from assessments.formats.draft import Draft
from assessments.formats.errors import Unsupported
from assessments.formats.qti import numeric
from assessments.formats.qti.item import Item, Setting, metadata, plain_text, responses

_PROFILES = {
    "cc.multiple_choice.v0p1": "multiple_choice_question",
    "cc.multiple_response.v0p1": "multiple_answers_question",
    "cc.true_false.v0p1": "true_false_question",
    "cc.fib.v0p1": "short_answer_question",
    "cc.essay.v0p1": "essay_question",
}
_BY_CARDINALITY = {"multiple": "multiple_answers_question", "ordered": "ordering_question"}
_BLANK = re.compile(r"\[([^\[\]]+)\]")
_WITH_BLANKS = ("fill_in_multiple_blanks_question", "multiple_dropdowns_question")


def kind(element: Element) -> str:
    """The kind that the item states or, in files from other tools, that its shape shows."""
    fields = metadata(element)
    if stated := fields.get("question_type") or _PROFILES.get(fields.get("cc_profile", "")):
        return stated.lower()
    asked = responses(element)
    match [response.tag for response in asked]:
        case []:
            return "text_only_question"
        case ["response_lid"] if asked[0].find(".//render_hotspot") is None:
            cardinality = asked[0].get("rcardinality", "").lower()
            return _BY_CARDINALITY.get(cardinality, "multiple_choice_question")
        case ["response_lid", "response_lid", *_]:
            return "matching_question"
        case ["response_num"]:
            return "numerical_question"
        case ["response_str"]:
            has_key = element.find(".//varequal") is not None
            return "short_answer_question" if has_key else "essay_question"
    return "unknown"


def convert(element: Element, setting: Setting, draft: Draft) -> None:
    item, name = Item(element, setting, draft), kind(element)
    stem = element.find("presentation")
    if name in _WITH_BLANKS:
        draft.text = item.markdown(stem, partial(_blanks, item, typed=name == _WITH_BLANKS[0]))
    elif name in _PARTS:
        if not item.responses:
            raise Unsupported("it has nowhere to answer")
        draft.add(_PARTS[name](item), item.points)
        draft.text = item.markdown(stem)
    elif name == "text_only_question":
        draft.text = item.markdown(stem)
    else:
        raise Unsupported(f"questions of the type {name} cannot be imported")
    draft.explanation = item.feedback("general_fb")
    wrong = item.feedback("general_incorrect_fb")
    can_be_partial = name in ("multiple_answers_question", "matching_question")
    draft.respond(right=item.feedback("correct_fb"), partial=wrong * can_be_partial, wrong=wrong)


def _answers(item: Item, response: Element) -> list[parts.Answer]:
    """Each label with its score, on whatever scale the file uses."""
    return [
        parts.Answer(
            item.markdown(label),
            item.score(response, label.get("ident", "")),
            item.feedback_on(response, label.get("ident", "")),
        )
        for label in response.iter("response_label")
    ]


def _out_of_best(answers: list[parts.Answer]) -> list[parts.Answer]:
    best = max((answer.credit for answer in answers if answer.credit > 0), default=Fraction(1))
    return [answer._replace(credit=max(answer.credit / best, Fraction(-1))) for answer in answers]


def _choice(item: Item, *, may_shuffle: bool = True) -> parts.Part:
    response = item.responses[0]
    options = _out_of_best(_answers(item, response))
    return parts.choice(item.draft, options, shuffle=may_shuffle and item.shuffles(response))


def _multiple_answers(item: Item) -> parts.Part:
    response = item.responses[0]
    options, scoring = _answers(item, response), "right_minus_wrong"
    if sum(bool(condition.score) for condition in item.conditions) > 1:
        total = sum(option.credit for option in options if option.credit > 0) or 1
        options, scoring = [o._replace(credit=o.credit / total) for o in options], "weights"
    elif item.metadata.get("scoring_algorithm") == "AllOrNothing":
        scoring = "all_or_nothing"
    options = options if scoring == "weights" else _out_of_best(options)
    return parts.multi_choice(item.draft, options, shuffle=item.shuffles(response), scoring=scoring)


def _short_answer(item: Item) -> parts.Part:
    response = item.responses[0]
    typed = dict.fromkeys(value for each in item.conditions for _, value in each.values())
    answers = [
        parts.Answer(value, item.score(response, value), item.feedback_on(response, value))
        for value in typed
    ]
    match_case = any(e.get("case", "").lower() == "yes" for e in item.element.iter("varequal"))
    return parts.text(item.draft, _out_of_best(answers), match_case=match_case, wildcards=False)


def _matching(item: Item) -> parts.Part:
    pairs = []
    offered: dict[str, Element] = {}
    for response in item.responses:
        labels = {label.get("ident", ""): label for label in response.iter("response_label")}
        offered |= labels
        right = next((ident for ident in labels if item.score(response, ident) > 0), None)
        stem = item.markdown(response)
        if right is None:
            raise Unsupported(f"the prompt {stem} has no right answer")
        feedback = item.feedback_on(response, right, negated=True)
        pairs.append(parts.Pair(stem, item.markdown(labels[right]), feedback))
    distractors = filter(None, map(item.markdown, offered.values()))
    pairs += [parts.Pair("", text) for text in distractors]
    part = parts.match(item.draft, pairs, shuffle=False)
    if item.metadata.get("scoring_algorithm") == "DeepEquals":
        part["scoring"] = "all_or_nothing"
    return part


def _ordering(item: Item) -> parts.Part:
    labels = {label.get("ident"): label for label in item.responses[0].iter("response_label")}
    right = [value for each in item.conditions if each.score for _, value in each.values()]
    if len(right) != len(labels) or set(right) != set(labels):
        raise Unsupported("it does not give one right order for all its items")
    if item.responses[0].find(".//ims_render_object/material") is not None:
        item.draft.note("The labels at the two ends of the list were left out.")
    items = [item.markdown(labels[ident]) for ident in right]
    return parts.order(item.draft, items, "all_or_nothing")


def _blanks(item: Item, text: str, *, typed: bool) -> str:
    named = {html.unescape(name) for name in _BLANK.findall(text)}
    waiting = defaultdict(list)
    for response in item.responses:
        names = (response.get("ident", "").removeprefix("response_"), plain_text(response))
        if name := next((name for name in names if name in named), None):
            waiting[name].append(response)
        else:
            item.draft.note(f"The blank [{names[0]}] is not in its text, and was left out.")
    if not waiting:
        raise Unsupported("its text has no blanks with answers")
    share = Fraction(item.points) / sum(map(len, waiting.values()))

    def gap(found: re.Match[str]) -> str:
        if (name := html.unescape(found[1])) not in waiting:
            return found[0]
        if not waiting[name]:
            item.draft.note(f"The blank [{name}] is used again, and answered only the first time.")
            return "_____"
        return item.draft.gap(_blank(item, waiting[name].pop(0), typed), share)

    return _BLANK.sub(gap, text)


def _blank(item: Item, response: Element, typed: bool) -> parts.Part:
    labels = list(response.iter("response_label"))
    if not typed or any(each.get("answer_type") in ("dropdown", "wordbank") for each in labels):
        options = _out_of_best(_answers(item, response))
        return parts.choice(item.draft, options, shuffle=item.shuffles(response))
    answers = []
    for label in labels:
        text = plain_text(label).replace("*", r"\*")
        match label.get("scoring_algorithm"):
            case "TextContainsAnswer":
                text = f"*{text}*"
            case "TextCloseEnough":
                item.draft.note("A blank that forgave small misspellings now needs the exact word.")
            case "TextRegex":
                raise Unsupported("one of its blanks is matched by a regular expression")
        feedback = item.feedback_on(response, label.get("ident", ""))
        answers.append(parts.Answer(text, Fraction(1), feedback))
    return parts.text(item.draft, answers)


_PARTS: dict[str, Callable[[Item], parts.Part]] = {
    "multiple_choice_question": _choice,
    "true_false_question": partial(_choice, may_shuffle=False),
    "multiple_answers_question": _multiple_answers,
    "short_answer_question": _short_answer,
    "matching_question": _matching,
    "ordering_question": _ordering,
    "numerical_question": numeric.numerical,
    "calculated_question": numeric.formula,
    "essay_question": lambda _: parts.essay(),
}
