"""Exam day: a class starts within 30 s, each saves every 10 s, and all run out of time together."""

import http.client
import json
import random
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any

import httpx
import psutil

from benchmarks import harness, paper
from benchmarks.deployment import Deployment, deployed
from benchmarks.servers import wait_until

START_SECONDS, SAVE_SECONDS, EXAM_SECONDS = 30, 10, 70
CONNECTIONS = 48


class ExamHall:
    """Sends each request at its time, and counts its latency from then, queueing included."""

    def __init__(self, site: Deployment, api: httpx.Client, quiz: int) -> None:
        self.port, self.quiz = site.web.port, quiz
        self.headers = {
            "Authorization": api.headers["Authorization"],
            "Content-Type": "application/json",
        }
        self.local = threading.local()
        self.rng = random.Random()
        self.attempts: dict[int, Any] = {}
        self.save_seconds: list[float] = []

    def sit(self, learners: int, opening: float) -> int:
        """The number of requests that failed."""
        requests = []
        for learner in range(learners):
            start = self.rng.uniform(0, START_SECONDS)
            requests.append((start, self.start, learner))
            saves = range(SAVE_SECONDS, int(EXAM_SECONDS - start), SAVE_SECONDS)
            requests += [(start + later, self.save, learner) for later in saves]
        with ThreadPoolExecutor(CONNECTIONS) as pool:
            sent = []
            for offset, request, learner in sorted(requests, key=lambda each: each[0]):
                time.sleep(max(opening + offset - time.time(), 0))
                sent.append(pool.submit(request, learner, opening + offset))
        return sum(future.exception() is not None for future in sent)

    def start(self, learner: int, due: float) -> None:
        body = {"learner": f"learner-{learner}"}
        self.attempts[learner] = self.call("POST", f"/quizzes/{self.quiz}/attempts", body)

    def save(self, learner: int, due: float) -> None:
        attempt = self.attempts[learner]
        item = self.rng.choice(attempt["items"])
        body = {"answers": paper.guess(item, self.rng)}
        self.call("PUT", f"/attempts/{attempt['id']}/items/{item['position']}", body)
        self.save_seconds.append(time.time() - due)

    def call(self, method: str, path: str, body: object) -> Any:
        # Not httpx: this client shares the cores with what it measures, and must be light.
        if not hasattr(self.local, "connection"):
            self.local.connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        self.local.connection.request(method, f"/api/v1{path}", json.dumps(body), self.headers)
        response = self.local.connection.getresponse()
        document = json.load(response)
        assert response.status < 300, document
        return document


def exam_day(learners: int, *, embedded: bool) -> list[object]:
    with deployed(embedded=embedded, SIMGRADE_METRICS_TOKEN="load") as site:
        api = site.api()
        _, quiz = paper.draft(api, paper.starter_sources(10, random.Random()), grace=0)
        paper.publish(api, quiz)
        opening = time.time() + 1
        close = datetime.fromtimestamp(opening + EXAM_SECONDS, UTC)
        api.patch(f"/quizzes/{quiz}", json={"closes_at": close.isoformat()}).raise_for_status()

        hall = ExamHall(site, api, quiz)
        errors = hall.sit(learners, opening)

        def all_graded() -> bool:
            metrics = api.get(f"{site.url}/metrics", headers={"Authorization": "Bearer load"})
            return "simgrade_open_attempts 0.0" in metrics.text

        wait_until(all_graded, "the grades", 120)
        graded_after = time.time() - close.timestamp()
        web = psutil.Process(site.web.process.pid)
        megabytes = max(p.memory_info().rss for p in [web, *web.children()]) / 1e6

    percentiles = statistics.quantiles(hall.save_seconds, n=100)
    name = "embedded" if embedded else "PostgreSQL and Redis"
    latencies = [1000 * percentiles[49], 1000 * percentiles[98]]
    return [name, learners, errors, *latencies, graded_after, round(megabytes)]


def main() -> None:
    header = ["set-up", "learners", "errors", "median save, ms", "99% of saves, ms"]
    harness.table(
        [*header, "all graded after, s", "web process, MB"],
        [
            exam_day(1800, embedded=False),
            exam_day(300, embedded=True),
            ["target", "", 0, "", 100, 5, 120],
        ],
    )


if __name__ == "__main__":
    main()
