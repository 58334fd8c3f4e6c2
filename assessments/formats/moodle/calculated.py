"""Moodle's calculated questions, whose data sets become rows and whose formulas stay formulas."""

import html
import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from xml.etree.ElementTree import Element

from assessments.formats import parts
from assessments.formats.errors import Unsupported
from assessments.formats.formulas import php
from assessments.formats.markup import without_tags
from assessments.formats.moodle import numerical
from assessments.formats.moodle.question import Question, content
from assessments.formats.numbers import number, plain

_PLACEHOLDER = re.compile(r"\{=(?P<formula>(?:[^{}]|\{[^{}]*\})*)\}|\{(?P<name>[^{}]+)\}")
# What can give a number whose decimals never end.
_INEXACT = re.compile(r"/|\*\* \D|\*\* \d*\.|\b(?:pi|sqrt|ln|log\w*|exp\w*|a?(?:sin|cos|tan)\w*)\b")


def number_part(question: Question) -> parts.Part:
    variables = _Variables(question)
    bands = []
    for element in question.element.findall("answer"):
        answer = question.answer(element, variables.as_shown_by(element))
        if answer.text == parts.ANYTHING:
            bands.append(parts.around(answer))
        elif answer.text:
            expression = variables.expression(html.unescape(answer.text))
            if expression == "0":
                question.draft.note("The answer 0 means zero. Moodle imports it as any number.")
            fields = {"answer": f"={expression}", **_tolerance(question, element, expression)}
            bands.append(parts.Band(fields, answer.credit, answer.feedback))
        else:
            question.draft.note("An empty answer was left out. Moodle reads it as any number.")
    return parts.number(question.draft, bands) | numerical.units(question)


def choice_part(question: Question) -> parts.Part:
    variables = _Variables(question)
    answers = question.element.findall("answer")
    options = [question.option(answer, variables.as_shown_by(answer)) for answer in answers]
    build = parts.choice if question.flag("single", default=True) else parts.multi_choice
    return build(question.draft, options, shuffle=question.flag("shuffleanswers", default=False))


def _tolerance(question: Question, answer: Element, expression: str) -> parts.Part:
    amount = abs(number(content(answer, "tolerance") or "0"))
    if not amount:
        if _INEXACT.search(expression):
            question.draft.note(
                "Its tolerance is 0. Where the key's decimals never end, "
                "three significant figures now count as right."
            )
        return {}
    match content(answer, "tolerancetype") or "1":
        case "1":
            return {"tolerance": f"{plain(amount * 100)}%"}
        case "2":
            return {"tolerance": amount}
        case "3":
            question.draft.note(
                "The geometric tolerance also holds round a negative key, "
                "where Moodle accepts nothing."
            )
            return {"factor": 1 + amount}
        case unknown:
            raise Unsupported(f"its tolerance type is {unknown}, and must be 1, 2 or 3")


class _Variables:
    """Gives the draft its parameters, and the question's texts their values."""

    def __init__(self, question: Question) -> None:
        self._draft = draft = question.draft
        listed = question.element.findall("dataset_definitions/dataset_definition")
        definitions = {content(each, "name"): each for each in listed}
        self._names = draft.parameter_names(definitions)
        self._draw({self._names[name]: each for name, each in definitions.items()})
        if question.flag("synchronize", default=False):
            draft.note("It draws its own row, not the same row as the others in its category.")
        question.rewrite = partial(self._fill, _in_full)

    def expression(self, formula: str) -> str:
        return php.translate(formula, self._names, self._draft.note)

    def as_shown_by(self, answer: Element) -> Callable[[str], str]:
        """Formulas in an answer and its feedback are rounded as that answer says."""
        length = int(number(content(answer, "correctanswerlength") or "2"))
        if content(answer, "correctanswerformat") == "2":
            return partial(self._fill, lambda value: f"sig({value}, {max(length, 1)})")
        return partial(self._fill, lambda value: f"fixed({value}, {length})")

    def _fill(self, shown: Callable[[str], str], text: str) -> str:
        def value(found: re.Match[str]) -> str:
            if found["name"] in self._names:
                return self._draft.keep(f"{{{{ {self._names[found['name']]} }}}}")
            # TeX has its own {=}, which holds nothing to work out.
            if formula := without_tags(found["formula"] or ""):
                return self._draft.keep(f"{{{{ {shown(self.expression(formula))} }}}}")
            return found[0]

        return _PLACEHOLDER.sub(value, text)

    def _draw(self, definitions: dict[str, Element]) -> None:
        columns = {name: items for name, each in definitions.items() if (items := _items(each))}
        for name in (name for name in definitions if name not in columns):
            self._draft.params[name] = _range(name, definitions[name])
            self._draft.note(f"{name} has no listed values, so it is drawn evenly from its range.")
        if columns:
            numbers = sorted(set.intersection(*map(set, columns.values())))
            if not numbers:
                raise Unsupported("its data sets have no item number in common")
            if any(len(items) > len(numbers) for items in columns.values()):
                self._draft.note(f"Only {len(numbers)} rows have a value for every variable.")
            self._draft.rows = [{name: columns[name][n] for name in columns} for n in numbers]


def _in_full(expression: str) -> str:
    return f"round_sig({expression}, 14)" if _INEXACT.search(expression) else expression


def _items(definition: Element) -> dict[Decimal, Decimal]:
    listed = definition.findall("dataset_items/dataset_item")
    count = number(content(definition, "itemcount") or "0")
    items = {
        number(item.findtext("number") or str(position)): number(item.findtext("value", ""))
        for position, item in enumerate(listed, 1)
    }
    return {n: value for n, value in items.items() if n <= count or not count}


def _range(name: str, definition: Element) -> parts.Part:
    if not content(definition, "minimum") or not content(definition, "maximum"):
        raise Unsupported(f"{name} has neither listed values nor a range")
    low, high, decimals = (content(definition, tag) for tag in ("minimum", "maximum", "decimals"))
    return parts.steps(number(low), number(high), number(decimals or "0"))
