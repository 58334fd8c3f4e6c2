"""Moodle's numerical answers, and the units that go with them."""

from decimal import Decimal
from fractions import Fraction

from assessments.formats import parts
from assessments.formats.errors import Unsupported
from assessments.formats.markup.markdown import escape
from assessments.formats.moodle.question import Question, content
from assessments.formats.numbers import number

_UNIT_CHOSEN_FROM_A_LIST = ("1", "2")
_PENALTY_OF = {"1": "earned", "2": "full"}


def part(question: Question) -> parts.Part:
    bands = []
    for answer in question.element.findall("answer"):
        if content(answer):
            bands.append(parts.around(question.answer(answer), content(answer, "tolerance")))
        else:
            question.draft.note("An empty answer was left out. Moodle reads it as any number.")
    return parts.number(question.draft, bands) | units(question)


def units(question: Question) -> parts.Part:
    table = _table(question)
    if not table:
        return {}
    # Keys are in the unit whose multiplier is 1, which is nearly always the first.
    base = next((name for name, multiplier in table.items() if multiplier == 1), None)
    fields: parts.Part = {"unit": base} if base else {}
    fields["units"] = {name: _meant(size) for name, size in table.items() if name != base}
    if question.flag("unitsleft", default=False):
        fields["unit_first"] = True
    penalty_of = _PENALTY_OF.get(question["unitgradingtype"])
    if penalty_of:
        fields["unit_penalty"] = number(question["unitpenalty"] or "0.1")
        fields["unit_penalty_of"] = penalty_of
    elif len(table) > 1:
        question.draft.note(
            "The key's number with another unit is converted, and so is wrong. "
            "Moodle gives it full marks."
        )
    if penalty_of and question["showunits"] in _UNIT_CHOSEN_FROM_A_LIST:
        question.draft.note("Learners type the unit, instead of choosing it from a list.")
        fields["prompt"] = f"Give your answer with its unit: {escape(', '.join(sorted(table)))}."
    return fields


def _meant(multiplier: Decimal) -> Decimal | Fraction:
    """0.0166666666667 stands for 1/60, without which 3 min would just miss 180 s."""
    written = Fraction(multiplier)
    simple = written.limit_denominator(100_000)
    is_rounded = len(multiplier.normalize().as_tuple().digits) > 10
    return simple if is_rounded and abs(simple / written - 1) < 1e-11 else multiplier


def _table(question: Question) -> dict[str, Decimal]:
    table: dict[str, Decimal] = {}
    for unit in question.element.findall("units/unit"):
        if name := content(unit, "unit_name"):
            table.setdefault(name, number(content(unit, "multiplier") or "1"))
            if table[name] <= 0:
                raise Unsupported(f"the multiplier of the unit {name} is not above 0")
    return table
