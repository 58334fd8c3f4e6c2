id: round-robin-dispatch
title: Round robin ignores speed
tags: [rabbitmq, prefetch, slow-consumer]
params:
  fast: {min: 1, max: 4}
  share: {min: 20, max: 80, step: 10}
  fast_ms: {choice: [100, 200, 500]}
  slow_s: {choice: [2, 4, 5, 10]}
  jobs: =(fast + 1) * share
scenario:
  broker: {type: rabbitmq, prefetch: 0}
  consumers:
    count: =fast + 1
    slowdown: =[slow_s * 1000 / fast_ms if n == 0 else 1 for n in range(fast + 1)]
  workload:
    - {jobs: =jobs, job_time: =fast_ms / 1000}
text: |
  **{{ fast + 1 }} consumers** are subscribed to an empty RabbitMQ queue, with **no prefetch limit**. Each
  works on one message at a time. One is on a failing disk and needs **{{ slow_s }} s** for a message;
  a healthy consumer needs **{{ fast_ms }} ms**.

  Then **{{ jobs }} messages** are published at once.
parts:
  - id: slow_share
    type: number
    prompt: How many of them does the slow consumer handle?
    answer: =sim.jobs_per_consumer[0]
    hints:
      - With no limit, does RabbitMQ wait for an acknowledgement before it sends a consumer more?
  - id: drain
    type: duration
    prompt: When is the last message done?
    answer: =sim.drain_time
    follow: =answers.slow_share * slow_s
    tolerance: 1%
    mistakes:
      - id: rates-add-up
        answer: =jobs / (1 / slow_s + fast * 1000 / fast_ms)
        feedback: >-
          That needs work to go to whoever is free. Here it was all dealt out at the start, and a
          message that one consumer holds never moves to another.
explanation:
  - >-
    **RabbitMQ deals by count.** With no prefetch limit it pushes every message out at once, to each
    consumer in turn: {{ jobs }} ÷ {{ fast + 1 }} = **{{ share }}** each.
  - >-
    **The slow consumer sets the finish.** {{ share }} × {{ slow_s }} s =
    **{{ duration(share * slow_s) }}**. A healthy one is idle after
    {{ duration(share * fast_ms / 1000) }}.
