"""Which member reads which partitions. Members are given by number, in ascending order."""

from collections.abc import Callable, Mapping, Sequence

Assignment = dict[int, list[int]]


def _even_shares(partitions: int, members: int) -> list[int]:
    share, extra = divmod(partitions, members)
    return [share + (place < extra) for place in range(members)]


def by_range(
    partitions: int, members: Sequence[int], before: Mapping[int, list[int]]
) -> Assignment:
    assignment, first = {}, 0
    for member, share in zip(members, _even_shares(partitions, len(members)), strict=True):
        assignment[member] = list(range(first, first + share))
        first += share
    return assignment


def round_robin(
    partitions: int, members: Sequence[int], before: Mapping[int, list[int]]
) -> Assignment:
    return {
        member: list(range(place, partitions, len(members))) for place, member in enumerate(members)
    }


def sticky(partitions: int, members: Sequence[int], before: Mapping[int, list[int]]) -> Assignment:
    """As even as can be, and within that, as few moves as can be."""
    fullest_first = sorted(members, key=lambda member: -len(before.get(member, ())))
    quota = dict(zip(fullest_first, _even_shares(partitions, len(members)), strict=True))
    assignment = {member: list(before.get(member, ())[: quota[member]]) for member in members}
    kept = {partition for owned in assignment.values() for partition in owned}
    openings = sorted(
        (held, place)
        for place, member in enumerate(members)
        for held in range(len(assignment[member]), quota[member])
    )
    free = (partition for partition in range(partitions) if partition not in kept)
    for (_, place), partition in zip(openings, free, strict=True):
        assignment[members[place]].append(partition)
    return {member: sorted(owned) for member, owned in assignment.items()}


def shared(partitions: int, members: Sequence[int]) -> Assignment:
    """A share group: each partition gets ceil(members / partitions), spread over the members."""
    places = partitions * -(-len(members) // partitions)
    return {
        member: sorted(place % partitions for place in range(first, places, len(members)))
        for first, member in enumerate(members)
    }


ASSIGNORS: dict[str, Callable[[int, Sequence[int], Mapping[int, list[int]]], Assignment]] = {
    "range": by_range,
    "round_robin": round_robin,
    "sticky": sticky,
}
