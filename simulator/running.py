"""Runs a scenario: each of its groups, and as far as its `until` asks."""

from msgspec.structs import replace

from simulator.engine import Engine
from simulator.errors import DEFAULT_BUDGET, Budget
from simulator.figures.course import Course
from simulator.result import Result
from simulator.scenario import FOREVER, MAX_JOBS, SECOND, Downstream, Entry, Scenario

_CHEAP_PROBES = 7
_CHEAP_STEPS = 20_000


def run(scenario: Scenario, *, budget: int = DEFAULT_BUDGET) -> Result:
    """Raises `OverBudget`, an `InvalidScenario`, past `budget` steps of work."""
    steps = Budget(budget)
    groups = {name: Result(_play(_as_group(scenario, name), steps), {}) for name in scenario.groups}
    return Result(_play(scenario, steps), groups)


def _as_group(scenario: Scenario, name: str) -> Scenario:
    """Another group shares the topic and what producers do to it, and nothing else."""
    return replace(
        scenario,
        consumers=scenario.groups[name],
        events=scenario.events_of("add_partitions", "open_transaction"),
        downstream=Downstream(),
        shedding=None,
        autoscale=None,
        groups={},
    )


def _play(scenario: Scenario, budget: Budget) -> Engine:
    if scenario.until == "caught_up":
        return _until_caught_up(scenario, budget)
    return _until(scenario, FOREVER if scenario.until is None else scenario.until, budget)


def _until(scenario: Scenario, stop: int, budget: Budget) -> Engine:
    engine = Engine(scenario, stop, budget)
    engine.run()
    return engine


def _until_caught_up(scenario: Scenario, budget: Budget) -> Engine:
    """Play ever longer runs, until one catches up or the backlog has stopped shrinking."""
    rate = sum(entry.rate for entry in scenario.workload if entry.jobs is None and entry.rate)
    if not rate:
        return _until(scenario, FOREVER, budget)
    settled = _last_change(scenario)
    threads = scenario.consumers.count * scenario.consumers.concurrency
    ramp = (
        scenario.autoscale.start_up + 20 * scenario.autoscale.interval if scenario.autoscale else 0
    )
    span = max(settled, ramp, int(20 * (threads + 1) * SECOND / rate))
    first, waiting = None, []
    while True:
        engine = _until(scenario, settled + span + 1, budget)
        course, first = Course(engine), first or engine
        if course.caught_up is not None:
            return _until(scenario, course.caught_up + 1, budget)
        waiting.append(course.waiting.at(settled + span))
        span *= 3
        stuck = len(waiting) > 2 and waiting[-3] <= waiting[-2] <= waiting[-1]
        looked_enough = len(waiting) >= _CHEAP_PROBES or budget.spent > _CHEAP_STEPS
        if (stuck and looked_enough) or (settled + span) * rate > MAX_JOBS * SECOND:
            first.log.never_finishes = "Jobs arrive at least as fast as they are worked off."
            return first


def _last_change(scenario: Scenario) -> int:
    """After this, nothing happens but the endless streams."""
    lasting = ("pause", "open_transaction")
    events = [
        event.at + (event.value if event.kind in lasting else event.restart_after or 0)
        for event in scenario.events
    ]
    return max([*events, *map(_entry_end, scenario.workload)])


def _entry_end(entry: Entry) -> int:
    return entry.start + (int(entry.jobs * SECOND / entry.rate) if entry.jobs and entry.rate else 0)
