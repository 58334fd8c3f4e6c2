import json

import pytest

from tests.simulator.playing import jobs, play


def kinds(trace):
    return [moment["kind"] for moment in trace["moments"]]


def test_a_small_share_group_shows_each_record():
    broker = {"type": "kafka_share", "max_poll_records": 2}
    trace = play(broker, 2, jobs(4, 0.6, start=0.5)).trace()
    assert trace["frames"]["time"] == [0, 0.5, 1.1, 1.7]
    assert trace["frames"]["consumer_running"] == [[0, 0], [1, 1], [1, 1], [0, 0]]
    assert trace["owners"] == [{"at": 0, "units": [[0, 1]]}]
    assert trace["jobs"][2]["states"] == [
        [0.5, "waiting", None],
        [0.5, "running", 1],
        [1.1, "held", 1],
        [1.7, "done", 1],
    ]


def test_idle_consumers_and_the_busiest_unit_are_marked_and_told():
    broker = {"type": "kafka", "partitions": 3}
    trace = play(broker, 4, jobs(300, keys=1, partition=2), jobs(90)).trace()
    assert [unit["busiest"] for unit in trace["units"]] == [False, False, True]
    assert [consumer["idle"] for consumer in trace["consumers"]] == [False, False, False, True]
    assert kinds(trace) == ["arrival", "start", "idle", "first_done", "busiest", "end"]
    assert trace["jobs"] is None


def test_a_sampled_run_has_a_frame_at_each_moment_and_just_before_the_end():
    trace = play({"type": "kafka", "partitions": 3}, 2, jobs(701, 0.4)).trace()
    frames = trace["frames"]
    assert {moment["at"] for moment in trace["moments"]} <= set(frames["time"])
    assert frames["consumer_finished"][frames["time"].index(93.2)] == [233, 233]
    assert frames["oldest_age"][-2:] == [pytest.approx(187.2), 0]


def test_a_crash_shows_in_presence_and_ownership():
    broker = {"type": "kafka", "partitions": 2, "session_timeout": 5}
    trace = play(broker, 2, jobs(400), events=[{"at": 10, "crash": 1}]).trace()
    assert trace["consumers"][1]["present"] == [[0, 10]]
    assert trace["owners"][1] == {"at": 15, "units": [[0], [0]]}
    assert {"crash", "rebalance"} <= set(kinds(trace))


def test_thirty_million_jobs_on_hundreds_of_consumers_fit():
    broker = {"type": "kafka", "partitions": 100}
    stream = jobs(30_000_000, "4 ms", rate=20_000)
    trace = play(broker, 200, stream, events=[{"at": 0, "pause": 300}]).trace()
    frames = trace["frames"]
    assert len(json.dumps(trace)) < 200_000
    assert sum(unit["stands_for"] for unit in trace["units"]) == 100
    assert sum(consumer["jobs"] for consumer in trace["consumers"]) == 30_000_000
    assert frames["unit_lag"][frames["time"].index(300)][0] == pytest.approx(60_000, rel=0.1)


def test_a_sampled_lane_holds_no_more_than_its_own_jobs():
    lags = play("sqs_fifo", 10, jobs(30_000_000)).trace()["frames"]["unit_lag"]
    assert lags[0] == [1] * 31 + [30_000_000 - 31]
    assert lags[1][:31] == [0] * 31


def test_a_run_that_never_finishes_fits_too():
    trace = play("rabbitmq", 40, jobs(200, 1 / 3, poison=True, keys=100, name="x" * 500)).trace()
    assert len(json.dumps(trace)) < 200_000
    assert trace["moments"][-1]["title"] == "It never finishes"
