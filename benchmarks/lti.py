"""What a launch costs, and what it takes to deliver a class's scores."""

import httpx

from benchmarks import harness
from benchmarks.servers import wait_until
from tests.standin.launching import launch
from tests.standin.platform import Platform

LAUNCHES = 180
CLASSES = (180, 1800)


def main() -> None:
    with harness.bench(SIMGRADE_PRIVATE_PLATFORMS="true") as bench, Platform() as platform:
        from tests.standin.classes import Class

        launches, deliveries = [], []
        for size in CLASSES:
            group = Class(platform, bench.deployment.url, f"class-{size}", size)
            launches += _launches(bench, platform, group)
            deliveries.append(_delivery(bench, platform, group))
    harness.table(["login and launch", "class", "floor requests", "target"], launches)
    header = ["scores", "tokens", "connections", "floor requests each", "seconds", "target"]
    harness.table(header, deliveries)


def _launches(bench, platform, group):
    with httpx.Client(base_url=bench.deployment.url) as browser:

        def launch_everyone() -> None:
            for number in range(LAUNCHES):
                browser.cookies.clear()
                assert launch(browser, platform, group.claims(f"visitor-{number}")).is_redirect

        return [
            [kind, group.size, bench.measure(launch_everyone, units=LAUNCHES).floors, 10]
            for kind in ("a newcomer", "a known learner")
        ]


def _delivery(bench, platform, group):
    group.sit_with_scores_withheld()
    tokens, connections = len(platform.tokens), platform.connections
    expected = len(platform.accepted) + group.size

    def release() -> None:
        group.release()
        wait_until(lambda: len(platform.accepted) == expected, "the scores", seconds=300)

    cost = bench.measure(release, units=group.size)
    used = [len(platform.tokens) - tokens, platform.connections - connections]
    return [group.size, *used, cost.floors, cost.wall_ms * group.size / 1000, "at most 1 of each"]


if __name__ == "__main__":
    main()
