id: accept-release-reject
title: Accept, release or reject
tags: [share-groups, acknowledgement, retries]
params:
  good: {min: 10, max: 40, step: 5}
  flaky: {min: 2, max: 6}
  malformed: {min: 2, max: 6}
  limit: {min: 4, max: 6}
  jobs: =good + flaky + malformed
scenario:
  broker: {type: kafka_share, max_poll_records: 1, max_deliveries: =limit, on_failure: release}
  consumers: {count: 2}
  workload:
    - {jobs: =flaky, job_time: 1 s, failures: 1, name: timed out}
    - {jobs: =malformed, job_time: 1 s, poison: true, name: malformed}
    - {jobs: =good, job_time: 1 s}
text: |
  A share group with a **delivery limit of {{ limit }}** reads {{ jobs }} payments and acknowledges each explicitly.

  - **{{ good }}** succeed at the first try.
  - **{{ flaky }}** meet a time-out at the bank on the first try, and would succeed at the second.
  - **{{ malformed }}** are malformed, and fail every time.
parts:
  - id: verdicts
    type: match
    prompt: To pay all that can be paid with no wasted delivery, which verdict should each try get?
    pairs:
      - {id: paid, stem: The payment went through, answer: Accept}
      - {id: timed-out, stem: The bank timed out, answer: Release}
      - {id: malformed, stem: The record is malformed, answer: Reject}
    distractors: [Renew]
  - id: deliveries
    type: number
    prompt: The present code **releases** after every failure. How many deliveries does the group make in all?
    answer: =sim.jobs + sim.redelivered
    mistakes:
      - id: limit-counts-retries
        answer: =good + 2 * flaky + (limit + 1) * malformed
        feedback: The limit of {{ limit }} includes the first delivery.
      - id: malformed-rejected
        answer: =good + 2 * flaky + malformed
        feedback: That is the count with the right verdicts. A released record comes back, even a hopeless one.
explanation:
  - >-
    **Accept** ends a record as acknowledged. **Release** makes it available again, which suits a fault that
    may pass. **Reject** archives it at once, which suits one that will not.
  - >-
    **Releasing everything** delivers the malformed records up to the limit: {{ good }} + {{ flaky }} × 2 +
    {{ malformed }} × {{ limit }} = **{{ good + 2 * flaky + limit * malformed }}** deliveries, of which
    {{ (limit - 1) * malformed }} are wasted.
  - >-
    **Rejecting everything** would waste none, but would lose {{ flaky }} good payments.
