"""Seeded random scenarios over the fields that every broker shares. Durations are seconds."""

import random

BROKERS = ["kafka", "kafka_share", "sqs", "sqs_fifo", "rabbitmq", "bullmq"]


def random_scenario(broker, seed):
    """Round times make many jobs end together, and ragged ones none; half the seeds get each."""
    draw = random.Random(f"{broker} {seed}")
    ragged = seed % 2 == 1
    count = draw.randint(1, 6)
    scenario = {"broker": _broker(draw, broker), "consumers": {"count": count}}
    if draw.random() < 0.4:
        scenario["consumers"]["concurrency"] = draw.randint(2, 4)
        if broker == "kafka" and draw.random() < 0.5:
            scenario["consumers"]["thread_by"] = "key"
    if draw.random() < 0.3:
        scenario["consumers"]["slowdown"] = [draw.choice([1, 1, 2, 5]) for _ in range(count)]
    if draw.random() < 0.15:
        scenario["downstream"] = {"limit": draw.randint(1, 5)}
    if draw.random() < 0.25:
        scenario["events"] = [{"at": _time(draw, ragged) * 4, "pause": _time(draw, ragged) * 4}]
    partitions = scenario["broker"].get("partitions")
    scenario["workload"] = [_entry(draw, partitions, ragged) for _ in range(draw.randint(1, 3))]
    if draw.random() < 0.25:
        scenario["broker"]["max_deliveries"] = draw.randint(2, 4)
        draw.choice(scenario["workload"])["poison"] = True
    return scenario


def _broker(draw, broker):
    partitions = draw.randint(1, 8)
    options = {
        "kafka": {
            "partitions": partitions,
            "assignor": draw.choice(["range", "round_robin"]),
            "partitioner": "crc32",
        },
        "kafka_share": {
            "partitions": partitions,
            "max_poll_records": draw.choice([1, 1, 3, 500]),
            "partitioner": "crc32",
        },
        "sqs": {"max_messages": draw.choice([1, 1, 3, 10])},
        "sqs_fifo": {"max_messages": draw.choice([1, 1, 3, 10])},
        "rabbitmq": {"prefetch": draw.choice([0, 1, 2, 5])},
        "bullmq": {},
    }
    return {"type": broker, **options[broker]}


def _time(draw, ragged):
    return draw.randint(10**4, 10**6) / 10**6 if ragged else draw.choice([0.25, 0.5, 1])


def _entry(draw, partitions, ragged):
    jobs = draw.choice([draw.randint(1, 12), draw.randint(13, 60), draw.randint(61, 300)])
    entry = {"jobs": jobs, "job_time": _time(draw, ragged)}
    if draw.random() < 0.25:
        entry["job_time"] = [_time(draw, ragged) for _ in range(jobs)]
    keyed = draw.random()
    if keyed < 0.5:
        entry["keys"] = draw.randint(1, min(jobs, 12))
        entry["order"] = draw.choice(["bursts", "interleaved"])
    elif keyed < 0.65:
        entry["keys"] = [f"key-{draw.randint(1, 8)}" for _ in range(jobs)]
    elif partitions and keyed < 0.75:
        entry["partition"] = [draw.randrange(partitions) for _ in range(jobs)]
    if partitions and keyed < 0.1:
        entry["partition"] = draw.randrange(partitions)
    if draw.random() < 0.4:
        entry["rate"] = draw.choice([1, 2, 4, 5, 8, 20, 50])
    if draw.random() < 0.3:
        entry["start"] = _time(draw, ragged) * 4
    return entry
