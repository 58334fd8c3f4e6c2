id: passing-a-slow-record
title: A log read as a queue
tags: [share-groups, record-states]
params:
  members: {min: 3, max: 6}
  job_s: {choice: [1, 2, 3]}
  rounds: {min: 3, max: 8}
  ahead: {choice: [-4, -2, 1, 2, 8, 10]}
  now_s: =(rounds + 0.5) * job_s
  done: =(members - 1) * rounds
  asked: =done + ahead
scenario:
  broker: {type: kafka_share, max_poll_records: 1}
  consumers: {count: =members}
  workload:
    - {jobs: 1, job_time: 28 s, name: long report}
    - {jobs: 60, job_time: =job_s}
  until: =now_s
text: |
  A partition holds a report that takes **28 s** at offset 0, and then short jobs of **{{ job_s }} s** at
  offsets 1 to 60. A share group of **{{ members }} members** starts on it at time 0. Each acquires one record
  at a time, in offset order, and accepts it as soon as it is done. No lock expires.

  Look at the group at **{{ now_s }} s**.
parts:
  - id: done
    type: number
    prompt: How many short jobs are finished?
    answer: =sim.completed
    mistakes:
      - id: blocked-behind-the-report
        answer: 0
        feedback: A classic group would be stuck behind the report. Here it holds up only one member.
      - id: every-member-free
        answer: =members * rounds
        feedback: One member is still busy with the report.
  - id: state
    type: text
    prompt: >-
      What state is the record at offset {{ asked }} in: *available*, *acquired*, *acknowledged* or
      *archived*?
    answer: ="acknowledged" if ahead < 0 else "acquired" if ahead < members else "available"
    answers:
      - {answer: acked, credit: =ahead < 0}
    mistakes:
      - id: archived-means-done
        answer: archived
        feedback: A record is archived when the group gives up on it, and nothing has failed here.
explanation:
  - >-
    **The report occupies one member.** The other {{ members - 1 }} have each finished {{ rounds }} jobs and are
    halfway through the next: {{ members - 1 }} × {{ rounds }} = **{{ done }}** are finished.
  - |
    **Each record has a state of its own**, where a classic group has one offset for them all. Offset
    {{ asked }} is **{{ "acknowledged" if ahead < 0 else "acquired" if ahead < members else "available" }}**.

    | offsets | state |
    | --- | --- |
    | 0 | acquired |
    | 1 to {{ done }} | acknowledged |
    | {{ done + 1 }} to {{ done + members - 1 }} | acquired |
    | {{ done + members }} to 60 | available |
