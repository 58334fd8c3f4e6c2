id: partitions-added-late
title: Adding partitions under a backlog
tags: [kafka, partitions, drain-time]
params:
  partitions: {min: 2, max: 6}
  factor: {choice: [2, 3, 4]}
  per_partition: {choice: [60, 120, 180, 240, 360]}
  job_ms: {choice: [200, 250, 400, 500]}
  grown: =partitions * factor
  jobs: =partitions * per_partition
scenario:
  broker: {type: kafka, partitions: =partitions}
  consumers: {count: =grown}
  workload:
    - {jobs: =jobs, job_time: =job_ms / 1000}
  events:
    - {at: 1 s, add_partitions: =grown - partitions}
runs:
  next_time: {set: {broker.partitions: =grown, events: null}}
text: |
  An import has put **{{ thousands(jobs) }} records** on a topic with **{{ partitions }} partitions**,
  {{ per_partition }} on each. A classic group of **{{ grown }} consumers** starts on them, each handling one
  record at a time in **{{ job_ms }} ms**.

  One second in, an engineer sees idle consumers and grows the topic to **{{ grown }} partitions**. The
  rebalance takes no time and repeats no work, and no more records arrive today.
parts:
  - id: today
    type: duration
    prompt: Counted from the group's start, when is today's import done?
    answer: =sim.drain_time
    tolerance: 1%
    hints:
      - What is in the new partitions?
    mistakes:
      - id: backlog-moves
        answer: =per_partition * job_ms / 1000 / factor
        tolerance: 1
        feedback: Kafka never moves a record. The new partitions are empty until something is sent to them.
  - id: tomorrow
    type: duration
    prompt: Tomorrow as many records arrive, spread evenly by their keys. How long do they take?
    answer: =runs.next_time.drain_time
    tolerance: 1%
explanation:
  - >-
    **Today nothing changes.** The backlog stays on the first {{ partitions }} partitions:
    {{ per_partition }} × {{ job_ms }} ms = **{{ duration(per_partition * job_ms / 1000) }}**.
  - >-
    **New records use all {{ grown }}.** Tomorrow each holds {{ thousands(jobs) }} ÷ {{ grown }} =
    {{ per_partition / factor }}, and {{ per_partition / factor }} × {{ job_ms }} ms =
    **{{ duration(per_partition * job_ms / 1000 / factor) }}**. Partitions have to be there before the peak.
