import pytest

from benchmarks import faults


@pytest.mark.services
def test_nothing_is_lost_when_web_workers_redis_and_postgresql_are_killed():
    found = faults.run(learners=60, rounds=1, seed=1)
    assert found == dict.fromkeys(found, 0)
