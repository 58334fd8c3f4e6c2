id: one-consumer-down
title: A group that has lost a consumer
tags: [kafka, rebalance, drain-time]
params:
  consumers: {min: 3, max: 6}
  each: {min: 2, max: 4}
  per_partition: {min: 100, max: 500, step: 100}
  job_ms: {choice: [100, 200, 300, 500]}
  partitions: =consumers * each
  most: =ceil(partitions / (consumers - 1))
scenario:
  broker: {type: kafka, partitions: =partitions}
  consumers: {count: =consumers - 1}
  workload:
    - {jobs: =partitions * per_partition, job_time: =job_ms / 1000}
text: |
  A classic Kafka group of **{{ consumers }} consumers** reads **{{ partitions }} partitions**, {{ each }} each.
  During a quiet spell **one consumer crashes**, and the group rebalances as evenly as it can.

  Before the consumer is replaced, **{{ per_partition }} ride receipts** arrive on every partition at once.
  A consumer sends one receipt at a time, in **{{ job_ms }} ms**.
parts:
  - id: most
    type: number
    prompt: How many partitions does the busiest consumer own now?
    answer: =max(sim.jobs_per_consumer) / per_partition
    mistakes:
      - id: nothing-moves
        answer: =each
        feedback: The crashed consumer's partitions do not wait for it. They go to the others.
  - id: drain
    type: duration
    prompt: How long do the receipts take?
    answer: =sim.drain_time
    follow: =answers.most * per_partition * job_ms / 1000
    tolerance: 1%
explanation:
  - >-
    **Every partition needs an owner.** The {{ partitions }} partitions go to the {{ consumers - 1 }}
    consumers that are left as
    {{ listing([partitions // (consumers - 1) + (n < partitions % (consumers - 1)) for n in range(consumers - 1)]) }},
    so the busiest owns **{{ most }}**.
  - >-
    **Time the busiest.** {{ most }} × {{ per_partition }} × {{ job_ms }} ms =
    **{{ duration(most * per_partition * job_ms / 1000) }}**, against
    {{ duration(each * per_partition * job_ms / 1000) }} for the full group. No receipt is lost or sent
    twice.
