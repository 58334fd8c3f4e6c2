"""The first five minutes: follow the printed links, answer, and read the explanation.

With SIMGRADE_COMMAND set, it is that installed command that is tried.
"""

import os
import re

import pytest

from benchmarks.servers import ROOT, SIMGRADE, Server, free_port, wait_until

pytestmark = pytest.mark.browser


@pytest.fixture
def links(tmp_path):
    env = {"SIMGRADE_HOME": str(tmp_path / "home")}
    if installed := os.environ.get("SIMGRADE_COMMAND"):
        command = [installed]
    else:
        command, env["PYTHONPATH"] = SIMGRADE, str(ROOT)
    demo = Server([*command, "demo", "--port", free_port()], log=tmp_path / "demo.log", env=env)
    demo.start()
    try:
        wait_until(lambda: "Instructor:" in demo.log.read_text(), "the links", 120)
        yield dict(re.findall(r"(\w+): +(http\S+)", demo.log.read_text()))
    finally:
        demo.kill()


def test_a_learner_takes_the_opening_question_and_an_instructor_sees_a_class(browser, links):
    page, responses = browser.new_page(), []
    page.on("response", lambda response: responses.append(response))
    page.goto(links["Learner"])
    page.get_by_role("button", name="Start the quiz").click()

    text = page.locator("#question-1").inner_text()
    jobs, partitions, graders, job_ms = (
        int(re.search(pattern, text)[1].replace(",", ""))
        for pattern in (r"([\d,]+) grade jobs", r"(\d+) partitions", r"(\d+) grader", r"(\d+) ms")
    )
    most_partitions = -(-partitions // graders)
    page.get_by_role("textbox").fill(f"{most_partitions * jobs // partitions * job_ms} ms")
    page.get_by_role("button", name="Review and submit").click()
    page.get_by_role("button", name="Submit the attempt").click()
    page.get_by_text("Explanation").first.wait_for()
    review = page.locator("main").inner_text()
    assert "Right" in review
    assert f"{most_partitions * jobs // partitions:,}" in review

    page.goto(links["Instructor"])
    page.get_by_role("link", name="Gradebook").click()
    page.get_by_text("Simulated learner 01").wait_for()
    # A save sent again while the first is on its way gets 412, which the page expects.
    assert [each.url for each in responses if each.status >= 400 and each.status != 412] == []
