from tests.simulator.playing import jobs, order_run, play, starts


def test_a_batch_stays_with_its_consumer():
    result = play({"type": "sqs", "max_messages": 10}, 4, jobs(25))
    assert (result.drain_time, result.jobs_per_consumer) == (10, [10, 10, 5, 0])


def test_a_job_that_outlasts_the_visibility_timeout_runs_twice():
    result = play({"type": "sqs", "visibility_timeout": 30}, 2, jobs(1, 45))
    assert starts(result) == [(0, 0, 0), (30, 0, 1)]
    assert (result.completed, result.duplicates, result.drain_time) == (1, 1, 75)


def test_the_timeout_runs_from_the_receive_for_the_whole_batch():
    broker = {"type": "sqs", "max_messages": 10, "visibility_timeout": 7.5}
    assert play(broker, 2, jobs(10)).redelivered == 3


def test_a_job_that_ends_on_the_timeout_is_in_time():
    assert play({"type": "sqs", "visibility_timeout": 30}, 2, jobs(4, 30)).redelivered == 0


def test_a_failed_job_waits_out_the_timeout_and_is_redriven_after_its_last_receive():
    broker = {"type": "sqs", "visibility_timeout": 30, "max_deliveries": 3}
    result = play(broker, 1, jobs(1, poison=True))
    assert [time for time, _, _ in starts(result)] == [0, 30, 60]
    assert (result.dead_lettered, result.drain_time, result.duration) == (1, 61, 90)


def test_with_no_timeout_it_comes_straight_back():
    result = play({"type": "sqs", "max_deliveries": 2}, 1, jobs(1, poison=True), jobs(1))
    assert order_run(result) == [0, 0, 1]


def test_a_crashed_consumers_job_is_hidden_until_the_timeout():
    result = play(
        {"type": "sqs", "visibility_timeout": 30}, 2, jobs(2, 5), events=[{"at": 1, "crash": 0}]
    )
    assert result.drain_time == 35


def test_order_is_never_promised():
    assert not play("sqs", 1, jobs(4, keys=1)).order_guaranteed
