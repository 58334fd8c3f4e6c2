id: beyond-partitions
title: Several members on one partition
tags: [share-groups, drain-time]
params:
  members: {min: 2, max: 6}
  rounds: {min: 2, max: 8}
  job_ms: {choice: [400, 600, 800, 1500, 2000]}
  first_poll_ms: {choice: [200, 600, 1000]}
  jobs: =members * rounds
scenario:
  broker: {type: kafka_share, max_poll_records: 1}
  consumers: {count: =members}
  workload:
    - {jobs: =jobs, job_time: =job_ms / 1000}
  events:
    - {at: 0, pause: =first_poll_ms / 1000}
text: |
  A topic has **one partition**, with **{{ jobs }} jobs** waiting for a share group of **{{ members }} members**.
  All the members first poll when the clock reads **{{ first_poll_ms / 1000 }} s**.

  A poll gives a member exactly one record. It works on that for **{{ job_ms }} ms**, accepts it and at
  once polls again.
parts:
  - id: drain
    type: duration
    prompt: What does the clock read when the last job is accepted?
    answer: =sim.drain_time
    mistakes:
      - id: one-reader
        answer: =(first_poll_ms + jobs * job_ms) / 1000
        feedback: That is a classic group. In a share group, all {{ members }} members read the partition.
      - id: from-first-poll
        answer: =rounds * job_ms / 1000
        credit: 0.5
        feedback: That is how long the work takes, but it starts at {{ first_poll_ms / 1000 }} s.
explanation:
  - >-
    **Members lock records, not partitions.** The first polls acquire offsets
    {{ listing(range(members)) }}, one for each member, and they run side by side.
  - >-
    **Count the rounds.** {{ jobs }} ÷ {{ members }} = {{ rounds }}, so the clock reads {{ first_poll_ms / 1000 }} s +
    {{ rounds }} × {{ job_ms / 1000 }} s = **{{ (first_poll_ms + rounds * job_ms) / 1000 }} s**.
