"""What wrong answers have in common, when each learner had other numbers."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

MIN_LEARNERS = 3
MIN_SHARE = 0.05
MAX_PATTERNS = 5
CLOSE_ENOUGH = 0.005


@dataclass(frozen=True, slots=True)
class Pattern:
    """`answer` is what "accept another answer" would take for it."""

    label: str
    answer: str


@dataclass(frozen=True, slots=True)
class WrongAnswer:
    example: str
    patterns: Sequence[Pattern]  # Every one that describes it, the plainest first.


@dataclass(frozen=True, slots=True)
class Frequent:
    part: str
    pattern: Pattern
    count: int
    example: str


def number_patterns(value: float, key: float, params: Mapping[str, float]) -> Iterator[Pattern]:
    if not math.isfinite(value):
        yield Pattern("never", "never")
        return
    yield Pattern(f"{value:.12g}", f"{value:.12g}")
    for name, size in params.items():
        if math.isclose(value, size, rel_tol=CLOSE_ENOUGH):
            yield Pattern(f"the value of {name}", f"={name}")
    if not math.isfinite(key):
        return
    if key and value:
        sign, ratio = ("*", value / key) if abs(value) >= abs(key) else ("/", key / value)
        yield _step(sign, f"{float(f'{ratio:.3g}'):g}")
    gap = f"{abs(value - key):.6g}"
    yield _step("+" if value > key else "-", gap)
    for name, size in params.items():
        results = {"*": key * size, "/": key / size if size else key}
        for sign, result in (results | {"+": key + size, "-": key - size}).items():
            # Measured against the distance from the key, or any near miss would be "key + 1".
            if abs(value - result) <= CLOSE_ENOUGH * min(abs(result), abs(result - key)):
                yield _step(sign, name)


def frequent(part: str, answers: Sequence[WrongAnswer]) -> list[Frequent]:
    """The commonest patterns. Each answer is counted once, under the commonest that fits it."""
    fitting: dict[Pattern, set[int]] = defaultdict(set)
    plainness: dict[Pattern, int] = {}
    for index, answer in enumerate(answers):
        for rank, pattern in enumerate(answer.patterns):
            fitting[pattern].add(index)
            plainness.setdefault(pattern, rank)
    found: list[Frequent] = []
    counted: set[int] = set()
    while fitting and len(found) < MAX_PATTERNS:
        best = max(fitting, key=lambda each: (len(fitting[each] - counted), -plainness[each]))
        fresh = fitting.pop(best) - counted
        if len(fresh) < max(MIN_LEARNERS, MIN_SHARE * len(answers)):
            break
        found.append(Frequent(part, best, len(fresh), answers[min(fresh)].example))
        counted |= fresh
    return found


def _step(sign: str, operand: str) -> Pattern:
    shown = {"*": "×", "/": "÷", "+": "+", "-": "−"}[sign]
    return Pattern(f"the key {shown} {operand}", f"=key {sign} {operand}")
