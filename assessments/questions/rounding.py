"""Finds the values that a question's text shows rounded, and what a learner would take them for."""

import ast
from collections.abc import Iterator
from functools import lru_cache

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
    "round": "round({})",
    "fixed": "round({})",
    "round_sig": "round_sig({})",
    "sig": "round_sig({})",
    "percent": "round(100 * {}) / 100",
}
_WORDING = ("thousands", "plural", "duration", "str")


def misreadings(
    question: Question, draw: Draw
) -> Iterator[tuple[Expression, Exact, dict[str, Exact]]]:
    """Each rounded value, as shown, with a value of one parameter that would make it exact."""
    texts = filter(None, (question.text, *(part.prompt for part in question.parts)))
    known: set[str] = set()
    rounded = []
    for slot in {slot.source: slot for text in texts for slot in text.slots}.values():
        for true, seen in _readings(question, slot.source):
            value = true(draw.scope)
            if not is_number(value) or value in (0, NEVER):
                continue
            shown = value if true is seen else seen(draw.scope)
            shown = shown if isinstance(shown, int) else settled(restored(number_text(shown)))
            if shown != settled(value):
                rounded.append((slot, true, value, shown))
            elif len(true.names) == 1:
                known |= true.names
    for slot, true, value, shown in rounded[:MAX_MISREADINGS]:
        for name in sorted(_sources(question, true.names) - known)[:MAX_MISREADINGS]:
            if (pin := _pin_giving(question, draw, name, true, divide(shown, value))) is not None:
                yield slot, shown, {name: pin}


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


def _pin_giving(
    question: Question, draw: Draw, name: str, expression: Expression, ratio: Number
) -> Exact | None:
    """The value of a parameter that scales an expression by `ratio`, if they are in proportion."""
    value = draw.scope[name]
    if not is_number(value) or value == NEVER:
        return None
    wanted = float(expression(draw.scope) * ratio)
    for pin in (value * ratio, *([divide(value, ratio)] if ratio else [])):
        try:
            scope = draw_values(question, seeded(0, 0), {**draw.drawn, name: settled(pin)}).scope
            if abs(expression(scope) - wanted) <= abs(wanted) * 1e-11:
                return settled(pin)
        except UnfitVariant:
            continue
    return None
