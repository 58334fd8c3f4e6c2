id: worker-slots
title: Workers times concurrency
tags: [bullmq, concurrency, drain-time]
params:
  workers: {min: 2, max: 6}
  concurrency: {choice: [4, 5, 8, 10, 20]}
  rounds: {min: 30, max: 120, step: 10}
  job_ms: {choice: [200, 250, 400, 500]}
  slots: =workers * concurrency
  jobs: =slots * rounds
require:
  - workers != concurrency
scenario:
  broker: {type: bullmq}
  consumers: {count: =workers, concurrency: =concurrency}
  workload:
    - {jobs: =jobs, job_time: =job_ms / 1000}
text: |
  A course ends, and **{{ thousands(jobs) }} jobs** to email certificates are added to a BullMQ queue at once.
  **{{ workers }} workers** read it, each with a **concurrency of {{ concurrency }}**.

  A job spends **{{ job_ms }} ms** waiting for the mail server, however many others are running.
  The emails may go out in any order.
parts:
  - id: at_once
    type: number
    prompt: How many jobs run at once?
    answer: =sim.peak_concurrency
    mistakes:
      - id: workers-only
        answer: =workers
        feedback: A worker does not wait for one job before it takes the next. Each runs {{ concurrency }}.
      - id: concurrency-only
        answer: =concurrency
        feedback: Concurrency is set for each worker, not for the queue.
  - id: drain
    type: duration
    prompt: When is the queue empty and the last email sent?
    answer: =sim.drain_time
    follow: =jobs * job_ms / 1000 / answers.at_once
    tolerance: 1%
    hints:
      - Drain time is backlog × job time ÷ jobs running at once.
explanation:
  - >-
    **Count the slots.** BullMQ has no partitions or groups, so any free slot takes the next job:
    {{ workers }} × {{ concurrency }} = **{{ slots }}** jobs run at once.
  - >-
    **Count the rounds.** {{ thousands(jobs) }} ÷ {{ slots }} = {{ rounds }} jobs for each slot.
  - >-
    **Time them.** {{ rounds }} × {{ job_ms }} ms = **{{ duration(rounds * job_ms / 1000) }}**.
