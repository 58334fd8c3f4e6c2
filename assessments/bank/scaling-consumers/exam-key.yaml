id: exam-key
title: A key that is too wide
tags: [kafka, keys, drain-time]
params:
  partitions: {choice: [4, 6, 8, 10, 12]}
  per_partition: {min: 100, max: 600, step: 50}
  job_ms: {choice: [100, 200, 300, 500]}
  jobs: =partitions * per_partition
scenario:
  broker: {type: kafka, partitions: =partitions}
  consumers: {count: =partitions}
  workload:
    - {jobs: =jobs, job_time: =job_ms / 1000, keys: 1}
runs:
  by_attempt: {set: {workload.keys: =jobs}}
text: |
  One exam closes and sends **{{ thousands(jobs) }} grade jobs**, one for each attempt, to a Kafka topic
  with **{{ partitions }} partitions**. A classic group of **{{ partitions }} graders** reads it, each
  working on one job at a time, **{{ job_ms }} ms** a job. No other exam is being graded.
parts:
  - id: by_exam
    type: duration
    prompt: The jobs are keyed by **exam id**. How long does grading take?
    answer: =sim.drain_time
    tolerance: 1%
    hints:
      - How many different keys are there in this backlog?
    mistakes:
      - id: all-graders-busy
        answer: =per_partition * job_ms / 1000
        feedback: That needs work on every partition. These jobs all carry the same key.
  - id: by_attempt
    type: duration
    prompt: >-
      How long would it take keyed by **attempt id**, if the attempts spread evenly over the
      partitions?
    answer: =runs.by_attempt.drain_time
    tolerance: 1%
    mistakes:
      - id: key-changes-nothing
        answer: =jobs * job_ms / 1000
        feedback: Each attempt is a key of its own, so every grader now has work.
explanation:
  - >-
    **One key is one partition.** Every job has the same exam id, so one grader gets them all while
    {{ partitions - 1 }} wait: {{ thousands(jobs) }} × {{ job_ms }} ms =
    **{{ duration(jobs * job_ms / 1000) }}**.
  - >-
    **A narrower key spreads the work.** By attempt id each partition holds {{ thousands(jobs) }} ÷
    {{ partitions }} = {{ per_partition }} jobs: {{ per_partition }} × {{ job_ms }} ms =
    **{{ duration(per_partition * job_ms / 1000) }}**.
  - >-
    **Nothing is given up.** A regrade only has to follow the first grading of the same attempt, and
    that key keeps the two on one partition. The picture shows the run keyed by exam.
