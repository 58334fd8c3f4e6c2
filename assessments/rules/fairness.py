"""Whether some value of a parameter made a question harder, or easier.

Variants are dealt at random, so those who drew a value differ from the others only by chance and
by the value. Fisher's exact test measures the chance at any class size, and Holm's correction,
over all comparisons in the quiz, holds the risk of any false flag to `SIGNIFICANCE`.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import TypeVar

SIGNIFICANCE = 0.05
MIN_GROUP = 5
MAX_SHOWN = 10
_ROUNDING_NOISE = 1e-9

Q = TypeVar("Q", bound=Hashable)
Value = float | str


@dataclass(frozen=True, slots=True)
class Draw:
    """One variant's parameters, and the scores (0 to 1) of the learners who were given it."""

    params: Mapping[str, Value]
    scores: Sequence[float]


@dataclass(frozen=True, slots=True)
class Comparison:
    """Those whose parameter lay from `low` to `high` (often one value), beside the others."""

    parameter: str
    low: Value
    high: Value
    pass_mark: float
    count: int
    passed: int
    others: int
    others_passed: int
    p_value: float

    @property
    def values(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low} to {self.high}"

    @property
    def is_harder(self) -> bool:
        return self.passed * self.others < self.others_passed * self.count

    @property
    def is_flagged(self) -> bool:
        return self.p_value <= SIGNIFICANCE


def compare_draws(questions: Mapping[Q, Sequence[Draw]]) -> dict[Q, list[Comparison]]:
    """Every comparison that has enough learners on both sides, with corrected p-values."""
    tested = [(key, each) for key, draws in questions.items() for each in _comparisons(draws)]
    corrected = holm([comparison.p_value for _, comparison in tested])
    by_question: dict[Q, list[Comparison]] = {question: [] for question in questions}
    for (question, comparison), p_value in zip(tested, corrected, strict=True):
        by_question[question].append(replace(comparison, p_value=p_value))
    return by_question


def findings(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """Of one question's flagged comparisons, the strongest for each parameter."""
    strongest: dict[str, Comparison] = {}
    for comparison in sorted(comparisons, key=lambda each: (each.p_value, not each.is_harder)):
        if comparison.is_flagged:
            strongest.setdefault(comparison.parameter, comparison)
    return list(strongest.values())


def overview(comparisons: Sequence[Comparison]) -> list[Comparison]:
    """Of one parameter's comparisons, those to show: its values if they are few, or its thirds."""
    values = [each for each in comparisons if each.low == each.high]
    learners = comparisons[0].count + comparisons[0].others
    if len(values) <= MAX_SHOWN and sum(each.count for each in values) >= 0.8 * learners:
        return values
    ranges = [each for each in comparisons if each.low != each.high] or values[:MAX_SHOWN]
    return ranges + [each for each in values if each.is_flagged and each not in ranges][:MAX_SHOWN]


def holm(p_values: Sequence[float]) -> list[float]:
    corrected = [1.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        corrected[index] = min(highest, 1.0)
    return corrected


def chance_of_so_few(*, passed: int, count: int, all_passed: int, total: int) -> float:
    """Fisher's one-sided test: that `count` learners picked blindly hold up to `passed` passes."""
    failed = total - all_passed
    if (passed - 1) * total > count * all_passed:  # The other tail is the shorter sum.
        fewer_failed = count - passed - 1
        return 1 - chance_of_so_few(
            passed=fewer_failed, count=count, all_passed=failed, total=total
        )
    if passed < max(0, count - failed):
        return 0
    term = math.exp(
        _log_choose(all_passed, passed)
        + _log_choose(failed, count - passed)
        - _log_choose(total, count)
    )
    chance = 0.0
    while term > chance * 1e-9:
        chance += term
        term *= passed * (failed - count + passed)
        term /= (all_passed - passed + 1) * (count - passed + 1)
        passed -= 1
    return chance


def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def _comparisons(draws: Sequence[Draw]) -> Iterator[Comparison]:
    pass_mark = _pass_mark(Counter(chain.from_iterable(draw.scores for draw in draws)))
    if pass_mark is None:
        return
    least = pass_mark - _ROUNDING_NOISE
    counts: dict[str, dict[Value, int]] = defaultdict(lambda: defaultdict(int))
    passes: dict[str, dict[Value, int]] = defaultdict(lambda: defaultdict(int))
    for draw in draws:
        passed = sum([score >= least for score in draw.scores])
        for parameter, value in draw.params.items():
            counts[parameter][value] += len(draw.scores)
            passes[parameter][value] += passed
    for parameter, by_value in counts.items():
        total, all_passed = sum(by_value.values()), sum(passes[parameter].values())
        for group in _groups(by_value):
            count = sum(by_value[value] for value in group)
            if min(count, total - count) < MIN_GROUP:
                continue
            passed = sum(passes[parameter][value] for value in group)
            p_value = chance_of_so_few(
                passed=passed, count=count, all_passed=all_passed, total=total
            )
            if len(by_value) > 2:  # Of two values, the easier is told by the other being harder.
                so_many = chance_of_so_few(
                    passed=count - passed, count=count, all_passed=total - all_passed, total=total
                )
                p_value = min(2 * p_value, 2 * so_many, 1.0)
            yield Comparison(
                parameter=parameter,
                low=group[0],
                high=group[-1],
                pass_mark=pass_mark,
                count=count,
                passed=passed,
                others=total - count,
                others_passed=all_passed - passed,
                p_value=p_value,
            )


def _pass_mark(scores: Counter[float]) -> float | None:
    """The score that splits the class most evenly, chosen without looking at the parameters."""
    rounded: Counter[float] = Counter()
    for score, count in scores.items():
        rounded[round(score, 9)] += count
    ordered = sorted(rounded)
    below = dict(zip(ordered[1:], accumulate(rounded[score] for score in ordered), strict=False))
    half = scores.total() / 2
    return min(below, key=lambda mark: abs(below[mark] - half), default=None)


def _groups(counts: Mapping[Value, int]) -> Iterator[list[Value]]:
    """Each value alone and, since a wide range gives few learners each, its thirds."""
    is_numeric = not any(isinstance(value, str) for value in counts)
    values = sorted(counts) if is_numeric else sorted(counts, key=str)
    yield from ([value] for value in values)
    if is_numeric:
        thirds: dict[int, list[Value]] = defaultdict(list)
        total, seen = sum(counts.values()), 0
        for value in values:
            thirds[int(3 * (seen + counts[value] / 2) / total)].append(value)
            seen += counts[value]
        yield from (third for third in thirds.values() if len(third) > 1)
