from decimal import Decimal
from fractions import Fraction

import pytest

from simulator import partition_of
from simulator.series import Series
from tests.simulator.playing import jobs, play

CAPTIONS = [
    {"each": {"channel": "news", "video": 1, "track": 6, "job": 100}, "job_time": 0.5},
    {"each": {"channel": "news", "video": 30, "track": 2, "job": 10}, "job_time": 0.5},
    {"each": {"channel": 36, "video": 5, "track": 2, "job": 10}, "job_time": 0.5},
]


def per_partition(count, *entries, **rest):
    result = play({"type": "kafka", "partitions": count}, 1, *entries, **rest)
    return [unit.jobs for unit in result.units]


@pytest.mark.parametrize(
    ("key", "groups", "drain_time", "in_order"),
    [
        ("channel", 37, 600, True),
        ("video", 211, 300, True),
        ("track", 426, 100, True),
        ("job", 4800, 100, False),
    ],
)
def test_nested_things_can_be_keyed_at_any_level(key, groups, drain_time, in_order):
    levels = {"entities": ["channel", "video", "track"], "key": key, "keep_order": "track"}
    result = play("sqs_fifo", 24, *CAPTIONS, **levels)
    assert (result.unit_count, result.drain_time) == (groups, drain_time)
    assert (result.order_guaranteed, result.out_of_order == 0) == (in_order, in_order)


def test_a_narrower_key_keeps_order_only_where_it_splits_nothing():
    def guaranteed(tracks):
        entry = {"each": {"video": 3, "track": tracks, "job": 4}, "job_time": 1}
        return play("sqs_fifo", 4, entry, key="track", keep_order="video").order_guaranteed

    assert (guaranteed(1), guaranteed(2)) == (True, False)


def test_a_named_key_goes_through_the_partitioner():
    assert per_partition(7, *CAPTIONS[:2], key="channel")[partition_of("news", 7)] == 1200


def test_the_first_keys_take_the_remainder_and_each_entry_deals_from_partition_0():
    assert per_partition(3, jobs(10, keys=4)) == [3 + 2, 3, 2]
    assert per_partition(3, jobs(10, keys=4, order="interleaved")) == [3 + 2, 3, 2]
    assert per_partition(3, jobs(4), jobs(2)) == [3, 2, 1]


def test_skewed_keys_follow_zipfs_law():
    shares = per_partition(3, jobs(11_000, keys=3, skew=1))
    assert shares == pytest.approx([6000, 3000, 2000], rel=0.06)


@pytest.mark.parametrize(
    "spec",
    [
        {"distribution": "exponential", "mean": 2},
        {"distribution": "uniform", "min": 1, "max": 3},
        {"distribution": "lognormal", "mean": 2, "sigma": 0.5},
    ],
)
def test_drawn_job_times_have_their_mean(spec):
    assert play("sqs", 1, jobs(10_000, spec)).mean_job_time == pytest.approx(2, rel=0.04)


def test_an_entrys_seed_fixes_its_draws():
    def work(scenario_seed, **fields):
        entry = jobs(20, {"distribution": "exponential", "mean": 1}, **fields)
        return play("bullmq", 1, entry, seed=scenario_seed).total_work

    assert work(1) == work(1) != work(2)
    assert work(1, seed=7) == work(2, seed=7)


@pytest.mark.parametrize(
    "time", [0.3, Decimal("0.3"), Fraction(3, 10), "300 ms", "0.3", "0.005 MIN", "100ms 0.2s"]
)
def test_a_duration_can_be_written_in_many_ways(time):
    assert play("sqs", 1, jobs(10, time)).drain_time == 3
    assert play("sqs", 1, {"job_time": [time] * 10}).drain_time == 3


def test_arrivals_do_not_drift():
    assert play("sqs", 1, jobs(3001, 0.1, rate=3, start=2)).drain_time == 1002.1
    assert play("sqs", 1, jobs(11, 0.1, rate=10 / 3)).drain_time == 3.1


def test_a_series_agrees_with_the_list_that_it_stands_for():
    listed = [
        head + 10 * turn + inner for turn in range(9) for head in (1, 5) for inner in range(3)
    ]
    series = Series([1, 5], 54, step=10, width=3, inner=1).part(4, 50)
    assert list(series) == listed[4:50]
    assert [series.rank(v) for v in range(99)] == [
        sum(x < v for x in listed[4:50]) for v in range(99)
    ]
