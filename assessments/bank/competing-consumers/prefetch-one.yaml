id: prefetch-one
title: A prefetch of one
tags: [rabbitmq, prefetch, slow-consumer]
params:
  fast_ms: {choice: [100, 200, 250, 500]}
  ratio: {choice: [4, 5, 8, 10, 20]}
  slow_jobs: {min: 3, max: 15}
  slow_s: =ratio * fast_ms / 1000
  jobs: =slow_jobs * (ratio + 1)
scenario:
  broker: {type: rabbitmq, prefetch: 1}
  consumers: {count: 2, slowdown: [=ratio, 1]}
  workload:
    - {jobs: =jobs, job_time: =fast_ms / 1000}
text: |
  Two consumers are subscribed to a RabbitMQ queue, each with a **prefetch of 1**. The old machine
  takes **{{ slow_s }} s** over a message and the new one **{{ fast_ms }} ms**. Each acknowledges a message as
  soon as it is done, and the network takes no time.

  **{{ jobs }} messages** are published at once.
parts:
  - id: fast_share
    type: number
    prompt: How many of them does the new machine handle?
    answer: =sim.jobs_per_consumer[1]
    hints:
      - While the old machine does one message, how many does the new one do?
    mistakes:
      - id: dealt-in-turn
        answer: =jobs / 2
        feedback: A consumer that holds its one message is passed over until it acknowledges it.
  - id: drain
    type: duration
    prompt: When is the last message done?
    answer: =sim.drain_time
    follow: =answers.fast_share * fast_ms / 1000
    tolerance: 1%
    mistakes:
      - id: unlimited-prefetch
        answer: =jobs / 2 * slow_s
        feedback: That is what happens with no prefetch limit, when the old machine is dealt half.
explanation:
  - >-
    **Work goes to whoever is free.** In {{ slow_s }} s the old machine does 1 message and the new one
    {{ ratio }}, so {{ ratio + 1 }} are done.
  - >-
    **Count those stretches.** {{ jobs }} ÷ {{ ratio + 1 }} = {{ slow_jobs }}, so the new machine handles
    {{ slow_jobs }} × {{ ratio }} = **{{ slow_jobs * ratio }}** messages.
  - >-
    **Both finish together**, after {{ slow_jobs }} × {{ slow_s }} s = **{{ duration(slow_jobs * slow_s) }}**.
