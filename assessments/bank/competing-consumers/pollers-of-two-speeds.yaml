id: pollers-of-two-speeds
title: Fast pollers take more
tags: [sqs, slow-consumer, drain-time]
params:
  new: {min: 2, max: 4}
  old: {min: 2, max: 4}
  new_s: {choice: [1, 2, 3]}
  ratio: {min: 2, max: 4}
  stretches: {choice: [10, 15, 20, 25]}
  old_s: =ratio * new_s
  per_stretch: =new * ratio + old
  jobs: =stretches * per_stretch
scenario:
  broker: {type: sqs}
  consumers:
    count: =new + old
    slowdown: =[1 if n < new else ratio for n in range(new + old)]
  workload:
    - {jobs: =jobs, job_time: =new_s}
text: |
  **{{ jobs }} scans** wait in a standard SQS queue. It is read by **{{ new }} new machines**, which take
  **{{ new_s }} s** over a scan, and **{{ old }} old ones**, which take **{{ old_s }} s**. They start together.
  Each receives one message, handles it, deletes it and at once asks for another.
parts:
  - id: drain
    type: duration
    prompt: When is the last scan done?
    answer: =sim.drain_time
    tolerance: 1%
    hints:
      - Nobody is dealt a share. How many scans do all the machines finish in {{ old_s }} s?
    mistakes:
      - id: dealt-in-turn
        answer: =jobs / (new + old) * old_s
        feedback: SQS deals nothing out ahead. A machine that is free sooner simply asks sooner.
      - id: mean-job-time
        answer: =jobs / (new + old) * (new * new_s + old * old_s) / (new + old)
        feedback: Add the machines' rates; do not average their times. The new ones do more of the scans.
  - id: old_share
    type: number
    prompt: How many scans does one old machine handle?
    answer: =sim.jobs_per_consumer[new]
    follow: =answers.drain / old_s
explanation:
  - >-
    **Add the rates.** In {{ old_s }} s each new machine does {{ ratio }} scans and each old one does 1:
    {{ new }} × {{ ratio }} + {{ old }} = {{ per_stretch }} scans.
  - >-
    **Divide.** {{ jobs }} ÷ {{ per_stretch }} = {{ stretches }} such stretches, and {{ stretches }} ×
    {{ old_s }} s = **{{ duration(stretches * old_s) }}**.
  - >-
    **Pulling balances itself.** An old machine handles **{{ stretches }}** scans and a new one
    {{ stretches * ratio }}, and nobody is idle before the end.
