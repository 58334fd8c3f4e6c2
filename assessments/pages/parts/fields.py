"""Answers as form fields, and back.

All of a part's controls share one name, so a part posts a list of strings. Where a part has
several menus, each value starts with the menu's own tag and a colon.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.http import QueryDict

from assessments.questions.sheet import Sheet, SheetPart


class Codec(NamedTuple):
    encode: Callable[[SheetPart, Any], list[str]]
    decode: Callable[[SheetPart, Sequence[str]], Any]


def named_parts(sheet: Sheet, prefix: str) -> dict[str, SheetPart]:
    return {f"{prefix}-{index}": part for index, part in enumerate(sheet.parts)}


def posted_answers(sheet: Sheet, data: QueryDict, prefix: str = "q") -> dict[str, Any]:
    """The answers in a posted `{% question %}`, by part id, with None for a blank."""
    parts = named_parts(sheet, prefix)
    return {part.id: to_answer(part, data.getlist(name)) for name, part in parts.items()}


def to_answer(part: SheetPart, values: Sequence[str]) -> Any:
    if not any(value.strip() for value in values):
        return None
    return _CODECS.get(part.type, _TYPED).decode(part, values)


def to_values(part: SheetPart, answer: Any) -> list[str]:
    """A REST client may have stored an answer of any shape. One that fits no control is blank."""
    return [] if answer is None else _CODECS.get(part.type, _TYPED).encode(part, answer)


def _untagged(value: str) -> str:
    return value.partition(":")[2]


def _ticked(part: SheetPart, answer: Any) -> list[str]:
    chosen = answer if isinstance(answer, list) else [answer]
    return [option.id for option in part.options if option.id in chosen]


def _places(part: SheetPart, answer: Any) -> list[str]:
    known = _ticked(part, answer)
    order = [each for each in answer if each in known] if isinstance(answer, list) else []
    return [f"{place}:{option_id}" for place, option_id in enumerate(order, start=1)]


def _order(part: SheetPart, values: Sequence[str]) -> list[str]:
    """Items given the same place, or none, stay in the order shown."""
    places = {_untagged(value): value.partition(":")[0].zfill(9) for value in values}
    return sorted((option.id for option in part.options), key=lambda each: places.get(each, "z"))


def _pairs(part: SheetPart, answer: Any) -> list[str]:
    pairs = answer if isinstance(answer, dict) else {}
    return [f"{stem.id}:{pairs[stem.id]}" if pairs.get(stem.id) else "" for stem in part.stems]


def _matching(part: SheetPart, values: Sequence[str]) -> dict[str, str]:
    return {value.partition(":")[0]: _untagged(value) for value in values if value}


def _settings(part: SheetPart, answer: Any) -> list[str]:
    design = answer if isinstance(answer, dict) else {}
    values = []
    for index, control in enumerate(part.controls):
        setting = design.get(control.id)
        tag = f"{index}:" if control.choices else ""
        values.append("" if setting is None else f"{tag}{setting}")
    return values


def _design(part: SheetPart, values: Sequence[str]) -> dict[str, Any]:
    design = {}
    for control, value in zip(part.controls, values, strict=False):
        if value and control.choices:
            choices = {str(choice): choice for choice in control.choices}
            design[control.id] = choices.get(_untagged(value), value)
        elif value:
            design[control.id] = _number(value)
    return design


def _number(value: str) -> int | float | str:
    """A number field posts a decimal point whatever the course's own number format."""
    try:
        number = float(value)
    except ValueError:
        return value
    if not math.isfinite(number):
        return value
    return int(number) if number.is_integer() else number


_TYPED = Codec(
    lambda part, answer: [str(answer)],
    # A posted form spells each line break with two characters, and a script with one.
    lambda part, values: values[0].replace("\r\n", "\n"),
)
_CODECS = {
    "choice": Codec(_ticked, lambda part, values: values[0]),
    "multi_choice": Codec(_ticked, lambda part, values: list(values)),
    "order": Codec(_places, _order),
    "match": Codec(_pairs, _matching),
    "design": Codec(_settings, _design),
}
