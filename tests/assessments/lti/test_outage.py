import subprocess
import sys

import pytest

from benchmarks.servers import ROOT


@pytest.mark.services
def test_every_final_score_arrives_through_an_outage_throttling_and_a_killed_worker():
    # A process of its own, because it sets Django up on the deployment's database.
    command = [sys.executable, "-m", "tests.assessments.lti.outage"]
    printed = subprocess.check_output(command, cwd=ROOT, text=True, timeout=900)
    assert "1800 learners have their final scores." in printed
