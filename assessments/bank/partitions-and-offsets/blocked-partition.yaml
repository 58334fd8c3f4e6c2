id: blocked-partition
title: One failing record holds up its neighbours
tags: [kafka, retries, ordering]
params:
  partitions: {min: 3, max: 6}
  orders: {choice: [10, 15, 20]}
  job_s: {choice: [0.5, 1, 2]}
  failures: {min: 3, max: 6}
  delay_s: {choice: [10, 20, 30]}
  blocked: =failures * (job_s + delay_s)
scenario:
  broker: {type: kafka, partitions: =partitions, retry_delay: =delay_s}
  consumers: {count: =partitions}
  workload:
    - {jobs: 1, job_time: =job_s, failures: =failures, partition: 0, name: failing order}
    - {jobs: =partitions * orders, job_time: =job_s}
text: |
  A topic keyed by order id has **{{ partitions }} partitions**, each with its own consumer and **{{ orders }} records**
  of different orders. Every try of a record takes **{{ job_s }} s**.

  Partition 0 has **one more record, in front of the others**, and it **fails {{ failures }} times** before it
  succeeds. To keep the order, the consumer waits **{{ delay_s }} s** after each failure and tries the same
  record again. It stays in the group while it waits.
parts:
  - id: drain
    type: duration
    prompt: When is the last record of the topic done?
    answer: =sim.drain_time
    hints:
      - The group has one offset for the partition, not one for each key.
    mistakes:
      - id: others-go-ahead
        answer: =max(blocked + job_s, (orders + failures + 1) * job_s)
        feedback: >-
          The other orders on partition 0 do not run during the waits. They are behind the failing
          record, although their keys differ.
      - id: last-try-left-out
        answer: =blocked + orders * job_s
        credit: 0.5
        feedback: The try that succeeds takes {{ job_s }} s too.
explanation:
  - >-
    **Partition 0 stands still** for {{ failures }} × ({{ job_s }} s + {{ delay_s }} s) = {{ blocked }} s. That holds
    up {{ orders }} orders that have nothing to do with the failure.
  - >-
    **Then it runs as usual.** The successful try and the {{ orders }} other records take
    {{ orders + 1 }} × {{ job_s }} s = {{ (orders + 1) * job_s }} s, which makes
    **{{ duration(blocked + (orders + 1) * job_s) }}**.
  - >-
    **The other partitions never notice.** They are done after {{ duration(orders * job_s) }}.
