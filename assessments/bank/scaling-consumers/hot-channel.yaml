id: hot-channel
title: More consumers, one hot partition
tags: [kafka, hot-key, drain-time]
params:
  partitions: {choice: [8, 10, 12, 16]}
  hot_jobs: {min: 150, max: 400, step: 50}
  per_partition: {min: 30, max: 90, step: 10}
  job_s: {choice: [10, 12, 20, 24, 30]}
  hot_partition: =partitions - 5
  others: =partitions * per_partition
  jobs: =hot_jobs + others
scenario:
  broker: {type: kafka, partitions: =partitions, max_poll_records: 1}
  consumers: {count: =2 * partitions}
  workload:
    - {jobs: =hot_jobs, job_time: =job_s, keys: 1, partition: =hot_partition, name: studio}
    - {jobs: =others, job_time: =job_s}
text: |
  A transcoding topic has **{{ partitions }} partitions** and is keyed by channel. Its backlog is
  {{ thousands(jobs) }} jobs of **{{ job_s }} s** each:

  - **{{ hot_jobs }}** come from one film studio, whose channel is on partition {{ hot_partition }};
  - the other {{ thousands(others) }} come from small channels, **{{ per_partition }} on every partition**.

  To finish sooner, the team doubles its classic consumer group from {{ partitions }} to
  **{{ 2 * partitions }} transcoders**. Each polls for one job at a time, and the change takes no time.
parts:
  - id: drain
    type: duration
    prompt: Counted from the change, when is the backlog gone?
    answer: =sim.drain_time
    tolerance: 1%
    hints:
      - How many transcoders can read partition {{ hot_partition }}, and how many jobs are on it?
    mistakes:
      - id: every-transcoder-busy
        answer: =jobs * job_s / (2 * partitions)
        feedback: Only {{ partitions }} transcoders get a partition, and their shares are far from equal.
      - id: even-split
        answer: =jobs * job_s / partitions
        feedback: That is when the average partition is done. The fullest one takes longer.
      - id: hot-key-alone
        answer: =hot_jobs * job_s
        credit: 0.25
        feedback: >-
          You found the right partition, but it also holds {{ per_partition }} jobs of small channels.
explanation:
  - >-
    **The new transcoders get nothing.** Each of the {{ partitions }} partitions already has its one
    reader.
  - >-
    **Find the fullest partition.** Partition {{ hot_partition }} holds {{ hot_jobs }} +
    {{ per_partition }} = {{ hot_jobs + per_partition }} jobs.
  - >-
    **Time it.** {{ hot_jobs + per_partition }} × {{ job_s }} s =
    {{ thousands((hot_jobs + per_partition) * job_s) }} s, or
    **{{ duration((hot_jobs + per_partition) * job_s) }}**. The other partitions are empty after
    {{ duration(per_partition * job_s) }}.
