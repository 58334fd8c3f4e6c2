id: two-groups
title: Two groups on one topic
tags: [kafka, consumer-groups, drain-time]
params:
  partitions: {choice: [6, 12]}
  billing: {choice: [2, 3, 6]}
  audit: {choice: [1, 2, 3]}
  per_partition: {min: 50, max: 300, step: 50}
  job_ms: {choice: [100, 200, 400]}
  jobs: =partitions * per_partition
require:
  - billing > audit
scenario:
  broker: {type: kafka, partitions: =partitions}
  consumers: {count: =billing}
  groups:
    audit: {count: =audit}
  workload:
    - {jobs: =jobs, job_time: =job_ms / 1000}
text: |
  **{{ thousands(jobs) }} new orders** sit evenly on a topic's **{{ partitions }} partitions**. Two classic consumer
  groups start on them together: `billing` with **{{ plural(billing, "consumer") }}** and `audit` with
  **{{ plural(audit, "consumer") }}**. In both, a consumer handles one order at a time, in **{{ job_ms }} ms**.
parts:
  - id: billing
    type: duration
    prompt: When is `billing` done?
    answer: =sim.drain_time
    tolerance: 1%
    mistakes:
      - id: groups-share-the-work
        answer: =jobs * job_ms / 1000 / (billing + audit)
        feedback: Consumers share work only inside a group. Each group reads every order.
  - id: behind
    type: number
    prompt: At that moment, how many orders has `audit` still to finish?
    answer: =jobs * (1 - sim.drain_time / sim.groups.audit.drain_time)
    tolerance: =audit
    mistakes:
      - id: reading-deletes
        answer: 0
        feedback: What `billing` has read is still in the topic, and `audit` has offsets of its own.
explanation:
  - >-
    **Each group reads everything, at its own pace.** `billing` takes {{ thousands(jobs) }} ÷ {{ billing }} ×
    {{ job_ms }} ms = **{{ duration(jobs / billing * job_ms / 1000) }}**.
  - >-
    **By then every consumer has done {{ thousands(jobs / billing) }} orders**, in either group. So `audit`
    has {{ thousands(jobs) }} − {{ audit }} × {{ thousands(jobs / billing) }} =
    **{{ thousands(jobs - audit * jobs / billing) }}** to go. A slow group never holds up a fast one.
