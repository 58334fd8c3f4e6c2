"""schemathesis, against a real server that holds a course, a quiz and attempts."""

import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import paper
from benchmarks.deployment import deployed
from tests import stories

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
# Most calls name things that exist, so that they get past the 404.
CONFIG = """
[dictionaries.ids]
values = [1, 1, 1, 2]
[dictionaries.slugs]
values = ["sum", "capital"]
[parameters]
"path.slug" = {dictionary = "slugs", probability = 0.9}
""" + "".join(
    f'"path.{name}" = {{dictionary = "ids", probability = 0.9}}\n'
    for name in ("course_id", "quiz_id", "attempt_id", "position", "regrade_id", "number")
)


@pytest.mark.services
def test_no_call_fails_or_departs_from_the_openapi_document():
    with deployed() as site:
        api = site.api()
        _, quiz = paper.draft(api, [stories.SUM, stories.CAPITAL], pool_size=5)
        paper.publish(api, quiz)
        for learner in "ab":
            api.post(f"/quizzes/{quiz}/attempts", json={"learner": learner})
        api.post("/attempts/2/submit")
        api.post(f"/quizzes/{quiz}/regrade", json={"dry_run": True})
        (site.folder / "schemathesis.toml").write_text(CONFIG)
        command = [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/v1/schema"),
            *("--header", f"Authorization: {api.headers['Authorization']}"),
            *("--checks", ",".join(CHECKS)),
            *("--phases", "coverage,fuzzing", "--max-examples", "15", "--seed", "1"),
            *("--suppress-health-check", "all"),
            # One would revoke its own token, and the others call the URLs that they are given.
            *("--exclude-path-regex", "/tokens|/webhooks|/platforms"),
        ]
        run = subprocess.run(command, cwd=site.folder, capture_output=True, text=True, timeout=1500)
        assert run.returncode == 0, run.stdout[-20_000:]
