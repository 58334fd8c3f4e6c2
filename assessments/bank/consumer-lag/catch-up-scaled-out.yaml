id: catch-up-scaled-out
title: Scaling out to catch up
tags: [kafka, lag, catch-up, partitions]
params:
  each: {choice: [500, 1000, 2000, 2500]}
  needed: {min: 4, max: 10}
  few: {min: =needed + 2, max: =needed + 6}
  consumers: {choice: [16, 20, 24]}
  pause_min: {choice: [2, 3, 4, 5, 10]}
  rate: =needed * each
  backlog: =rate * pause_min * 60
require:
  - few < consumers
  - backlog % (consumers * each - rate) == 0
  - backlog % (few * each - rate) == 0
scenario:
  broker: {type: kafka, partitions: =consumers}
  consumers: {count: =consumers}
  workload:
    - {job_time: =1 / each, rate: =rate}
  events:
    - {at: 0, pause: =60 * pause_min}
  until: caught_up
runs:
  capped: {set: {broker.partitions: =few}}
text: |
  A topic receives **{{ thousands(rate) }} messages a second**, spread evenly over its partitions. Its classic
  consumer group has been down for **{{ pause_min }} minutes**, having had no lag before.

  To catch up quickly you bring it back with **{{ consumers }} consumers**. Each can handle
  **{{ thousands(each) }} messages a second**, and the producers never stop.
parts:
  - id: enough
    type: duration
    prompt: How long does catching up take if the topic has **{{ consumers }} partitions**?
    answer: =round(sim.catch_up_time)
    tolerance: 1%
    mistakes:
      - id: ignored-arrivals
        answer: =backlog / (consumers * each)
        feedback: New messages take {{ thousands(rate) }} a second of that capacity.
  - id: capped
    type: duration
    prompt: And if it has only **{{ few }} partitions**?
    answer: =round(runs.capped.catch_up_time)
    tolerance: 1%
    mistakes:
      - id: ignored-cap
        answer: =backlog / (consumers * each - rate)
        feedback: Only {{ few }} of the {{ consumers }} consumers get a partition.
      - id: ignored-arrivals
        answer: =backlog / (few * each)
        feedback: New messages take {{ thousands(rate) }} a second of that capacity.
explanation:
  - >-
    **The backlog** is {{ thousands(rate) }} × {{ 60 * pause_min }} s = {{ thousands(backlog) }} messages.
  - >-
    **With {{ consumers }} partitions everyone works**, as in the picture. The spare rate is {{ consumers }} ×
    {{ thousands(each) }} − {{ thousands(rate) }} = {{ thousands(consumers * each - rate) }} a second, so it takes
    **{{ duration(backlog / (consumers * each - rate)) }}**.
  - >-
    **With {{ few }} partitions only {{ few }} do.** The spare rate is {{ few }} × {{ thousands(each) }} −
    {{ thousands(rate) }} = {{ thousands(few * each - rate) }} a second, so it takes
    **{{ duration(backlog / (few * each - rate)) }}**.
