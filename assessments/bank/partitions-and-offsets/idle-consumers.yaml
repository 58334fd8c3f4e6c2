id: idle-consumers
title: More consumers than partitions
tags: [kafka, partitions, drain-time]
params:
  partitions: {min: 3, max: 8}
  consumers: {min: =partitions + 1, max: =partitions + 5}
  per_partition: {choice: [60, 90, 120, 150, 240]}
  job_ms: {choice: [200, 300, 500]}
  jobs: =partitions * per_partition
scenario:
  broker: {type: kafka, partitions: =partitions}
  consumers: {count: =consumers}
  workload:
    - {jobs: =jobs, job_time: =job_ms / 1000}
text: |
  The topic `orders` has **{{ partitions }} partitions** with **{{ per_partition }} unread records** on each. The
  classic consumer group `payments` starts with **{{ consumers }} consumers**. Each handles one record at a
  time, in **{{ job_ms }} ms**.
parts:
  - id: idle
    type: number
    prompt: How many of the consumers get no record at all?
    answer: =sim.idle_consumers
    mistakes:
      - id: partitions-are-shared
        answer: 0
        feedback: Inside a classic group, two consumers never read the same partition.
  - id: drain
    type: duration
    prompt: When has the group handled every record?
    answer: =sim.drain_time
    follow: =jobs * job_ms / 1000 / (consumers - answers.idle)
    tolerance: 1%
explanation:
  - >-
    **A partition has one reader in the group.** {{ partitions }} consumers get one each, which leaves
    {{ consumers }} − {{ partitions }} = **{{ consumers - partitions }}** with nothing. A spare is only of use
    when another consumer fails.
  - >-
    **The partitions run side by side.** {{ per_partition }} × {{ job_ms }} ms =
    **{{ duration(per_partition * job_ms / 1000) }}**.
