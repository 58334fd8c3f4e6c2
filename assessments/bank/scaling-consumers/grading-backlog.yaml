id: grading-backlog
title: When does the last grade job finish?
tags: [kafka, partitions, drain-time]
params:
  partitions: {choice: [6, 8, 10, 12]}
  graders: {min: 3, max: "=min(7, partitions - 1)"}
  per_partition: {min: 100, max: 500, step: 50}
  job_ms: {choice: [200, 300, 400, 500]}
  jobs: =partitions * per_partition
  most: =ceil(partitions / graders)
require:
  - partitions % graders != 0
scenario:
  broker: {type: kafka, partitions: =partitions}
  consumers: {count: =graders}
  workload:
    - {jobs: =jobs, job_time: =job_ms / 1000}
text: |
  An exam has just closed, and **{{ thousands(jobs) }} grade jobs** land on a Kafka topic at once.
  They sit evenly on its **{{ partitions }} partitions**, {{ per_partition }} on each.

  A classic consumer group of **{{ graders }} graders** reads the topic. Each grader works on one
  job at a time, and a job takes **{{ job_ms }} ms**.
parts:
  - id: drain
    type: duration
    prompt: Counted from the close, when does the last job finish?
    answer: =sim.drain_time
    tolerance: 1%
    hints:
      - Can two graders of a classic group share a partition?
      - Deal the partitions out whole, then follow a grader who got the most.
    mistakes:
      - id: even-split
        answer: =jobs * job_ms / 1000 / graders
        feedback: >-
          You shared the jobs equally among the {{ graders }} graders. Kafka deals out whole
          partitions, so some graders get more work than others, and they set the finish.
      - id: grader-for-each-partition
        answer: =per_partition * job_ms / 1000
        feedback: >-
          That is the time for one partition. With {{ graders }} graders for {{ partitions }}
          partitions, some grader has to work through {{ most }} of them.
explanation:
  - >-
    **Deal the partitions.** In a classic group a partition has exactly one reader, so the
    {{ partitions }} partitions go to the {{ graders }} graders as
    {{ listing([partitions // graders + (n < partitions % graders) for n in range(graders)]) }}.
  - >-
    **Find the busiest grader.** It owns {{ plural(most, "partition") }}:
    {{ most }} × {{ per_partition }} = {{ thousands(most * per_partition) }} jobs. Graders who
    finish early cannot take any of them.
  - >-
    **Time that grader.** {{ thousands(most * per_partition) }} × {{ job_ms }} ms =
    **{{ duration(most * per_partition * job_ms / 1000) }}**.
