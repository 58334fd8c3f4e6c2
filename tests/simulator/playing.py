from simulator import Scenario, run


def play(broker, consumers=1, *entries, **rest):
    """`broker` is a type or a mapping, and `consumers` a count or a mapping."""
    mapping = {
        "broker": {"type": broker} if isinstance(broker, str) else broker,
        "consumers": {"count": consumers} if isinstance(consumers, int) else consumers,
        "workload": list(entries),
        **rest,
    }
    return run(Scenario.parse(mapping))


def jobs(count, seconds=1, **fields):
    return {"jobs": count, "job_time": seconds, **fields}


def starts(result):
    """Each try of a small run as (time, job, consumer), in time order."""
    return sorted(
        (time, job, consumer)
        for job, story in enumerate(result.trace()["jobs"])
        for time, state, consumer in story["states"]
        if state == "running"
    )


def order_run(result):
    return [job for _, job, _ in starts(result)]
