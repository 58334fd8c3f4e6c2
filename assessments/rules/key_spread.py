"""How a part's key varies over a question's variants, as the bars of a histogram."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import floor
from typing import Any

MAX_BARS = 12


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    count: int


def spread(keys: Sequence[Any]) -> list[Bar]:
    """Numbers come first, in order, then other keys, the commonest first."""
    numbers = Counter(Decimal(str(key)) for key in keys if type(key) in (int, float))
    others = Counter(_label(key) for key in keys if type(key) not in (int, float))
    if len(numbers) > MAX_BARS:
        bars = _ranges(numbers)
    else:
        bars = [Bar(_digits(number), numbers[number]) for number in sorted(numbers)]
    commonest = others.most_common(MAX_BARS)
    bars += [Bar(label, count) for label, count in commonest]
    if rest := others.total() - sum(count for _, count in commonest):
        bars.append(Bar(f"{len(others) - MAX_BARS} others", rest))
    return bars


def _ranges(numbers: Counter[Decimal]) -> list[Bar]:
    """Of a round width, each from its lower end up to but not including its upper."""
    low, high = min(numbers), max(numbers)
    least = (high - low) / (MAX_BARS - 1)
    widths = (Decimal(digit).scaleb(least.adjusted()) for digit in (1, 2, 5, 10))
    width = next(width for width in widths if width >= least)
    counts: Counter[int] = Counter()
    for number, count in numbers.items():
        counts[floor(number / width)] += count
    return [
        Bar(f"{_digits(step * width)} to {_digits((step + 1) * width)}", counts[step])
        for step in range(min(counts), max(counts) + 1)
    ]


def _digits(number: Decimal) -> str:
    return f"{number.normalize():{'f' if abs(number.adjusted()) < 12 else 'e'}}"


def _label(key: Any) -> str:
    if isinstance(key, dict):
        return ", ".join(f"{name}: {value}" for name, value in key.items())
    return ", ".join(map(str, key)) if isinstance(key, list) else str(key)
