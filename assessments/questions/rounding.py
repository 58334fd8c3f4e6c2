"""Finds the values that a question's text shows rounded, and what a learner would take them for."""

import ast
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from assessments.questions.arithmetic import is_number
from assessments.questions.draw import Draw
from assessments.questions.drawing import draw_values, seeded
from assessments.questions.errors import UnfitVariant
from assessments.questions.expression import Expression
from assessments.questions.numbers import (
    NEVER,
    Exact,
    Number,
    divide,
    number_text,
    restored,
    settled,
)
from assessments.questions.question import Question

MAX_MISREADINGS = 20

# What each function rounds its argument to, as an expression over the same arguments.
_ROUNDERS = {
    **{name: f"{name}({{}})" for name in ("round", "round_sig", "floor", "ceil", "trunc")},
    "fixed": "round({})",
    "sig": "round_sig({})",
    "percent": "round(100 * {}) / 100",
}
_WORDING = ("thousands", "plural", "duration", "str")


def misreadings(
    question: Question, draw: Draw
) -> Iterator[tuple[Expression, Exact, dict[str, Exact]]]:
    """Each rounded value, as shown, with a value of one parameter that would make it exact."""
    texts = filter(None, (question.text, *(part.prompt for part in question.parts)))
    slots = {slot.source: slot for text in texts for slot in text.slots}
    in_full: dict[Expression, Number] = {}
    rounded = []
    for slot in slots.values():
        for true, seen in _readings(question, slot.source):
            if not is_number(value := true(draw.scope)) or value == NEVER:
                continue
            if (shown := _as_shown(value if true is seen else seen(draw.scope))) == settled(value):
                in_full[true] = value
            else:
                rounded.append((slot, true, value, shown))
    tabled = question.scenario.names if question.scenario and "workload_table" in slots else set()
    for slot, true, value, shown in rounded[:MAX_MISREADINGS]:
        for name in sorted(_sources(question, true.names) - tabled)[:MAX_MISREADINGS]:
            for pin in _scaled(draw.scope[name], divide(shown, value)):
                # The learner must be able to believe it, given all else that they are told.
                if _reads_as(question, draw, {name: pin}, {**in_full, true: shown}):
                    yield slot, shown, {name: pin}


def _as_shown(value: Number) -> Exact:
    return value if isinstance(value, int) else settled(restored(number_text(value)))


def _readings(question: Question, source: str) -> Iterator[tuple[Expression, Expression]]:
    """A slot as its true value and its rounded one; then the same for a parameter's definition."""
    yield (pair := _unrounded(source))
    path = pair[0].path
    param = question.params.get(path[0]) if path and len(path) == 1 else None
    if param and param.value and (definition := param.value.expression):
        true, seen = _unrounded(definition.source)
        if true is not seen:
            yield true, seen


@lru_cache(maxsize=1024)
def _unrounded(source: str) -> tuple[Expression, Expression]:
    expression = Expression(source)
    match expression.tree:
        case ast.Call(ast.Name(name), [first, *_]) if name in _WORDING:
            return _unrounded(ast.unparse(first))
        case ast.Call(ast.Name(name), [first, *rest], named) if name in _ROUNDERS:
            value = ast.unparse(first)
            arguments = ", ".join([f"({value})", *map(ast.unparse, [*rest, *named])])
            return Expression(value), Expression(_ROUNDERS[name].format(arguments))
    return expression, expression


def _sources(question: Question, names: frozenset[str]) -> set[str]:
    """These parameters, and all that they are derived from."""
    found = set(names)
    for name in reversed(question.order):
        if name in found and (value := question.params[name].value):
            found |= value.names
    return found.intersection(question.names)


def _scaled(value: Any, ratio: Number) -> list[Exact]:
    """What a parameter would be if the rounded value varies with it, or inversely."""
    if not is_number(value) or value == NEVER:
        return []
    return [settled(value * ratio), *([settled(divide(value, ratio))] if ratio else [])]


def _reads_as(
    question: Question, draw: Draw, pin: dict[str, Exact], values: dict[Expression, Number]
) -> bool:
    try:
        pins = {**draw.drawn, **pin}
        scope = draw_values(question, seeded(0, 0), pins, simulations=draw.simulations).scope
        scope["answers"] = draw.answers
        return all(
            is_number(found := expression(scope)) and math.isclose(found, value, rel_tol=1e-11)
            for expression, value in values.items()
        )
    except UnfitVariant:
        return False
