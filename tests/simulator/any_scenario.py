"""Random scenarios that reach every field, with round numbers so that ties are common."""

from random import Random

BROKERS = ["kafka", "kafka_share", "sqs", "sqs_fifo", "rabbitmq", "bullmq"]
TIMES = [0.1, 0.2, 0.25, 0.5, 1]


def plain_scenario(seed):
    """No job fails and no time-out fires, so the engine may leap."""
    rng = Random(seed)
    kind = BROKERS[seed % len(BROKERS)]
    count = rng.randint(1, 5)
    broker = _broker(rng, kind)
    scenario = {"broker": broker, "consumers": {"count": count}, "events": []}
    if rng.random() < 0.35:
        scenario["consumers"]["concurrency"] = rng.randint(2, 4)
        scenario["consumers"]["thread_by"] = rng.choice(["any", "key"])
    if rng.random() < 0.25:
        scenario["consumers"]["slowdown"] = [rng.choice([1, 1, 1.5, 3]) for _ in range(count)]
    if rng.random() < 0.15:
        scenario["downstream"] = {"limit": rng.randint(1, 8)}
    if rng.random() < 0.3:
        scenario["seed"] = rng.randrange(1000)
    nested = rng.random() < 0.2
    if nested:
        levels = ["shop", "order", "job"]
        scenario |= {"entities": levels[:2], "key": rng.choice(levels)}
        scenario["keep_order"] = rng.choice([None, *levels])
    time = rng.choice([None, *TIMES])
    scenario["workload"] = [
        _entry(rng, broker, nested, time) for _ in range(rng.choice([1, 1, 2, 3]))
    ]
    for _ in range(rng.choice([0, 0, 1, 2])):
        scenario["events"].append({"at": rng.choice([0, 1, 7.3, 20]), "pause": rng.randint(1, 9)})
    if rng.random() < 0.3:
        _disturb(rng, scenario)
    if rng.random() < 0.2:
        scenario["until"] = rng.choice([3, 10.05, 40])
    return scenario


def crowded_scenario(seed):
    """Threads that vie for the downstream, or that share batches."""
    scenario, rng = plain_scenario(seed), Random(f"crowd {seed}")
    scenario["consumers"] |= {"concurrency": rng.choice([1, 1, 2, 3]), "thread_by": "any"}
    scenario["downstream"] = {"limit": rng.choice([1, 2, 3, None])}
    if rng.random() < 0.4:
        scenario["workload"] = [{"jobs": 200, "job_time": 0.5, "rate": rng.choice([None, 3, 5])}]
        scenario["workload"][0] |= rng.choice([{}, {"keys": 16, "order": "interleaved"}])
        scenario["key"] = scenario["keep_order"] = None
    return scenario


def briefly_failing_scenario(seed):
    """A few jobs fail, so the engine may leap before and after them."""
    scenario, rng = plain_scenario(seed), Random(f"brief {seed}")
    scenario["broker"] |= {"max_deliveries": rng.randint(1, 3), "retry_delay": rng.choice([0, 0.7])}
    entry = {"jobs": rng.randint(1, 4), "job_time": 0.5, "start": rng.choice([0, 0, 2, 9])}
    scenario["workload"].insert(0, entry | rng.choice([{"poison": True}, {"failures": 2}]))
    return scenario


def retrying_scenario(seed):
    """Failures anywhere in the line and nothing else amiss, so the retries can be planned."""
    scenario, rng = _undisturbed(seed), Random(f"retry {seed}")
    scenario["broker"]["max_deliveries"] = rng.randint(1, 4)
    if delay := rng.choice([0, 0, 0.5, 0.7, 9]):
        scenario["broker"] |= {
            "retry_delay": delay,
            "backoff": rng.choice(["fixed", "exponential"]),
        }
    workload = scenario["workload"]
    for entry in workload:
        entry["failures"] = rng.choice([0, 0, 0, 1, 3])
    poison = {"jobs": rng.randint(1, 6), "job_time": rng.choice(TIMES), "poison": True}
    poison |= {"start": rng.choice([0, 0, 2, 9]), "rate": rng.choice([None, 1, 5])}
    workload.insert(rng.randint(0, len(workload)), poison)
    return scenario


def overlapping_scenario(seed):
    """A share group whose members each have partitions in common with different others."""
    scenario = _undisturbed(seed * len(BROKERS) + BROKERS.index("kafka_share"))
    consumers = scenario["consumers"]
    consumers["count"] = count = scenario["broker"]["partitions"] + 1
    consumers["slowdown"] = (consumers.get("slowdown", [1]) * count)[:count]
    return scenario


def _undisturbed(seed):
    scenario = plain_scenario(seed)
    pauses = [event for event in scenario["events"] if "pause" in event]
    return scenario | {"events": pauses, "autoscale": None, "until": None}


