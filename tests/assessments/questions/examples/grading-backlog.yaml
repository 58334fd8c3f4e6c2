id: grading-backlog
title: When does the last grade job finish?
params:
  partitions: {choice: [6, 8, 12]}
  graders: {min: 3, max: 7}
  per_partition: {min: 100, max: 500, step: 50}
  job_ms: {choice: [200, 300, 500]}
  jobs: =partitions * per_partition
require:
  - partitions % graders != 0
scenario:
  broker: {type: kafka, partitions: =partitions}
  consumers: {count: =graders}
  workload:
    - {jobs: =jobs, job_time: =job_ms / 1000}
text: |
  {{ jobs }} jobs sit evenly on {{ partitions }} partitions. A classic group of {{ graders }}
  graders reads them, one job at a time each, {{ job_ms }} ms a job.
parts:
  - id: drain
    type: duration
    prompt: When does the last job finish?
    answer: =sim.drain_time
    tolerance: 1%
    mistakes:
      - id: even-split
        answer: =jobs * job_ms / 1000 / graders
        feedback: A partition is dealt whole, so the graders do not get equal shares.
