from tests.simulator.playing import jobs, order_run, play


def fifo(**options):
    return {"type": "sqs_fifo", **options}


def test_a_receive_takes_from_one_group_and_fills_up_from_the_next():
    result = play(fifo(max_messages=3), 1, jobs(4, keys=2, order="interleaved"))
    assert order_run(result) == [0, 2, 1, 3]


def test_a_failing_message_blocks_its_group_until_it_is_dead_lettered():
    poison, rest = jobs(1, keys=["a"], poison=True), jobs(3, keys=["a", "a", "b"])
    for size in (1, 3):
        result = play(fifo(max_deliveries=3, max_messages=size), 2, poison, rest)
        assert (result.drain_time, result.out_of_order, result.redelivered) == (5, 0, 2)


def test_an_expired_receipt_is_refused_so_a_long_job_never_ends():
    result = play(fifo(visibility_timeout=30), 2, jobs(1, 45))
    assert result.drain_time is None
    assert "time-out" in result.never_finishes


def test_free_threads_reorder_a_batch():
    result = play(fifo(max_messages=10), {"concurrency": 2}, jobs(10, keys=1))
    assert (result.drain_time, result.out_of_order, result.order_guaranteed) == (5, 5, False)


def test_a_group_behind_120_000_messages_is_not_seen():
    result = play(fifo(), 2, jobs(120_010, keys=1), jobs(1, 500_000))
    assert result.drain_time == 11 + 500_000


def test_the_seed_shows_that_the_next_group_is_unspecified():
    # Run to their ends, ten groups take three rounds; taken in turn, they could take 25 s.
    drains = {play(fifo(), 4, jobs(100, keys=10), seed=seed).drain_time for seed in range(12)}
    assert len(drains) > 1
    assert min(drains) >= 25


def test_order_is_not_promised_where_writes_can_push_a_batch_past_its_timeout():
    broker = fifo(max_messages=2, visibility_timeout=2)
    assert play(broker, 2, jobs(4, keys=1)).order_guaranteed
    assert not play(broker, 2, jobs(4, keys=1), downstream={"write_time": 1}).order_guaranteed


def test_a_job_that_times_out_on_every_slow_thread_ends_on_a_quick_consumer():
    # It starts on one slow thread each second from 0 to 7, for 50 s, and on the quick one at 8.
    consumers = {"count": 2, "concurrency": 8, "slowdown": [100, 1]}
    result = play(fifo(visibility_timeout=1), consumers, jobs(1, 0.5))
    assert (result.max_latency, result.redelivered, result.drain_time) == (8.5, 8, 57)