def troubled_scenario(seed):
    """Failures, time-outs and levers on top."""
    scenario, rng = plain_scenario(seed), Random(f"trouble {seed}")
    broker = scenario["broker"]
    options = {
        "kafka": {"max_poll_interval": 3, "retention": 15, "commit": "each_poll"},
        "kafka_share": {"lock_timeout": rng.choice([0.4, 3]), "on_failure": "reject"},
        "sqs": {"visibility_timeout": rng.choice([0.4, 3])},
        "sqs_fifo": {"visibility_timeout": rng.choice([0.4, 3])},
    }.get(broker["type"], {})
    options |= {"max_deliveries": rng.randint(1, 3), "retry_delay": 0.3}
    broker |= {name: value for name, value in options.items() if rng.random() < 0.45}
    for entry in scenario["workload"]:
        entry |= rng.choice([{}, {}, {"poison": True}, {"failures": 1}])
    if rng.random() < 0.2:
        scenario["shedding"] = rng.choice([{"max_lag": 6}, {"max_age": 2}])
    if rng.random() < 0.1:
        scenario["downstream"] = {"write_time": 0.5, "batch_size": 4}
    if rng.random() < 0.4:
        _disturb(rng, scenario)
    return scenario


def _broker(rng, kind):
    broker = {"type": kind}
    if kind.startswith("kafka"):
        broker["partitions"] = rng.choice([1, 2, 3, 4, 6])
        broker["max_poll_records"] = rng.choice([1, 1, 3, 500])
    if kind == "kafka":
        broker["assignor"] = rng.choice(["range", "round_robin", "sticky"])
    if kind == "kafka_share":
        broker["max_record_locks"] = rng.choice([2000, 2000, 40, 5])
    if kind.startswith("sqs"):
        broker["max_messages"] = rng.choice([1, 1, 1, 2, 10])
    if kind == "rabbitmq":
        broker["prefetch"] = rng.choice([0, 1, 2, 5])
    return broker


def _entry(rng, broker, nested, time):
    jobs = rng.choice([1, 7, 24, 60, 120, 241])
    entry = {"jobs": jobs}
    if nested:
        shops, orders, size = rng.choice(["big", 1, 3]), rng.randint(1, 4), rng.choice([1, 2, 10])
        entry = {"each": {"shop": shops, "order": orders, "job": size}}
        jobs = (3 if shops == 3 else 1) * orders * size
    elif rng.random() < 0.7:
        listed = [f"k{rng.randrange(6)}" for _ in range(jobs)]
        entry["keys"] = rng.choice([1, 2, 3, 6, 12, 50, listed])
    if nested or isinstance(entry.get("keys"), int):
        entry["order"] = rng.choice(["bursts", "bursts", "interleaved", "random"])
    listed = [rng.choice(TIMES) for _ in range(jobs)]
    drawn = {"distribution": "exponential", "mean": 0.3}
    entry["job_time"] = time or rng.choice([*TIMES, listed, drawn])
    if rng.random() < 0.45:
        entry["rate"] = rng.choice([1, 2, 3, 5, 10, 12.5, 50])
        entry["arrivals"] = rng.choice(["even"] * 5 + ["poisson"])
    if rng.random() < 0.25:
        entry["start"] = rng.choice([0.5, 0.64, 3, 30])
    if "partitions" in broker and rng.random() < 0.2:
        listed = [rng.randrange(broker["partitions"]) for _ in range(jobs)]
        entry["partition"] = rng.choice([listed[0], listed])
    return entry


def _disturb(rng, scenario):
    broker, consumer = scenario["broker"], rng.randrange(scenario["consumers"]["count"])
    events = [
        {"scale_to": rng.randint(1, 6)},
        {"leave": consumer},
        {"crash": consumer},
        {"crash": consumer, "restart_after": 2},
    ]
    if "partitions" in broker:
        events.append({"add_partitions": rng.randint(1, 3)})
        broker["session_timeout"] = rng.choice([None, 4])
    if broker["type"] == "kafka":
        events += [{"rewind_to": 0}, {"open_transaction": 3}]
        broker |= {
            "rebalance": rng.choice(["eager", "cooperative"]),
            "rebalance_time": rng.choice([0, 1.5]),
            "commit": rng.choice([None, 2]),
            "isolation": rng.choice(["read_committed", "read_uncommitted"]),
        }
    for event in rng.sample(events, rng.randint(1, 2)):
        scenario["events"].append({"at": rng.choice([0, 1, 2.55, 6, 15]), **event})
    if rng.random() < 0.2:
        scenario["autoscale"] = {"interval": 2, "start_up": rng.choice([0, 3]), "max_consumers": 6}
        scenario["autoscale"] |= {"scale_down_window": 5, "cooldown": 8, "polling_interval": 3}
