"""On PostgreSQL and several processes: racing launches, then a failing platform and worker."""

import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx

from benchmarks import harness
from benchmarks.deployment import deployed
from benchmarks.servers import wait_until
from tests.standin.launching import launch_form
from tests.standin.platform import Platform
from tests.standin.server import HANG_UP, Reply

LEARNERS, RETAKES = 1800, 300


class Unreliable(Platform):
    """It throttles one score in 400, and loses its answer to another."""

    is_down = False
    numbers = count(1)

    def answer(self, request):
        if self.is_down:
            return HANG_UP
        number = next(self.numbers) % 400 if request.path.endswith("/scores") else None
        if number == 0:
            return Reply(429, headers={"Retry-After": "1"})
        reply = super().answer(request)
        return HANG_UP if number == 200 else reply


def race(site, platform, claims, *, browsers, posts):
    """The statuses of launches that are posted at once, `posts` times by each browser."""
    requests = []
    with httpx.Client(base_url=site.url, timeout=60) as client, ThreadPoolExecutor(8) as pool:
        for _ in range(browsers):
            form = launch_form(client, platform, claims)
            requests += [client.build_request("POST", "/lti/launch", data=form)] * posts
        return sorted(response.status_code for response in pool.map(client.send, requests))


def check_races(site, platform, group):
    from assessments.models.quizzes import Quiz

    assert race(site, platform, group.claims("twice"), browsers=1, posts=8) == [302] + [403] * 7
    copied = platform.claims("newcomer", course="next term", quiz=group.reference)
    assert race(site, platform, copied, browsers=8, posts=1) == [302] * 8
    assert Quiz.objects.count() == 2


def main():
    with deployed(SIMGRADE_PRIVATE_PLATFORMS="true") as site, Unreliable() as platform:
        harness.join(site)
        from assessments.models.outbox import Delivery
        from tests.standin.classes import Class

        group = Class(platform, site.url, "exam", LEARNERS)
        check_races(site, platform, group)
        group.sit_with_scores_withheld()
        platform.is_down = True
        group.release()
        time.sleep(5)
        platform.is_down = False
        wait_until(lambda: len(platform.grades) > LEARNERS / 3, "the first scores", seconds=120)
        site.workers[0].kill()
        assert len(platform.grades) < LEARNERS
        for _ in range(2):
            site.start_worker()
        retakers = group.members[:: LEARNERS // RETAKES]
        group.sit(retakers, right=True)

        final = {m.user.external_id: (int(m in retakers), 1) for m in group.members}
        wait_until(
            lambda: all(platform.grade_of(sub, "exam") == grade for sub, grade in final.items()),
            "every final score",
            seconds=180,
        )
        wait_until(lambda: not Delivery.objects.exclude(state="accepted"), "the outbox to settle")
        scores = defaultdict(list)
        for request in platform.received("scores"):
            scores[request.json["userId"]].append(request.json["scoreGiven"])
        assert all(sent == sorted(sent) for sent in scores.values()), "An older score came later."
        print(f"{len(scores)} learners have their final scores.")


if __name__ == "__main__":
    main()
