"""The automatic explanation: how a key comes out of a run, step by step.

The key is what the simulator found. A line of arithmetic is shown only if it comes to that.
"""

import ast
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from assessments.questions import catching_up, draining, narration
from assessments.questions.arithmetic import ExpressionError
from assessments.questions.capacity import cap
from assessments.questions.draw import Draw
from assessments.questions.errors import UnfitVariant
from assessments.questions.expression import Expression, Scope
from assessments.questions.prose import Prose, sentence
from assessments.questions.simulation import Figures
from assessments.questions.wording import text_of

_LONGEST_LIST = 30
_OF_CAPACITY = frozenset(
    {"busy_consumers", "idle_consumers", "parallelism", "peak_concurrency", "service_rate"}
)


def of_run(run: Figures, figure: str = "") -> list[Prose]:
    """The steps to one figure of a run, by default the time that it is about."""
    figure = figure or ("catch_up_time" if run.result.unfinished else "drain_time")
    return [sentence(step) for step in _steps(run, figure)]


def _steps(run: Figures, figure: str) -> Iterator[str]:
    if figure == "drain_time":
        yield from draining.steps(run)
    elif figure == "catch_up_time":
        yield from catching_up.steps(run)
    else:
        if figure in _OF_CAPACITY:
            yield cap(run)
        if found := narration.phrase(figure, run.figure(figure)):
            yield f"In the run, {found}."


def of_aim(aim: Expression | None, scope: Scope) -> list[Prose]:
    """Why the best option of a choice does as well as it does."""
    match aim and aim.path:
        case ("sim", figure):
            first, *rest = [*_steps(scope["sim"], figure), ""]
            return [
                sentence(step) for step in (f"With that option, {_lowered(first)}", *rest) if step
            ]
    return []


def of_formula(formula: Expression | None, key: str, draw: Draw) -> list[Prose]:
    """The steps to each figure that a formula reads, then the formula in this variant's numbers."""
    if formula is None:
        return []
    steps = []
    for path in sorted(formula.paths):
        if run := draw.run_at(path):
            own = of_run(run, path[-1])
            if own and run is not draw.base:
                own[0] = sentence(
                    f"In the run “{narration.noun(path[1])}”, {_lowered(own[0].markdown)}"
                )
            steps += own
    if not formula.path:
        worked = _InNumbers(draw.scope).visit(
            ast.parse(ast.unparse(formula.tree), mode="eval").body
        )
        arithmetic = "" if isinstance(worked, ast.Name) else f"{_written(worked)} = "
        steps.append(sentence(f"The answer is {arithmetic}{key}."))
    return steps


def _lowered(text: str) -> str:
    return text[:1].lower() + text[1:]


class _InNumbers(ast.NodeTransformer):
    """Puts values in place of all that is looked up, and keeps only the branches taken."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def visit(self, node: ast.AST) -> Any:
        with suppress(UnfitVariant, ExpressionError):
            match node:
                case ast.IfExp(test, yes, no):
                    return self.visit(yes if self._value(test) else no)
                case ast.Call(ast.Name(), arguments):
                    node.args = [self.visit(argument) for argument in arguments]
                    return node
                case ast.Name() | ast.Attribute() | ast.Subscript() | ast.Call():
                    return self._shown(node)
                case ast.ListComp() | ast.GeneratorExp():
                    return self._shown(node)
        return self.generic_visit(node)

    def _value(self, node: ast.AST) -> Any:
        return Expression(ast.unparse(node))(self._scope)

    def _shown(self, node: ast.AST) -> ast.AST:
        value = self._value(node)
        if isinstance(value, tuple):
            return ast.Name(f"[{text_of(value)}]") if len(value) <= _LONGEST_LIST else node
        text = text_of(value)
        return ast.Name(f"({text})" if text.startswith("-") else text)


def _written(formula: ast.AST) -> str:
    return ast.unparse(formula).replace(" ** ", "^").replace(" * ", " × ").replace(" / ", " ÷ ")
