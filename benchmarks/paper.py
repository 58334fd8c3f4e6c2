"""An exam set up over REST from starter questions drawn afresh, and answers to it."""

import random
from typing import Any

import httpx

from assessments import questions
from benchmarks.servers import ROOT, wait_until

TYPED_OR_CHOSEN = {"number", "duration", "choice"}


def starter_sources(count: int, rng: random.Random) -> list[str]:
    paths = sorted((ROOT / "assessments" / "bank").glob("*/*.yaml"))
    sources = [path.read_text() for path in paths if path.name != "quiz.yaml"]
    plain = [
        s for s in sources if {part.type for part in questions.parse(s).parts} <= TYPED_OR_CHOSEN
    ]
    return rng.sample(plain, count)


def created(response: httpx.Response) -> Any:
    return response.raise_for_status().json()["id"]


def draft(api: httpx.Client, sources: list[str], **rules: object) -> tuple[int, int]:
    """The ids of a new course and of its quiz."""
    course = created(api.post("/courses", json={"title": "Benchmark"}))
    items = [
        {"question": created(api.post(f"/courses/{course}/questions", json={"source": source}))}
        for source in sources
    ]
    body = {"title": "Exam", "items": items, **rules}
    return course, created(api.post(f"/courses/{course}/quizzes", json=body))


def publish(api: httpx.Client, quiz: int) -> None:
    api.post(f"/quizzes/{quiz}/publish").raise_for_status()
    wait_until(lambda: api.get(f"/quizzes/{quiz}").json()["state"] != "building", "the pools", 600)
    published = api.get(f"/quizzes/{quiz}").json()
    assert published["state"] == "published", published["cause"]


def guess(item: dict[str, Any], rng: random.Random) -> dict[str, str]:
    """An answer to each part, as a learner might give it."""

    def typed(part: dict[str, Any]) -> str:
        unit = rng.choice(["", " s", " min"]) if part["type"] == "duration" else ""
        return f"{rng.randint(1, 2000)}{unit}"

    return {
        part["id"]: rng.choice(part["options"])["id"] if part["options"] else typed(part)
        for part in item["parts"]
    }
