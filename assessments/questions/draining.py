"""Explains when the last job of a run ends."""

from collections.abc import Iterator
from typing import Any

from assessments.questions.capacity import both_ways, cap, in_seconds, job_time, seconds, started_at
from assessments.questions.numbers import NEVER, Number, divide, to_places
from assessments.questions.simulation import Figures
from assessments.questions.wording import listing, plural, thousands

# A time, what makes it the finish, and the arithmetic for it.
Reckoning = tuple[Number, str, str]


def steps(run: Figures) -> Iterator[str]:
    finish, each = run.figure("drain_time"), job_time(run)
    if finish == NEVER:
        yield f"The work never finishes. {run.result.never_finishes or ''}".strip()
        return
    jobs, work = plural(run.result.jobs, "job"), run.figure("total_work")
    if each and each * run.result.jobs == work:
        yield f"The work is {jobs} × {seconds(each)} = {seconds(work)}."
    else:
        yield f"The work is {jobs}, which take {seconds(work)} in all."
    yield cap(run)
    if run.result.unit_kind != "queue" and run.result.unit_count > 1:
        yield _busiest_unit(run)
    yield _arithmetic(run, finish) if finish else "No job ran to its end, so the time is 0 s."


def _busiest_unit(run: Figures) -> str:
    unit, kind = run.figure("busiest_unit"), run.result.unit_kind
    share = f"{plural(unit['jobs'], 'job')}, {seconds(unit['work'])} of work"
    average = divide(run.figure("total_work"), run.result.unit_count)
    if unit["work"] == average:
        return f"Each {kind} holds {share}."
    return (
        f"The busiest {kind}, {_name(unit, kind)}, holds {share}. "
        f"The average {kind} has {seconds(to_places(average, 3))}."
    )


def _name(unit: dict[str, Any], kind: str) -> str:
    return f"number {unit['number']}" if kind == "partition" else str(unit["label"])


def _arithmetic(run: Figures, finish: Number) -> str:
    paused = in_seconds(sum(pause.value for pause in run.result.scenario.events_of("pause")))
    for time, reason, arithmetic in _reckonings(run):
        if time == finish:
            return f"{reason}: {arithmetic} = {both_ways(finish)}."
        for wait in (started_at(run), paused):
            if time + wait == finish:
                return (
                    f"{reason}. With {seconds(wait)} in which nothing runs, that is "
                    f"{seconds(wait)} + {arithmetic} = {both_ways(finish)}."
                )
    return _as_it_ran(run, finish)


def _reckonings(run: Figures) -> Iterator[Reckoning]:
    """Ways to work out the finish by hand, the plainest first."""
    result, each = run.result, job_time(run)
    threads = result.scenario.consumers.concurrency
    consumer, unit = run.figure("busiest_consumer"), run.figure("busiest_unit")
    pooled = result.unit_kind != "partition" or result.scenario.broker.type == "kafka_share"
    if each and result.jobs % max(result.parallelism, 1) == 0:
        yield _in_rounds("The work splits evenly", result.jobs, result.parallelism, each)
    if result.unit_kind == "group" or (not pooled and threads == 1):
        reason = f"The busiest {result.unit_kind}'s jobs run one after another, and set the finish"
        yield unit["work"], reason, _product(unit["jobs"], unit["work"])
    if each and pooled:
        yield _in_rounds("The jobs run in rounds", result.jobs, result.parallelism, each)
    busiest = (
        f"The busiest consumer, number {consumer['number']},{_holding(consumer)} sets the finish"
    )
    if threads == 1:
        yield consumer["work"], busiest, _product(consumer["jobs"], consumer["work"])
    elif each:
        yield _in_rounds(busiest, consumer["jobs"], threads, each)
    if result.parallelism:
        work = run.figure("total_work")
        arithmetic = f"{seconds(work)} ÷ {thousands(result.parallelism)}"
        yield divide(work, result.parallelism), "The work splits evenly", arithmetic


def _holding(consumer: dict[str, Any]) -> str:
    partitions = consumer["partitions"] or ()
    if len(partitions) > 8:
        return f" reads {len(partitions)} partitions and"
    noun = "partition" if len(partitions) == 1 else "partitions"
    return f" reads {noun} {listing(partitions)} and" if partitions else ""


def _product(jobs: int, work: Number) -> str:
    each = divide(work, max(jobs, 1))
    if to_places(each, 6) == each:
        return f"{plural(jobs, 'job')} × {seconds(each)}"
    return f"the sum of its {plural(jobs, 'job time')}"


def _in_rounds(reason: str, jobs: int, at_once: int, each: Number) -> Reckoning:
    rounds = -(-jobs // max(at_once, 1))
    if rounds * at_once == jobs:
        arithmetic = f"{plural(jobs, 'job')} ÷ {thousands(at_once)} at once × {seconds(each)}"
        return rounds * each, reason, arithmetic
    reason += f". At {thousands(at_once)} at once, {plural(jobs, 'job')} leave the last round short"
    return rounds * each, reason, f"{plural(rounds, 'round')} × {seconds(each)}"


def _as_it_ran(run: Figures, finish: Number) -> str:
    """An account that holds for any run, however irregular."""
    if run.result.bottleneck == "ordering_units" and run.result.unit_kind == "group":
        work = run.figure("busiest_unit")["work"]
        if 0 < finish - work < work:
            return (
                f"The busiest group cannot take less than its {seconds(work)}, and waiting for a "
                f"turn among the others adds {seconds(finish - work)}: {seconds(work)} + "
                f"{seconds(finish - work)} = {both_ways(finish)}."
            )
    last = max(run.result.consumers, key=lambda consumer: consumer.finish_time or 0)
    work = to_places(divide(last.work, run.result.scenario.consumers.concurrency), 9)
    thread = "" if run.result.scenario.consumers.concurrency == 1 else ", on its average thread,"
    return (
        f"Consumer {last.number} finishes last. It starts {plural(last.jobs, 'job')} and{thread} "
        f"is busy for {seconds(work)} and idle for {seconds(finish - work)}: {seconds(work)} + "
        f"{seconds(finish - work)} = {both_ways(finish)}."
    )
