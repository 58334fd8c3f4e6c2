"""Explains how long consumers take to catch up with a stream."""

import math
from collections.abc import Iterator
from fractions import Fraction

from assessments.questions import circumstances
from assessments.questions.capacity import both_ways, cap, in_seconds, job_time, resumed_at, seconds
from assessments.questions.numbers import NEVER, Exact, Number, divide
from assessments.questions.simulation import Figures
from assessments.questions.wording import plural, thousands

# The arithmetic treats jobs as a fluid, so a run of whole jobs may end this many job times off it.
_JOBS_OF_SLACK = 2


def backlog(run: Figures) -> Exact:
    """The jobs that wait when the last pause ends, if the consumers had kept up before it."""
    scenario = run.result.scenario
    pauses = scenario.events_of("pause")
    last = max(pauses, key=lambda pause: pause.at + pause.value, default=None)
    since, until = (last.at, last.at + last.value) if last else (0, 0)
    waiting: Exact = 0
    for entry in scenario.workload:
        if entry.rate:
            waiting += entry.rate * in_seconds(max(until - max(since, entry.start), 0))
        elif since <= entry.start <= until:
            waiting += entry.jobs or 0
    return waiting


def steps(run: Figures) -> Iterator[str]:
    time, each, waiting = run.figure("catch_up_time"), job_time(run), backlog(run)
    arriving, capacity = run.figure("arrival_rate"), run.figure("service_rate")
    if not (each and waiting and capacity):
        yield " ".join([*circumstances.of_run(run), cap(run)])
        yield _as_it_ran(run, time)
        return
    yield _piling_up(run, waiting, arriving)
    yield (
        f"{cap(run)} At {seconds(each)} a job, that is {thousands(capacity)} jobs a second, while "
        f"{thousands(arriving)} a second keep arriving."
    )
    if line := _race("The backlog", waiting, arriving, capacity, time, each):
        yield line
        return
    consumer, share = _busiest_share(run)
    own_capacity = divide(run.result.scenario.consumers.concurrency, each)
    if line := _race("Its backlog", waiting * share, arriving * share, own_capacity, time, each):
        yield (
            f"The consumers do not get equal shares. Consumer {consumer} gets {share} of the jobs: "
            f"{thousands(arriving * share)} a second, and it can do {thousands(own_capacity)}."
        )
    yield line or _as_it_ran(run, time)


def _piling_up(run: Figures, waiting: Exact, arriving: Number) -> str:
    pauses = run.result.scenario.events_of("pause")
    if len(pauses) == 1 and arriving * (length := in_seconds(pauses[0].value)) == waiting:
        return (
            f"The pause leaves a backlog of {thousands(arriving)} a second × {seconds(length)} = "
            f"{plural(waiting, 'job')}."
        )
    return f"The backlog is {plural(waiting, 'job')} when work {'resumes' if pauses else 'starts'}."


def _race(
    subject: str, waiting: Number, arriving: Number, capacity: Number, time: Number, each: Exact
) -> str:
    """The arithmetic of a backlog against spare capacity, if it comes to the run's `time`."""
    spare = capacity - arriving
    if spare <= 0:
        never = f"{subject} never shrinks, as there is no capacity to spare: it never catches up."
        return never if time == NEVER else ""
    reckoned = divide(waiting, spare)
    if math.fabs(reckoned - time) > _JOBS_OF_SLACK * each * divide(capacity, spare):
        return ""
    line = (
        f"{subject} shrinks only by the difference: {thousands(waiting)} ÷ "
        f"({thousands(capacity)} − {thousands(arriving)}) = {both_ways(reckoned)}."
    )
    if thousands(reckoned) == thousands(time):
        return line
    return f"{line} Counted in whole jobs, the last to wait starts after {seconds(time)}."


def _busiest_share(run: Figures) -> tuple[int, Fraction]:
    """The consumer whose partitions get most of the jobs, and what share that is."""
    result = run.result
    jobs = {unit.number: unit.jobs for unit in result.units}
    load, consumer = max(
        (sum(jobs.get(number, 0) for number in consumer.partitions or ()), -consumer.number)
        for consumer in result.consumers
    )
    return -consumer, Fraction(load, max(sum(jobs.values()), 1)).limit_denominator(200)


def _as_it_ran(run: Figures, time: Number) -> str:
    if time == NEVER:
        return (
            "In the run, jobs were still waiting for as long as more arrived: it never catches up."
        )
    start = resumed_at(run)
    if not start:
        return f"In the run, no job was left waiting after {both_ways(time)}."
    return (
        f"Work resumed at {seconds(start)}, and no job was waiting at {seconds(start + time)}: "
        f"{seconds(start + time)} − {seconds(start)} = {both_ways(time)}."
    )
