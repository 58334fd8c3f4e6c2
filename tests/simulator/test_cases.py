"""Worked examples, and what real clients and brokers did.

lessons: figures worked out by arithmetic. measured: runs on the system named in `ran_on`.
assignors and partitioner: librdkafka 2.16.0 clients on its mock broker.
"""

import json
from pathlib import Path

import pytest

from simulator import Scenario, partition_of, run
from tests.simulator.playing import jobs, play

PARTITION_COUNTS = [1, 2, 3, 4, 6, 7, 8, 12, 16, 50]


def cases(name):
    lines = (Path(__file__).parent / "cases" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def holds(value, expected):
    if isinstance(expected, dict):
        return expected["min"] <= value <= expected["max"]
    return value == expected


@pytest.mark.parametrize("case", cases("lessons") + cases("measured"), ids=lambda case: case["id"])
def test_a_case_gives_its_figures(case):
    figures = run(Scenario.parse(case["scenario"])).figures()
    wrong = {
        name: figures[name] for name, x in case["expect"].items() if not holds(figures[name], x)
    }
    assert wrong == {}


@pytest.mark.parametrize("case", cases("lessons") + cases("measured"), ids=lambda case: case["id"])
def test_no_seed_changes_the_drain_time_of_a_case(case):
    expected = case["expect"].get("drain_time", {"min": 0, "max": 10_000})
    for seed in range(3):
        assert holds(run(Scenario.parse({**case["scenario"], "seed": seed})).drain_time, expected)


def test_drain_times_are_within_five_percent_of_the_measured():
    for case in cases("measured"):
        drain_time = run(Scenario.parse(case["scenario"])).drain_time
        assert drain_time == pytest.approx(case["measured_drain_time"], rel=0.05), case["id"]


def test_partitions_are_assigned_as_real_groups_assign_them():
    for case in cases("assignors"):
        broker = {"type": "kafka", "partitions": case["partitions"], "assignor": case["assignor"]}
        result = play(broker, case["consumers"], jobs(1))
        assert [consumer.partitions for consumer in result.consumers] == case["assignment"]


@pytest.mark.parametrize("partitioner", ["murmur2", "crc32"])
def test_keys_land_where_real_producers_put_them(partitioner):
    for case in cases("partitioner"):
        placed = [partition_of(case["key"], count, partitioner) for count in PARTITION_COUNTS]
        assert placed == case[partitioner], case["key"]
        broker = {"type": "kafka", "partitions": 50, "partitioner": partitioner}
        assert play(broker, 1, jobs(1, keys=[case["key"]])).busiest_unit.number == placed[-1]
