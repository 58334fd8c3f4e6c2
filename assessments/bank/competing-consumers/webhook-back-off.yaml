id: webhook-back-off
title: Attempts with exponential back-off
tags: [bullmq, retries]
params:
  attempts: {min: 3, max: 7}
  delay_s: {choice: [1, 2, 3, 4, 5, 10, 15]}
  job_s: {choice: [2, 3, 4, 5, 8, 10]}
  waits: =[delay_s * 2 ** n for n in range(attempts - 1)]
  total: =attempts * job_s + sum(waits)
scenario:
  broker: {type: bullmq, max_deliveries: =attempts, retry_delay: =delay_s, backoff: exponential}
  workload:
    - {jobs: 1, job_time: =job_s, poison: true}
text: |
  A BullMQ job calls a customer's webhook, which is down: every try fails after **{{ job_s }} s**. The
  job was added with these options, and a worker is always free for it.

  ```js
  { attempts: {{ attempts }}, backoff: { type: "exponential", delay: {{ delay_s * 1000 }} } }
  ```

  So the wait after the first failure is {{ delay_s }} s, and each wait is twice the one before.
parts:
  - id: given_up
    type: duration
    prompt: Counted from the start of the first try, when does the job fail for good?
    answer: =sim.drain_time
    hints:
      - "`attempts` includes the first try. How many waits lie between that many tries?"
    mistakes:
      - id: attempts-are-retries
        set: {broker.max_deliveries: =attempts + 1}
        feedback: "`attempts` counts every try, the first included."
      - id: wait-after-last-try
        answer: =total + 2 * waits[-1]
        feedback: Nothing is waited for after the last try.
      - id: fixed-delay
        set: {broker.backoff: fixed}
        feedback: The wait doubles after each failure.
      - id: waits-only
        answer: =sum(waits)
        feedback: The tries take time too, {{ job_s }} s each.
explanation:
  - >-
    **Add the tries.** {{ attempts }} × {{ job_s }} s = {{ attempts * job_s }} s.
  - >-
    **Add the {{ attempts - 1 }} waits between them.** {{ join(waits, " + ") }} = {{ sum(waits) }} s. The
    worker is free for other jobs during these.
  - >-
    **Together:** {{ attempts * job_s }} s + {{ sum(waits) }} s = **{{ duration(total) }}**.
