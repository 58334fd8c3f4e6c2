id: dead-letter-topic
title: A poison record, with and without a dead-letter topic
tags: [kafka, dead-letters, retries]
params:
  partitions: {min: 2, max: 4}
  per_partition: {choice: [20, 30, 40, 50]}
  offset: {min: 3, max: 12}
  tries: {min: 3, max: 6}
  job_s: {choice: [1, 2, 5]}
scenario:
  broker: {type: kafka, partitions: =partitions}
  consumers: {count: =partitions}
  workload:
    - {jobs: =partitions * offset, job_time: =job_s}
    - {jobs: 1, job_time: =job_s, poison: true, partition: 0, name: poison}
    - {jobs: =partitions * (per_partition - offset), job_time: =job_s}
runs:
  limited: {set: {broker.max_deliveries: =tries}}
text: |
  A topic has **{{ partitions }} partitions**, each with its own consumer and **{{ per_partition }} good records**.
  Partition 0 also has a malformed record, **after the first {{ offset }}** good ones, which fails every time.

  Every try of a record takes **{{ job_s }} s**, and a consumer retries a failed record at once, before it
  goes on to the next.
parts:
  - id: stuck
    type: number
    prompt: With no limit on the tries, how many **good** records are never handled?
    answer: =sim.unfinished - 1
    mistakes:
      - id: whole-topic-stops
        answer: =partitions * (per_partition - offset)
        feedback: Only partition 0 is blocked. The other consumers carry on.
      - id: only-the-poison
        answer: 0
        feedback: The consumer never gets past the malformed record, so it never reaches those behind it.
  - id: drain
    type: duration
    prompt: >-
      Suppose instead that after **{{ tries }} tries** in all, a record is moved to a dead-letter topic, which
      takes no time. When is the last good record done?
    answer: =runs.limited.drain_time
    mistakes:
      - id: tries-are-free
        answer: =per_partition * job_s
        feedback: The failed tries take the consumer's time too.
explanation:
  - >-
    **Without a limit, partition 0 stops for good**, as in the picture. Behind the malformed record are
    {{ per_partition }} − {{ offset }} = **{{ per_partition - offset }}** good ones.
  - >-
    **With one, it costs {{ tries }} tries.** Partition 0 takes ({{ per_partition }} + {{ tries }}) × {{ job_s }} s =
    **{{ duration((per_partition + tries) * job_s) }}**.
  - >-
    **The lag is gone, but the record is not handled.** Someone has to watch the dead-letter topic.
