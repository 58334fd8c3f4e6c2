"""Finds the jobs that started before an earlier job of the same unit had finished."""

from itertools import chain

from simulator.log import Log
from simulator.scenario import FOREVER
from simulator.workload import OWN, Workload


def count_out_of_order(workload: Workload, log: Log) -> int:
    return len(jobs_out_of_order(workload, log))


def jobs_out_of_order(workload: Workload, log: Log) -> list[int]:
    starts, ends = [FOREVER] * workload.size, [FOREVER] * workload.size
    for stretch in log.finished + log.unfinished:
        columns = stretch.jobs.values(), stretch.starts.values(), stretch.ends.values()
        for job, start, end in zip(*columns, strict=True):
            starts[job], ends[job] = start, end
    for stretch in log.dropped:
        for job in stretch.jobs:
            ends[job] = 0
    units = chain.from_iterable(block.units.values() for block in workload.blocks)
    latest_end: dict[int, int] = {}
    early = []
    for job, (unit, start, end) in enumerate(zip(units, starts, ends, strict=True)):
        if unit != OWN:
            latest = latest_end.get(unit, 0)
            if start < latest:
                early.append(job)
            if end > latest:
                latest_end[unit] = end
    return early
