"""Classical test statistics. A figure that the data cannot support is a `Missing` with the reason.

Figures are kept by question, never by position, and count only those who were given the question.
"""

import enum
import math
import statistics
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

MIN_FOR_AVERAGE = 5
MIN_FOR_CORRELATION = 20
HISTOGRAM_BINS = 10
SUSPECT_FACILITY = 0.15
_ROUNDING_NOISE = 1e-9

Q = TypeVar("Q", bound=Hashable)
Paper = Mapping[Q, tuple[float, float]]
"""One attempt: for each question in it, the points earned and the points possible."""


class Missing(enum.StrEnum):
    TOO_FEW = "too few attempts"
    NO_SPREAD = "scores do not vary"
    ONE_QUESTION = "needs two questions"


Figure = float | Missing


@dataclass(frozen=True, slots=True)
class Distribution:
    """Scores as fractions of the points. Each bin holds its lower edge, and the last 100% too."""

    count: int
    bins: tuple[int, ...]
    mean: Figure
    median: Figure
    deviation: Figure


@dataclass(frozen=True, slots=True)
class QuestionFigures:
    count: int
    facility: Figure
    """The mean share of the question's points that was earned."""
    discrimination: Figure
    """Pearson's correlation of the question's score with the score on the rest of the attempt."""

    @property
    def suggests_wrong_key(self) -> bool:
        """Hardly anyone is right, or the strong do worse by over two standard errors."""
        if isinstance(self.facility, float) and self.facility < SUSPECT_FACILITY:
            return True
        return isinstance(self.discrimination, float) and self.discrimination < -2 / math.sqrt(
            self.count
        )


def distribution(scores: Sequence[float]) -> Distribution:
    bins = [0] * HISTOGRAM_BINS
    for score in scores:
        bins[max(0, min(int(score * HISTOGRAM_BINS + _ROUNDING_NOISE), HISTOGRAM_BINS - 1))] += 1
    if len(scores) < MIN_FOR_AVERAGE:
        return Distribution(len(scores), tuple(bins), *[Missing.TOO_FEW] * 3)
    return Distribution(
        len(scores), tuple(bins), mean(scores), statistics.median(scores), statistics.stdev(scores)
    )


def mean(scores: Sequence[float]) -> Figure:
    return statistics.fmean(scores) if len(scores) >= MIN_FOR_AVERAGE else Missing.TOO_FEW


def question_figures(
    papers: Sequence[Paper[Q]], questions: Iterable[Q]
) -> dict[Q, QuestionFigures]:
    totals = [(paper, *_totals(paper)) for paper in papers]
    return {question: _figures(question, totals) for question in questions}


def _totals(paper: Paper[Q]) -> tuple[float, float]:
    earned, possible = zip((0, 0), *paper.values(), strict=True)
    return sum(earned), sum(possible)


def _figures(question: Q, totals: Sequence[tuple[Paper[Q], float, float]]) -> QuestionFigures:
    shares, paired, rest = [], [], []
    for paper, total_earned, total_possible in totals:
        if question in paper:
            earned, possible = paper[question]
            shares.append(share := earned / possible)
            if len(paper) > 1:
                paired.append(share)
                rest.append((total_earned - earned) / (total_possible - possible))
    discrimination = Missing.ONE_QUESTION if shares and not paired else _correlation(paired, rest)
    return QuestionFigures(len(shares), mean(shares), discrimination)


def cronbach_alpha(papers: Sequence[Paper[Q]]) -> Figure:
    """Each score is taken from its question's mean, so that attempts may hold different questions.

    Where all hold the same ones, this is the textbook k/(k-1) * (1 - sum of variances / variance).
    """
    if len(papers) < MIN_FOR_CORRELATION:
        return Missing.TOO_FEW
    length = statistics.fmean(map(len, papers))
    if length < 2:
        return Missing.ONE_QUESTION
    earnings: dict[Q, list[float]] = defaultdict(list)
    for paper in papers:
        for question, (earned, _) in paper.items():
            earnings[question].append(earned)
    means = {question: statistics.fmean(earned) for question, earned in earnings.items()}
    squares_of_questions = squares_of_totals = 0.0
    for paper in papers:
        gaps = [earned - means[question] for question, (earned, _) in paper.items()]
        squares_of_questions += sum([gap * gap for gap in gaps])
        squares_of_totals += sum(gaps) ** 2
    if squares_of_totals < _ROUNDING_NOISE:
        return Missing.NO_SPREAD
    return length / (length - 1) * (1 - squares_of_questions / squares_of_totals)


def _correlation(first: Sequence[float], second: Sequence[float]) -> Figure:
    if len(first) < MIN_FOR_CORRELATION:
        return Missing.TOO_FEW
    if any(max(scores) - min(scores) < _ROUNDING_NOISE for scores in (first, second)):
        return Missing.NO_SPREAD
    return statistics.correlation(first, second)
