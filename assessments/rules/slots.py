"""A quiz's items, as its author arranges them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from hashlib import blake2b


@dataclass(frozen=True, slots=True)
class Slot:
    """`pick` of the questions with these ids. Points default to those of the first one's parts."""

    questions: Sequence[str]
    points: Decimal | None = None
    pick: int = 1


def fingerprint(slots: Sequence[Slot]) -> str:
    """Tells one arrangement from another, so that a change made on a stale page is caught."""
    spelled = [(list(slot.questions), float(slot.points or 0), slot.pick) for slot in slots]
    return blake2b(repr(spelled).encode(), digest_size=8).hexdigest()


def moved_up(slots: Sequence[Slot], index: int) -> list[Slot]:
    if not 0 < index < len(slots):
        return list(slots)
    return [*slots[: index - 1], slots[index], slots[index - 1], *slots[index + 1 :]]


def pooled_upwards(slots: Sequence[Slot], index: int) -> list[Slot]:
    """One slot's questions join the slot above, and take its points."""
    if not 0 < index < len(slots):
        return list(slots)
    above = slots[index - 1]
    pool = replace(above, questions=[*above.questions, *slots[index].questions])
    return [*slots[: index - 1], pool, *slots[index + 1 :]]


def split(slots: Sequence[Slot], index: int) -> list[Slot]:
    """A pool becomes single questions."""
    singles = [
        Slot([slug], pool.points) for pool in slots[index : index + 1] for slug in pool.questions
    ]
    return [*slots[:index], *singles, *slots[index + 1 :]]


def without(slots: Sequence[Slot], slug: str) -> list[Slot]:
    kept = ((slot, [each for each in slot.questions if each != slug]) for slot in slots)
    return [Slot(left, slot.points, min(slot.pick, len(left))) for slot, left in kept if left]
