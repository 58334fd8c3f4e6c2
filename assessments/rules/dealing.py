"""Which questions an attempt gets, in which order, and which variant of each."""

from collections.abc import Collection, Sequence
from itertools import groupby
from random import Random
from typing import Any, Protocol, TypeVar


class Slotted(Protocol):
    slot: Any
    pick: Any
    variant_ids: Any


Item = TypeVar("Item", bound=Slotted)


def choose_items(items: Sequence[Item], *, shuffle: bool, seed: int) -> list[Item]:
    """`items` come in slot order, and each slot gives `pick` of those that are built."""
    rng = Random(seed)
    chosen: list[Item] = []
    for _, members in groupby(items, lambda item: item.slot):
        pool = [item for item in members if item.variant_ids]
        chosen += pool if len(pool) < 2 else rng.sample(pool, min(pool[0].pick, len(pool)))
    if shuffle:
        rng.shuffle(chosen)
    return chosen


def choose_variant(pool: Sequence[int], *, turn: int, seen: Collection[int]) -> int:
    """Deal in turn, so that attempts differ while the pool lasts, but not a repeat if avoidable."""
    in_turn = (pool[(turn + step) % len(pool)] for step in range(len(pool)))
    return next((variant for variant in in_turn if variant not in seen), pool[turn % len(pool)])
