from tests.simulator.playing import jobs, order_run, play, starts


def test_a_job_has_one_try_by_default():
    result = play("bullmq", 1, jobs(1, poison=True))
    assert (result.dead_lettered, result.drain_time) == (1, 1)


def test_a_failed_job_rejoins_the_back():
    result = play({"type": "bullmq", "max_deliveries": 3}, 1, jobs(1, poison=True), jobs(3))
    assert order_run(result) == [0, 1, 2, 3, 0, 0]


def test_it_stays_ahead_of_jobs_that_arrive_later():
    broker = {"type": "bullmq", "max_deliveries": 2}
    result = play(broker, 1, jobs(1, failures=1), jobs(1), jobs(1, start=1.5))
    assert (order_run(result), result.completed) == ([0, 1, 0, 2], 3)


def test_a_global_concurrency_of_one_keeps_order():
    assert play("bullmq", 3, jobs(6, keys=2), downstream={"limit": 1}).order_guaranteed
    assert not play("bullmq", 3, jobs(6, keys=2), downstream={"limit": 2}).order_guaranteed


def test_exponential_backoff_doubles():
    broker = {"type": "bullmq", "max_deliveries": 4, "retry_delay": 2, "backoff": "exponential"}
    assert [time for time, _, _ in starts(play(broker, 1, jobs(1, poison=True)))] == [0, 3, 8, 17]


def test_a_stalled_job_waits_again_and_a_second_stall_fails_it():
    broker = {"type": "bullmq", "stall_timeout": 30}
    crashes = [{"at": 1, "crash": 0}, {"at": 33, "crash": 1}]
    assert play(broker, 3, jobs(1, 5), events=crashes[:1]).drain_time == 36
    assert play(broker, 3, jobs(1, 5), events=crashes).dead_lettered == 1
