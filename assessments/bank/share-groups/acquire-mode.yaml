id: acquire-mode
title: One record in a poll, or a whole batch?
tags: [share-groups, batching, drain-time]
params:
  members: {min: 4, max: 8}
  batches: {min: 2, max: 3}
  size: {min: 2, max: 6}
  job_ms: {choice: [100, 200, 250, 400, 500]}
  batch: =members * size
  jobs: =batches * batch
scenario:
  broker: {type: kafka_share, max_poll_records: 1, acquire_mode: batch_optimized, producer_batch: =batch}
  consumers: {count: =members}
  workload:
    - {jobs: =jobs, job_time: =job_ms / 1000}
runs:
  limited: {set: {broker.acquire_mode: record_limit}}
text: |
  A producer has written {{ jobs }} jobs to one partition, as **{{ batches }} batches of {{ batch }}**. A share group of
  **{{ members }} members** starts on them, all with `max.poll.records=1`. A member runs one job at a time, in
  **{{ job_ms }} ms**. Assume that no member fetches ahead and no lock expires.
parts:
  - id: batched
    type: duration
    prompt: >-
      With `share.acquire.mode=batch_optimized`, a member acquires records up to the end of a producer's
      batch. How long do the jobs take?
    answer: =sim.drain_time
    tolerance: 1%
    mistakes:
      - id: limit-is-strict
        answer: =jobs / members * job_ms / 1000
        feedback: In this mode `max.poll.records` gives way to the batch, so {{ batches }} members get everything.
      - id: one-reader
        answer: =jobs * job_ms / 1000
        feedback: Different members can still take different batches of the partition.
  - id: limited
    type: duration
    prompt: How long do they take with `record_limit`?
    answer: =runs.limited.drain_time
    tolerance: 1%
explanation:
  - >-
    **`batch_optimized` shares out batches.** {{ batches }} members take one each and the rest find nothing, as
    in the picture: {{ batch }} × {{ job_ms }} ms = **{{ duration(batch * job_ms / 1000) }}**.
  - >-
    **`record_limit` shares out records.** Every poll gets exactly one, so all {{ members }} members work:
    {{ jobs }} ÷ {{ members }} × {{ job_ms }} ms = **{{ duration(jobs / members * job_ms / 1000) }}**. The price is
    more requests to the broker.
