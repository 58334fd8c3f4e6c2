"""Where the marks of a plot go, in percent of its area. Templates draw them as SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from assessments.rules.statistics import QuestionFigures

_STATUSES = {
    "right": "right",
    "partial": "partly right",
    "wrong": "wrong",
    "unreadable": "unreadable",
    "blank": "not answered",
    "pending": "not marked yet",
}


@dataclass(frozen=True, slots=True)
class Column:
    low: int
    high: int
    count: int
    height: float

    @property
    def top(self) -> float:
        return round(100 - self.height, 1)


@dataclass(frozen=True, slots=True)
class Point:
    number: int
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Scatter:
    points: list[Point]
    gridlines: list[tuple[float, str]]


@dataclass(frozen=True, slots=True)
class Segment:
    status: str
    label: str
    count: int
    start: float
    width: float


def histogram(bins: Sequence[int]) -> list[Column]:
    width, tallest = 100 // len(bins), max(bins) or 1
    return [
        Column(index * width, (index + 1) * width, count, round(100 * count / tallest, 1))
        for index, count in enumerate(bins)
    ]


def scatter(questions: Sequence[QuestionFigures]) -> Scatter:
    """Facility across and discrimination up, for the questions that have both."""
    known = [
        (number, each.facility, each.discrimination)
        for number, each in enumerate(questions, start=1)
        if isinstance(each.facility, float) and isinstance(each.discrimination, float)
    ]
    lowest = -1 if any(discrimination < -0.5 for *_, discrimination in known) else -0.5

    def y(discrimination: float) -> float:
        return round(100 * (1 - discrimination) / (1 - lowest), 1)

    return Scatter(
        [Point(number, round(100 * max(x, 0), 1), y(up)) for number, x, up in known],
        [
            (y(tick), f"{tick:g}".replace("-", "−"))
            for tick in (1, 0.5, 0, -0.5, -1)
            if tick >= lowest
        ],
    )


def stack(counts: Mapping[str, int]) -> list[Segment]:
    total, start, segments = sum(counts.values()), 0.0, []
    for status, label in _STATUSES.items():
        if count := counts.get(status):
            width = round(100 * count / total, 2)
            segments.append(Segment(status, label, count, round(start, 2), width))
            start += width
    return segments
