"""Plays a scenario on BullMQ and the Redis at 127.0.0.1. Needs Node and npm."""

import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from benchmarks.ledger import Jobs, Try

PACKAGES = ("bullmq@6.9.0", "ioredis@5")
CACHE = Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser() / "simgrade" / "bullmq"


def play(scenario: Mapping[str, Any], jobs: Jobs, timeout: float) -> list[Try]:
    consumers = scenario["consumers"]
    game = {
        "jobs": list(zip(jobs.arrival, jobs.time, jobs.poison, strict=True)),
        "slowdown": consumers.get("slowdown", [1] * consumers["count"]),
        "concurrency": consumers.get("concurrency", 1),
        "attempts": scenario["broker"].get("max_deliveries", 1),
        "timeout": timeout,
    }
    tries = subprocess.check_output(
        ["node", Path(__file__).with_name("bullmq.cjs")],
        input=json.dumps(game).encode(),
        env={**os.environ, "NODE_PATH": str(_node_modules())},
    )
    return [(job, consumer, start, end) for job, consumer, start, end in json.loads(tries)]


def _node_modules() -> Path:
    modules = CACHE / "node_modules"
    if not (modules / "bullmq").exists():
        install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", str(CACHE)]
        subprocess.run([*install, *PACKAGES], check=True)
    return modules
