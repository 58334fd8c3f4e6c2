"""The automatic explanation: how a key comes out of a run, step by step.

The key is what the simulator found. A line of arithmetic is shown only if it comes to that.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from assessments.questions import catching_up, draining, narration
from assessments.questions.arithmetic import is_number
from assessments.questions.capacity import cap
from assessments.questions.draw import Draw
from assessments.questions.errors import UnfitVariant
from assessments.questions.expression import Expression, Scope
from assessments.questions.numbers import number_text
from assessments.questions.prose import Prose, sentence
from assessments.questions.simulation import Figures

_DOTTED_NAME = re.compile(r"(?<![\w.\"'])[^\W\d][\w.]*+(?![(\"'])")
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
        worked = _DOTTED_NAME.sub(lambda name: _value_of(name[0], draw.scope), formula.source)
        steps.append(sentence(f"The answer is {_in_school_signs(worked)} = {key}."))
    return steps


def _lowered(text: str) -> str:
    return text[:1].lower() + text[1:]


def _value_of(name: str, scope: Scope) -> str:
    with suppress(UnfitVariant, ValueError):
        if is_number(value := Expression(name)(scope)):
            return number_text(value + 0) if value >= 0 else f"({number_text(value)})"
        if isinstance(value, tuple) and len(value) <= 30 and all(map(is_number, value)):
            return f"[{', '.join(map(number_text, value))}]"
    return name


def _in_school_signs(formula: str) -> str:
    formula = re.sub(r"\s*\*\*\s*", "^", formula)
    return re.sub(r"\s*(?<!/)/(?!/)\s*", " ÷ ", re.sub(r"\s*\*\s*", " × ", formula))
