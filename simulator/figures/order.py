"""Finds the jobs that started before an earlier job of the same unit had finished."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from math import lcm

from simulator.log import Log, Stretch
from simulator.scenario import FOREVER
from simulator.workload import OWN, Workload

_VISIT_ALL_UP_TO = 120_000
_WIDEST_WINDOW = 200_000
_LONG_BURST = 20_000
_SHORTEST_SPAN = 1000


def jobs_out_of_order(workload: Workload, log: Log) -> list[int]:
    starts, ends = [FOREVER] * workload.size, [0] * workload.size
    for stretch in log.finished + log.unfinished:
        _enter(stretch, 0, stretch.size, 0, starts, ends)
    return _early(workload, 0, starts, ends)


def _enter(
    stretch: Stretch, low: int, high: int, first: int, starts: list[int], ends: list[int]
) -> None:
    columns = (column.values(low, high) for column in (stretch.jobs, stretch.starts, stretch.ends))
    for job, start, end in zip(*columns, strict=True):
        starts[job - first], ends[job - first] = start, end


def _early(workload: Workload, first: int, starts: list[int], ends: list[int]) -> list[int]:
    units = workload.values("units", first, first + len(starts))
    latest_end: dict[int, int] = {}
    early = []
    for job, (unit, start, end) in enumerate(zip(units, starts, ends, strict=True), first):
        if unit != OWN:
            latest = latest_end.get(unit, 0)
            if start < latest:
                early.append(job)
            if end > latest:
                latest_end[unit] = end
    return early


def count_out_of_order(workload: Workload, log: Log) -> int:
    if workload.size <= _VISIT_ALL_UP_TO:
        return len(jobs_out_of_order(workload, log))
    return _Windows(workload, log.finished + log.unfinished).count()


class _Windows:
    """Where the schedule and the keys both repeat, one window of jobs stands for many."""

    def __init__(self, workload: Workload, stretches: list[Stretch]) -> None:
        self._workload = workload
        self._spans = [
            (part.jobs[0], part.jobs.last + 1, part)
            for stretch in stretches
            for part in _in_job_order(stretch)
        ]

    def count(self) -> int:
        total = done = behind = 0
        for start, stop, window in self._regular_spans():
            total += self._visit(done, start + window, behind)
            turns = (stop - start) // window - 1
            total += self._repeated(start + window, turns, window)
            done, behind = start + window + turns * window, window
        return total + self._visit(done, self._workload.size, behind)

    def _regular_spans(self) -> Iterator[tuple[int, int, int]]:
        """Long ranges of jobs that the same stretches run through, each with its period."""
        workload = self._workload
        edges = {edge for start, stop, _ in self._spans for edge in (start, stop)}
        for first, block in zip(workload.firsts, workload.blocks, strict=True):
            width = block.units.width if block.units.width >= _LONG_BURST else FOREVER
            edges.update(
                [first], range(first + -block.units.skip % width, first + block.size, width)
            )
        for start, stop in pairwise(sorted(edges)):
            if stop - start < _SHORTEST_SPAN:
                continue
            stretches = [x for low, high, x in self._spans if low <= start and stop <= high]
            if all(stretch.turns > 1 for stretch in stretches):
                units = workload.block_of(start)[0].units
                period = 1 if units.width >= _LONG_BURST else units.period
                window = min(lcm(period, *map(_period_in_jobs, stretches)), _WIDEST_WINDOW)
                if stop - start > 8 * window:
                    yield start, stop, window

    def _repeated(self, start: int, turns: int, window: int) -> int:
        """Consumers that drift apart change the count, so halve until both ends agree."""

        @cache
        def count(turn: int) -> int:
            return self._visit(start + turn * window, start + (turn + 1) * window, window)

        def total(first: int, last: int) -> int:
            """Up to `last`, and without it."""
            if count(first) == count(last) or last == first + 1:
                return count(first) * (last - first)
            middle = (first + last) // 2
            return total(first, middle) + total(middle, last)

        return total(0, turns - 1) + count(turns - 1)

    def _visit(self, start: int, stop: int, behind: int) -> int:
        """Count from `start` to `stop`, comparing also with that many jobs before `start`."""
        first = start - behind
        starts, ends = [FOREVER] * (stop - first), [0] * (stop - first)
        for low, high, stretch in self._spans:
            if low < stop and first < high:
                _enter(
                    stretch, stretch.jobs.rank(first), stretch.jobs.rank(stop), first, starts, ends
                )
        return sum(job >= start for job in _early(self._workload, first, starts, ends))


def _in_job_order(stretch: Stretch) -> list[Stretch]:
    """Listed rows are cut at wide gaps, so as not to hide the regular work that lies between."""
    if stretch.jobs.step or stretch.turns > 1:
        return [stretch]
    rows = sorted(stretch.rows())
    cuts = [at for at in range(1, len(rows)) if rows[at].job - rows[at - 1].job > _SHORTEST_SPAN]
    spans = pairwise([0, *cuts, len(rows)])
    return [part for start, stop in spans for part in Stretch.of(rows[start:stop])]


def _period_in_jobs(stretch: Stretch) -> int:
    jobs = stretch.jobs
    return lcm(stretch.turn, jobs.period) // jobs.period * jobs.step or _WIDEST_WINDOW
