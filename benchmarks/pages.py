"""What an exam costs through the pages, by the question, and how much its page weighs."""

import json
import random
import re
from typing import Any

import httpx

from benchmarks import harness, paper

SIZES = {1: 60, 10: 20, 100: 4}  # Questions in the exam, and how many learners sit it.


def sources(count: int, rng: random.Random) -> list[str]:
    drawn = paper.starter_sources(min(count, 10), rng)
    return [
        re.sub(r"^id: .*", f"id: question-{n}", drawn[n % len(drawn)], count=1, flags=re.MULTILINE)
        for n in range(count)
    ]


def guess(page: str, name: str, rng: random.Random) -> str:
    options = re.findall(rf'type="radio" name="{name}" value="(\w+)"', page)
    return rng.choice(options) if options else str(rng.randint(1, 2000))


def post(browser: httpx.Client, url: str) -> str:
    """Sends a page's one form, and gives the address that it leads to."""
    response = browser.post(url, headers={"X-CSRFToken": browser.cookies["csrftoken"]})
    assert response.is_redirect, response.status_code
    return response.headers["Location"]


def sit(browser: httpx.Client, quiz: int, rng: random.Random) -> httpx.Response:
    """From pressing Start to the review, with a save for each question. Gives the exam's page."""
    attempt = post(browser, f"/quizzes/{quiz}")
    page = browser.get(attempt).raise_for_status()
    setup = json.loads(re.findall(r'id="exam-setup"[^>]*>(.*?)<', page.text)[0])
    for item in setup["items"]:
        fields = {name: [guess(page.text, name, rng)] for name in item["readings"]}
        browser.put(
            f"{attempt}/items/{item['position']}",
            json={"revision": 0, "fields": fields},
            headers={"X-Exam-Ticket": setup["ticket"]},
        ).raise_for_status()
    browser.get(f"{attempt}/submit").raise_for_status()
    post(browser, f"{attempt}/submit")
    assert "Receipt number" in browser.get(attempt).raise_for_status().text
    return page


def downloaded_kb(browser: httpx.Client, page: httpx.Response) -> float:
    """The page with every stylesheet, picture and module that it loads."""
    total = page.num_bytes_downloaded
    urls = list(set(re.findall(r'"(/static/[^"]+)"', page.text)))
    for url in urls:
        asset = browser.get(url).raise_for_status()
        total += asset.num_bytes_downloaded
        paths = re.findall(r'from "(\..+)"', asset.text)
        urls += {str(httpx.URL(url).join(path)) for path in paths} - set(urls)
    return total / 1000


def measure(bench: harness.Bench, size: int, learners: int) -> list[Any]:
    from assessments.models.courses import Course
    from tests import stories

    rng = random.Random()
    api = bench.deployment.api()
    course_id, quiz = paper.draft(api, sources(size, rng), pool_size=2 * learners)
    paper.publish(api, quiz)
    course = Course.objects.get(pk=course_id)
    # The first half warm the server up.
    browsers = [bench.browser(stories.join(course).user) for _ in range(2 * learners)]
    for browser in browsers:
        browser.get(f"/quizzes/{quiz}").raise_for_status()

    pages = [sit(browsers.pop(), quiz, rng) for _ in range(learners)]
    weight = downloaded_kb(browsers[0], max(pages, key=lambda page: len(page.text)))
    cost = bench.measure(lambda: sit(browsers.pop(0), quiz, rng), times=learners, units=size)
    return [size, cost.cpu_ms, cost.floors, 10, weight, 100]


def main() -> None:
    with harness.bench() as bench:
        rows = [measure(bench, size, learners) for size, learners in SIZES.items()]
    header = ["questions", "CPU-ms a question", "floor requests", "target", "page, KB", "target"]
    harness.table(header, rows)
    print("A question's cost includes its share of the start, the overview and the review.")


if __name__ == "__main__":
    main()
