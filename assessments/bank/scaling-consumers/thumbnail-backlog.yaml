id: thumbnail-backlog
title: Classic group or share group, when order does not matter
tags: [kafka, share-groups, drain-time]
params:
  partitions: {min: 2, max: 6}
  sharers: {min: 2, max: 5}
  rounds: {min: 20, max: 100, step: 20}
  job_s: {choice: [0.5, 1, 2, 3]}
  workers: =partitions * sharers
  jobs: =workers * rounds
scenario:
  broker: {type: kafka, partitions: =partitions, max_poll_records: 1}
  consumers: {count: =workers}
  workload:
    - {jobs: =jobs, job_time: =job_s}
runs:
  shared: {set: {broker.type: kafka_share}}
text: |
  **{{ thousands(jobs) }} thumbnail jobs** sit evenly on the **{{ partitions }} partitions** of a Kafka topic.
  They may run in any order. There are **{{ workers }} workers**; each fetches one job at a time
  and takes **{{ job_s }} s** over it.
parts:
  - id: classic
    type: duration
    prompt: How long does the backlog take if the workers form a **classic consumer group**?
    answer: =sim.drain_time
    tolerance: 1%
    mistakes:
      - id: every-worker-busy
        answer: =rounds * job_s
        feedback: A classic group keeps at most one worker busy for each partition.
  - id: shared
    type: duration
    prompt: And if they form a **share group**, spread evenly over the partitions?
    answer: =runs.shared.drain_time
    tolerance: 1%
    mistakes:
      - id: still-capped
        answer: =jobs / partitions * job_s
        feedback: Members of a share group can read the same partition, so none of them is idle.
explanation:
  - >-
    **A classic group is capped by the partitions.** {{ partitions }} workers are busy and
    {{ workers - partitions }} idle, as the picture shows: {{ thousands(jobs) }} ÷ {{ partitions }} ×
    {{ job_s }} s = **{{ duration(jobs / partitions * job_s) }}**.
  - >-
    **A share group is not.** {{ sharers }} members read each partition, so all {{ workers }} work:
    {{ thousands(jobs) }} ÷ {{ workers }} × {{ job_s }} s = **{{ duration(rounds * job_s) }}**.
  - >-
    **The price is order**, which thumbnails do not need.
