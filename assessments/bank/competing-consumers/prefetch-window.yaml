id: prefetch-window
title: Stuck behind one slow message
tags: [rabbitmq, prefetch, latency]
params:
  consumers: {min: 2, max: 4}
  prefetch: {choice: [5, 10, 15, 20, 25]}
  quick_ms: {choice: [200, 400, 500]}
  slow_s: {choice: [40, 45, 60, 90, 120]}
  quick: =30 * consumers
scenario:
  broker: {type: rabbitmq, prefetch: =prefetch}
  consumers: {count: =consumers}
  workload:
    - {jobs: 1, job_time: =slow_s, name: bulk order}
    - {jobs: =quick, job_time: =quick_ms / 1000}
runs:
  one: {set: {broker.prefetch: 1}}
text: |
  **{{ consumers }} consumers** are subscribed to an empty RabbitMQ queue, each with a **prefetch of
  {{ prefetch }}**. A consumer works through what it holds in order, one message at a time.

  A bulk order that takes **{{ slow_s }} s** is published, and right behind it **{{ quick }} small orders** of
  **{{ quick_ms }} ms** each.
parts:
  - id: stuck
    type: number
    prompt: How many small orders have to wait for the bulk order to finish?
    answer: =min(sim.jobs_per_consumer) - 1
    hints:
      - Prefetch counts every unacknowledged message, the one being worked on included.
    mistakes:
      - id: running-not-counted
        answer: =prefetch
        credit: 0.5
        feedback: The bulk order itself takes one of the {{ prefetch }} places.
      - id: others-take-over
        answer: 0
        feedback: A message that one consumer holds never moves to another, even to an idle one.
  - id: with_one
    type: duration
    prompt: With a prefetch of 1, when would the last **small** order be done?
    answer: =max(runs.one.jobs_per_consumer) * quick_ms / 1000
    tolerance: 1%
    mistakes:
      - id: all-consumers-free
        answer: =quick / consumers * quick_ms / 1000
        feedback: One consumer is busy with the bulk order all that time.
explanation:
  - >-
    **The window fills at once.** The consumer that gets the bulk order is also sent
    {{ prefetch }} − 1 = **{{ prefetch - 1 }}** small ones. They wait {{ slow_s }} s, though the rest of the
    queue is long gone by then.
  - >-
    **With a prefetch of 1 it holds nothing else.** That leaves {{ plural(consumers - 1, "consumer") }}
    for the small orders: {{ quick }} ÷ {{ consumers - 1 }} × {{ quick_ms }} ms =
    **{{ duration(quick / (consumers - 1) * quick_ms / 1000) }}**.
  - >-
    **So the more job times vary, the lower the prefetch should be.** A higher one only saves the
    round trips to the broker.
