from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from assessments.rules.review import Standing, visibility

NOW = datetime(2027, 3, 1, tzinfo=UTC)
PAST, FUTURE = NOW - timedelta(seconds=1), NOW + timedelta(seconds=1)
DEFAULTS = {"show_score": "submission", "show_keys": "finish"}


@pytest.mark.parametrize(
    ("rules", "standing", "shown"),
    [
        ({}, {}, "score keys questions"),
        ({}, {"attempts_left": 1}, "score questions"),
        ({}, {"attempts_left": None}, "score questions"),
        ({}, {"is_sitting": True}, "score questions"),
        ({}, {"last_close": FUTURE}, "score questions"),
        ({}, {"last_close": PAST, "attempts_left": 2}, "score keys questions"),
        ({"released_at": PAST}, {"last_close": FUTURE}, "score keys questions"),
        ({"released_at": FUTURE}, {"last_close": FUTURE}, "score questions"),
        ({"review_ends_at": PAST}, {}, "score"),
        ({"show_keys": "submission"}, {"attempts_left": 1}, "score keys questions"),
        ({"show_keys": "submission"}, {"is_sitting": True}, "score questions"),
        ({"show_keys": "release"}, {"last_close": PAST}, "score questions"),
        ({"show_score": "release"}, {}, "questions"),
        ({"show_score": "finish"}, {"last_close": FUTURE}, "questions"),
        ({"show_score": "release", "released_at": PAST}, {}, "score keys questions"),
    ],
)
def test_what_a_learner_may_see(rules, standing, shown):
    rules = SimpleNamespace(**DEFAULTS | {"released_at": None, "review_ends_at": None} | rules)
    standing = Standing(**{"is_sitting": False, "attempts_left": 0, "last_close": None} | standing)
    seen = visibility(rules, standing, NOW)
    assert [name for name in ("score", "keys", "questions") if getattr(seen, name)] == shown.split()
