"""Pinned to the lessons' values, the starter questions give the lessons' answers."""

import pytest

from assessments.questions import build, grade
from tests.assessments.bank.templates import keys, question

GRADING = {"partitions": 6, "graders": 4, "per_partition": 300, "job_ms": 300}
CAPTIONS = {"workers": 24, "languages": 6, "live_edits": 100, "recordings": 30, "channels": 36}
STREAMERS = {"partitions": 16, "streams": 8, "per_stream": 500, "small": 600, "job_ms": 200}
VIEWERS = {"partitions": 6, "threads": 4, "viewers_each": 100, "events": 8, "job_ms": 500}

LESSONS = [
    ("grading-backlog", GRADING, {"drain": 180}),
    (
        "worker-slots",
        {"workers": 4, "concurrency": 10, "rounds": 60, "job_ms": 200},
        {"at_once": 40, "drain": 12},
    ),
    (
        "exam-key",
        {"partitions": 6, "per_partition": 400, "job_ms": 200},
        {"by_exam": 480, "by_attempt": 80},
    ),
    (
        "thumbnail-backlog",
        {"partitions": 4, "sharers": 4, "rounds": 100, "job_s": 1},
        {"classic": 400, "shared": 100},
    ),
    (
        "chapter-edits",
        {"partitions": 4, "sharers": 4, "videos_each": 10, "rounds": 10},
        {"drain": 100, "early": 1200},
    ),
    (
        "hot-channel",
        {"partitions": 12, "hot_jobs": 300, "per_partition": 70, "job_s": 24},
        {"drain": 8880},
    ),
    ("caption-groups", {**CAPTIONS, "edits": 10, "unit": "track"}, {"group": "track"}),
    ("streamer-key", STREAMERS, {"today": 876, "change": "stream"}),
    ("viewer-threads", VIEWERS, {"change": "threads-by-key", "drain": 100}),
    (
        "seat-map",
        {"hot": 6000, "small_events": 2, "small": 1000, "consumers": 40, "job_ms": 200},
        {"drain": 1200},
    ),
    (
        "search-indexer",
        {"first": 4800, "second": 3200, "quiet": 2000, "threads": 8, "job_ms": 100},
        {"drain": 100},
    ),
    (
        "catch-up",
        {"consumers": 10, "each": 2500, "rate": 20_000, "pause_min": 5},
        {"backlog": 6_000_000, "catch_up": 1200},
    ),
    (
        "catch-up-scaled-out",
        {"consumers": 20, "few": 12, "each": 2500, "needed": 8, "pause_min": 5},
        {"enough": 200, "capped": 600},
    ),
    ("littles-law", {"rate": 20_000, "stay_ms": 50, "factor": 4}, {"in_flight": 1000, "stay": 0.2}),
    ("checkout-lanes", {"customers": 50, "cashiers": 6, "job_min": 1}, {"drain": 540}),
    (
        "round-robin-dispatch",
        {"fast": 1, "share": 50, "fast_ms": 100, "slow_s": 10},
        {"slow_share": 50, "drain": 500},
    ),
    (
        "prefetch-one",
        {"fast_ms": 100, "ratio": 100, "slow_jobs": 1},
        {"fast_share": 100, "drain": 10},
    ),
    (
        "idle-consumers",
        {"partitions": 3, "consumers": 4, "per_partition": 6, "job_ms": 1000},
        {"idle": 1, "drain": 6},
    ),
    (
        "beyond-partitions",
        {"members": 3, "rounds": 2, "job_ms": 600, "first_poll_ms": 600},
        {"drain": 1.8},
    ),
]


@pytest.mark.parametrize(("name", "pins", "answers"), LESSONS, ids=[case[0] for case in LESSONS])
def test_the_lesson_s_values_give_its_answer(name, pins, answers):
    assert keys(build(question(name), 0, pins, strict=True)) == answers


def test_sharing_the_grade_jobs_equally_is_a_named_mistake():
    variant = build(question("grading-backlog"), 0, GRADING)
    (part,) = grade(variant.key, {"drain": "2 min 15 s"}, "en").parts
    assert (part.status, part.mistake) == ("wrong", "even-split")
    assert "600 × 300 ms = **3 min**" in variant.explanation.markdown
