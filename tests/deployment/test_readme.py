"""The README's curl example, run as it is written against real processes."""

import re
import subprocess
import sys

import pytest

from benchmarks.deployment import deployed
from benchmarks.servers import ROOT


@pytest.mark.parametrize("embedded", [True, pytest.param(False, marks=pytest.mark.services)])
def test_the_curl_example_grades_the_lessons_question(embedded):
    section = (ROOT / "README.md").read_text().partition("## Grade a quiz with curl")[2]
    script, printed = re.findall(r"```\w*\n(.*?)```", section, re.DOTALL)[:2]
    with deployed(embedded=embedded) as site:
        simgrade = f'simgrade() {{ "{sys.executable}" -m assessments "$@"; }}\n'
        run = subprocess.run(
            ["bash", "-euc", simgrade + script.replace("http://127.0.0.1:8000", site.url)],
            env=site.env,
            cwd=site.folder,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert (run.stdout, run.stderr) == (printed, "")
        assert not any("Traceback" in server.log.read_text() for server in site.servers)
    assert printed.splitlines() == [
        "3 min: right, key 180, mistake None",
        "135: wrong, key 180, mistake even-split",
    ]
