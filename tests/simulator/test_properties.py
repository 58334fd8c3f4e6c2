"""What must hold in every run, whatever the broker and however its ties fall."""

import random
from collections import Counter
from functools import cache
from statistics import fmean

import pytest

import simulator
from benchmarks.ledger import SECOND, list_jobs
from tests.simulator.random_scenarios import BROKERS, random_scenario

ROUNDING = 1e-9


@cache
def runs_of(broker):
    scenarios = [random_scenario(broker, seed) for seed in range(1000, 1040)]
    scenarios += [{**scenario, "seed": number} for number, scenario in enumerate(scenarios[:20])]
    return [(scenario, list_jobs(scenario), simulate(scenario)) for scenario in scenarios]


def simulate(scenario):
    return simulator.run(simulator.Scenario.parse(scenario))


@pytest.fixture(params=BROKERS)
def runs(request):
    return runs_of(request.param)


def work_by(column, scenario, jobs):
    """Seconds of work at full speed, all tries included, for each value in a column."""
    tries = scenario["broker"].get("max_deliveries", 1)
    work = Counter()
    for unit, time, poison in zip(column, jobs.time, jobs.poison, strict=True):
        work[unit] += time * (tries if poison else 1) / SECOND
    return work


def slots(scenario):
    consumers = scenario["consumers"]
    threads = consumers["count"] * consumers.get("concurrency", 1)
    return min(threads, scenario.get("downstream", {}).get("limit", threads))


def test_each_job_is_completed_or_dead_lettered(runs):
    for scenario, jobs, result in runs:
        assert result.completed == jobs.poison.count(False), scenario
        assert result.dead_lettered == jobs.poison.count(True), scenario


def test_every_try_is_counted_against_one_consumer(runs):
    for scenario, jobs, result in runs:
        retries = jobs.poison.count(True) * (scenario["broker"].get("max_deliveries", 1) - 1)
        assert sum(result.jobs_per_consumer) == len(jobs.time) + retries, scenario
        assert result.idle_consumers == list(result.jobs_per_consumer).count(0), scenario


def test_no_more_jobs_run_at_once_than_there_are_slots(runs):
    for scenario, _, result in runs:
        assert 1 <= result.peak_concurrency <= slots(scenario), scenario


def test_no_run_beats_the_work_bound(runs):
    for scenario, jobs, result in runs:
        work = work_by(jobs.key, scenario, jobs).total()
        assert result.drain_time >= work / result.peak_concurrency - ROUNDING, scenario
        assert result.drain_time > jobs.arrival[-1] / SECOND, scenario


def test_no_run_beats_its_busiest_partition():
    for scenario, jobs, result in runs_of("kafka"):
        busiest = max(work_by(jobs.partition, scenario, jobs).values())
        threads = scenario["consumers"].get("concurrency", 1)
        assert result.drain_time >= busiest / threads - ROUNDING, scenario


def test_guaranteed_order_is_kept_and_costs_the_busiest_key(runs):
    for scenario, jobs, result in runs:
        if result.order_guaranteed:
            busiest = max(work_by(jobs.key, scenario, jobs).values())
            assert result.out_of_order == 0, scenario
            assert result.drain_time >= busiest - ROUNDING, scenario


@pytest.mark.parametrize("broker", ["kafka", "sqs_fifo"])
def test_an_ordered_broker_never_reorders_a_key(broker):
    for scenario, jobs, result in runs_of(broker):
        consumers = scenario["consumers"]
        by_key = consumers.get("concurrency", 1) == 1 or consumers.get("thread_by") == "key"
        placed_whole = len(set(zip(jobs.key, jobs.partition, strict=True))) == len(set(jobs.key))
        if by_key and placed_whole:
            assert result.out_of_order == 0, scenario


def test_a_run_can_be_repeated(runs):
    for scenario, _, result in runs[::6]:
        assert simulate(scenario).figures() == result.figures(), scenario


def test_little_s_law_holds_for_the_lag_that_is_seen(runs):
    """The lag is read at evenly spaced times, and so owes nothing to the latencies."""
    for scenario, _, result in runs[::4]:
        seen = fmean(result.lag_at(result.duration * (n + 0.5) / 100) for n in range(100))
        law = result.throughput * result.mean_latency
        assert result.mean_lag == pytest.approx(law), scenario
        assert seen == pytest.approx(law, rel=0.05, abs=0.2), scenario


def test_with_shedding_each_job_is_completed_dead_lettered_or_shed(runs):
    shed = 0
    for number, (scenario, jobs, _) in enumerate(runs[::3]):
        shedding = {"max_lag": 10} if number % 2 else {"max_age": 3}
        result = simulate({**scenario, "shedding": shedding})
        assert result.completed + result.dead_lettered + result.shed == len(jobs.time), scenario
        assert result.peak_lag <= shedding.get("max_lag", len(jobs.time)), scenario
        shed += result.shed
    assert shed


def test_no_job_is_lost_when_consumers_crash_join_and_leave(runs):
    for number, (scenario, jobs, calm) in enumerate(runs[::2]):
        upset = with_upsets(scenario, calm.drain_time, random.Random(number))
        result = simulate(upset)
        assert result.completed + result.dead_lettered == len(jobs.time), upset
        assert result.completed <= jobs.poison.count(False), upset
        assert sum(result.jobs_per_consumer) >= len(jobs.time) - result.dead_lettered, upset
        assert not (result.order_guaranteed and result.out_of_order), upset


def with_upsets(scenario, seconds, draw):
    consumers = {name: value for name, value in scenario["consumers"].items() if name != "slowdown"}
    crash, scale = sorted(round(draw.uniform(0, seconds), 2) for _ in range(2))
    events = [
        {"at": crash, "crash": draw.randrange(consumers["count"])},
        {"at": scale + 0.01, "scale_to": draw.randint(1, 8)},
    ]
    return {**scenario, "consumers": consumers, "events": scenario.get("events", []) + events}
