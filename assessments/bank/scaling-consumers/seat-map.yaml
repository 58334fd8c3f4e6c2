id: seat-map
title: One hot message group
tags: [sqs-fifo, hot-key, drain-time]
params:
  hot: {min: 600, max: 2400, step: 300}
  small_events: {min: 2, max: 4}
  small: {choice: [100, 200]}
  consumers: {choice: [20, 30, 40]}
  job_ms: {choice: [100, 200, 300]}
  jobs: =hot + small_events * small
scenario:
  broker: {type: sqs_fifo, max_messages: 10}
  consumers: {count: =consumers}
  workload:
    - {jobs: =hot, job_time: =job_ms / 1000, keys: 1, name: concert}
    - {jobs: =small_events * small, job_time: =job_ms / 1000, keys: =small_events, name: play}
text: |
  A ticket shop sends seat-map updates through an SQS FIFO queue, with the show as the message group
  id. The backlog is {{ thousands(jobs) }} updates: **{{ thousands(hot) }}** for a stadium concert, then
  **{{ thousands(small) }}** for each of {{ small_events }} plays.

  **{{ consumers }} consumers** poll the queue. Each receives **up to 10 messages** in a call and applies
  them one after another, **{{ job_ms }} ms** each. Receiving and deleting take no time.
parts:
  - id: drain
    type: duration
    prompt: When is the whole backlog applied?
    answer: =sim.drain_time
    tolerance: 1%
    hints:
      - While one consumer holds a batch of the concert's updates, can another receive the next batch?
    mistakes:
      - id: batch-runs-at-once
        answer: =hot * job_ms / 10000
        feedback: A batch of 10 saves calls, not time. Its updates are still applied one by one.
      - id: every-consumer-busy
        answer: =jobs * job_ms / 1000 / consumers
        feedback: There are only {{ small_events + 1 }} groups, and a group feeds one consumer at a time.
      - id: even-split
        answer: =jobs * job_ms / 1000 / (small_events + 1)
        feedback: The groups do run side by side, but the concert's is far longer than the others.
      - id: one-lane
        answer: =jobs * job_ms / 1000
        feedback: FIFO order holds inside a group. The plays do not wait for the concert.
explanation:
  - >-
    **A group is one lane.** SQS hands out no more of a group while a batch of it is in flight. With
    {{ small_events + 1 }} groups, at most {{ small_events + 1 }} of the {{ consumers }} consumers work at
    any moment.
  - >-
    **The longest lane sets the finish.** {{ thousands(hot) }} × {{ job_ms }} ms =
    **{{ duration(hot * job_ms / 1000) }}**. The plays are done after
    {{ duration(small * job_ms / 1000) }}.
