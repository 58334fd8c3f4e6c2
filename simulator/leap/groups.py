"""Whole runs of a queue whose groups each let one batch out at a time."""

from heapq import heappop, heappush
from typing import TYPE_CHECKING

from simulator.consumers import Consumer
from simulator.leap.cycles import SEAT_BITS, SEAT_MASK
from simulator.log import Stretch
from simulator.scenario import FOREVER
from simulator.series import Series
from simulator.workload import OWN, Workload
from simulator.workload.draws import Draw

if TYPE_CHECKING:
    from simulator.engine import Engine

SEARCH_DEPTH = 120_000  # SQS looks no further than this for an open group.
_JOB_BITS = 32


class GroupOrder:
    """Of the open groups, the lowest rank goes first, then the oldest job."""

    def __init__(self, draw: Draw | None) -> None:
        self.is_drawn = draw is not None
        self._salt = int(draw() * 2**53) if draw else 0

    def rank(self, key: int) -> int:
        if not self.is_drawn:
            return 0
        mixed = (key + self._salt) * 0x9E3779B97F4A7C15 % 2**64
        return (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9 % 2**64 >> 34


def in_lockstep(
    engine: "Engine", seats: list[Consumer], order: GroupOrder, batch: int
) -> list[Stretch] | None:
    """A backlog of equal jobs on equal threads: the same groups run until one of them is done."""
    workload = engine.workload
    times = {block.times[0] if block.times.is_constant else None for block in workload.blocks}
    now = engine.pauses.resume(workload.first_arrival)
    steady = workload.is_backlog and engine.pauses.next_stop(now) == FOREVER
    if not steady or len(times) != 1 or len({seat.factor for seat in seats}) != 1:
        return None
    job_time, groups = times.pop(), _adjacent_groups(workload)
    if job_time is None or groups is None or any(size % batch for _, _, size in groups):
        return None
    if order.is_drawn:
        groups.sort(key=lambda group: order.rank(group[0]))
    time = seats[0].time_for(job_time)
    numbers = [seat.number for seat in seats for _ in range(batch)]
    offsets = [job * time for _ in seats for job in range(batch)]
    stretches: list[Stretch] = []
    active: list[tuple[int, int]] = []
    """Each group's next job, less the jobs done on a seat so far, and that count at its end."""
    done = taken = 0
    while active or taken < len(groups):
        joining = groups[taken : taken + len(seats) - len(active)]
        taken += len(joining)
        active += [(first - done, done + size) for _, first, size in joining]
        until = min([end for _, end in active])
        turn, count = len(active) * batch, len(active) * (until - done)
        engine.budget.spend(10 + turn // 2)
        starts = [now + offset for offset in offsets[:turn]]
        stretches.append(
            Stretch(
                Series([base + done for base, _ in active], count, batch, batch, 1),
                Series([workload.first_arrival], count),
                Series(starts, count, batch * time),
                Series([start + time for start in starts], count, batch * time),
                Series(numbers[:turn], count),
            )
        )
        now, done = now + (until - done) * time, until
        active = [group for group in active if group[1] > until]
    return stretches


def _adjacent_groups(workload: Workload) -> list[tuple[int, int, int]] | None:
    """Each group's key, first job and size, if its jobs are adjacent and there are few enough."""
    if workload.size > SEARCH_DEPTH:
        return None
    groups: list[tuple[int, int, int]] = []
    for first, block in zip(workload.firsts, workload.blocks, strict=True):
        key, width = block.keys[0], block.keys.width
        if block.keys.step and not block.keys.skip % width and not block.size % width:
            groups += [(key + n, first + n * width, width) for n in range(block.size // width)]
        elif not block.keys.is_constant:
            return None
        elif key == OWN:
            groups += [(~job, job, 1) for job in range(first, first + block.size)]
        elif groups and groups[-1][0] == key:
            groups[-1] = (key, groups[-1][1], groups[-1][2] + block.size)
        else:
            groups.append((key, first, block.size))
    return groups if len({key for key, _, _ in groups}) == len(groups) else None


def one_by_one(engine: "Engine", seats: list[Consumer], order: GroupOrder) -> list[Stretch]:
    """Any workload, one message to a receive."""
    workload, pauses, count = engine.workload, engine.pauses, engine.workload.size
    engine.budget.spend(count)
    arrivals, times, keys = (workload.values(x, 0, count) for x in ("arrivals", "times", "keys"))
    following, blocked = _links(keys)
    tickets = _tickets(keys, order)
    uneven = any(seat.factor for seat in seats)
    starts, ends, ran_on = [0] * count, [0] * count, [0] * count
    idle, running = list(range(len(seats))), [0] * len(seats)
    busy: list[int] = []
    ready: list[int] = []
    now = admitted = 0
    reach, stop, job_mask = min(count, SEARCH_DEPTH), pauses.next_stop(0), (1 << _JOB_BITS) - 1
    while busy or ready or admitted < count:
        if not idle:
            now = busy[0] >> SEAT_BITS
        elif not ready:
            now = arrivals[admitted] if admitted < reach else FOREVER
            if busy and busy[0] >> SEAT_BITS < now:
                now = busy[0] >> SEAT_BITS
        if now >= stop:
            now = pauses.resume(now)
            stop = pauses.next_stop(now)
        latest = now << SEAT_BITS | SEAT_MASK
        while busy and busy[0] <= latest:
            heappush(idle, seat := heappop(busy) & SEAT_MASK)
            if reach < count:
                reach += 1
            if (job := following[running[seat]]) < admitted:
                heappush(ready, tickets[job])
            else:
                blocked[job] = False
        while admitted < reach and arrivals[admitted] <= now:
            if not blocked[admitted]:
                heappush(ready, tickets[admitted])
            admitted += 1
        while idle and ready:
            ran_on[job := heappop(ready) & job_mask] = seat = heappop(idle)
            running[seat], starts[job] = job, now
            ends[job] = end = now + (seats[seat].time_for(times[job]) if uneven else times[job])
            heappush(busy, end << SEAT_BITS | seat)
    numbers = list(map([seat.number for seat in seats].__getitem__, ran_on))
    columns = map(Series.of, (arrivals, starts, ends, numbers))
    return [Stretch(Series([0], count, 1), *columns)] if count else []


def _links(keys: list[int]) -> tuple[list[int], list[bool]]:
    """For each job, the next in its group (or one past the last job), and whether one is ahead."""
    following, blocked = [len(keys)] * len(keys), [False] * (len(keys) + 1)
    newest: dict[int, int] = {}
    for job, key in enumerate(keys):
        if key in newest:
            following[newest[key]], blocked[job] = job, True
        if key != OWN:
            newest[key] = job
    return following, blocked


def _tickets(keys: list[int], order: GroupOrder) -> list[int]:
    """Each job's number, under its group's rank."""
    if not order.is_drawn:
        return list(range(len(keys)))
    ranks = {key: order.rank(key) << _JOB_BITS for key in set(keys)}
    return [
        (order.rank(~job) << _JOB_BITS if key == OWN else ranks[key]) | job
        for job, key in enumerate(keys)
    ]
