from datetime import timedelta

from django.utils import timezone

from assessments.models.jobs import Job, Work
from assessments.services import jobs


def test_a_failed_job_holds_up_no_other_and_is_tried_again_when_its_lease_ends(db):
    start, tried = timezone.now(), []

    def handler(subject, now):
        tried.append(subject)
        assert subject != 1 or now > start

    jobs.owe(Work.POOLS, [1, 2], start)
    jobs.run_due(Work.POOLS, handler, lambda: start)
    assert tried == [1, 2]
    assert jobs.oldest_due(Work.POOLS, start + jobs.LEASE - timedelta(seconds=1)) is None
    assert jobs.oldest_due(Work.POOLS, start + jobs.LEASE) == start

    jobs.run_due(Work.POOLS, handler, lambda: start + jobs.LEASE)
    assert (tried, Job.objects.count()) == ([1, 2, 1], 0)
