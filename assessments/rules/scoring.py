"""From how right each part is to the points of an attempt, and of a learner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction

from msgspec import Struct

from assessments.questions import Graded

PLACES = Decimal("1e-7")
WHOLE_QUESTION = ""


class Counting(StrEnum):
    BEST = "best"
    LAST = "last"
    AVERAGE = "average"


class RulingKind(StrEnum):
    DROPPED = "dropped"
    GIVEN = "given"


class PartMark(Struct, frozen=True, array_like=True, gc=False):
    """`earned` and `worth` are in the quiz's points. `adjusted` names what changed them."""

    id: str
    status: str
    earned: float
    worth: float
    mistake: str | None
    adjusted: str | None


class ItemMark(Struct, frozen=True, array_like=True, gc=False):
    template_id: int
    variant_id: int  # The one graded against, which after a regrade is not the one shown.
    earned: float
    worth: float
    parts: list[PartMark]


class Remark(Struct, frozen=True, array_like=True, gc=False):
    read_as: str
    feedback: str
    feedback_html: str


@dataclass(slots=True, kw_only=True)
class GradedItem:
    template_id: int
    variant_id: int
    points: Decimal
    graded: Graded
    rulings: Mapping[str, RulingKind]  # By part id, or under WHOLE_QUESTION.
    overrides: Mapping[str, Decimal]


@dataclass(frozen=True, slots=True, kw_only=True)
class Tally:
    score: Decimal
    max_score: Decimal
    penalty: Decimal
    is_pending: bool
    marks: list[ItemMark]


def tally(items: Sequence[GradedItem], *, penalty_share: Decimal = Decimal(0)) -> Tally:
    """Negative credit can cancel other answers, but takes no attempt below zero."""
    marked = [_mark(item) for item in items]
    earned = max(sum(earned for _, earned, _ in marked), Fraction(0))
    penalty = earned * Fraction(penalty_share)
    marks = [mark for mark, _, _ in marked]
    return Tally(
        score=as_points(earned - penalty),
        max_score=as_points(sum(worth for _, _, worth in marked)),
        penalty=as_points(penalty),
        is_pending=any(part.status == "pending" for mark in marks for part in mark.parts),
        marks=marks,
    )


def counted(counting: str, scores: Sequence[tuple[Decimal, Decimal]]) -> tuple[Decimal, Decimal]:
    """The score and maximum that count, from those of a learner's attempts, oldest first."""

    def share(pair: tuple[Decimal, Decimal]) -> Fraction:
        return Fraction(pair[0]) / Fraction(pair[1]) if pair[1] else Fraction(0)

    if counting == Counting.LAST or len(scores) == 1:
        return scores[-1]
    if counting == Counting.BEST:
        return max(scores, key=share)
    maximum = scores[-1][1]
    return as_points(Fraction(maximum) * sum(map(share, scores)) / len(scores)), maximum


def as_points(exact: Fraction | int) -> Decimal:
    return (Decimal(exact.numerator) / exact.denominator).quantize(PLACES)


def _mark(item: GradedItem) -> tuple[ItemMark, Fraction, Fraction]:
    weights = [Fraction(str(part.points)) for part in item.graded.parts]
    scale = Fraction(item.points) / (sum(weights) or 1)
    marks = []
    total_earned = total_worth = Fraction(0)
    for part, weight in zip(item.graded.parts, weights, strict=True):
        worth = weight * scale
        earned, status, adjusted = part.score * worth, str(part.status), None
        ruling = item.rulings.get(part.id) or item.rulings.get(WHOLE_QUESTION)
        if ruling == RulingKind.DROPPED:
            earned, worth, adjusted = Fraction(0), Fraction(0), ruling.value
        elif part.id in item.overrides:
            earned, adjusted = Fraction(item.overrides[part.id]), "override"
        elif ruling == RulingKind.GIVEN:
            earned, adjusted = worth, ruling.value
        if adjusted == "override" or (adjusted and status == "pending"):
            status = "right" if earned >= worth else "partial" if earned > 0 else "wrong"
        marks.append(PartMark(part.id, status, float(earned), float(worth), part.mistake, adjusted))
        total_earned += earned
        total_worth += worth
    mark = ItemMark(
        item.template_id, item.variant_id, float(total_earned), float(total_worth), marks
    )
    return mark, total_earned, total_worth
