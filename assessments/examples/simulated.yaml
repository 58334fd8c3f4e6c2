id: simulated
title: When does the last job finish?

# Each learner is given their own values.
params:
  partitions: {choice: [6, 8, 12]}
  workers: {min: 3, max: 7}
  per_partition: {min: 100, max: 500, step: 50}
  job_ms: {choice: [200, 300, 500]}
  jobs: =partitions * per_partition
require:
  - workers < partitions
  - partitions % workers != 0

# The simulator runs this. Its result is `sim`.
scenario:
  broker: {type: kafka, partitions: =partitions}
  consumers: {count: =workers}
  workload:
    - {jobs: =jobs, job_time: =job_ms / 1000}

text: |
  {{ thousands(jobs) }} jobs sit evenly on
  {{ partitions }} Kafka partitions. A group of
  {{ workers }} workers reads them, one job at a
  time each, {{ job_ms }} ms a job.

parts:
  - id: finish
    type: duration
    prompt: When does the last job finish?
    answer: =sim.drain_time
    tolerance: 1%
    mistakes:
      - id: even-split
        answer: =jobs * job_ms / 1000 / workers
        feedback: A partition is dealt whole, so the
          workers do not get equal shares.
