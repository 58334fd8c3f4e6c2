id: catch-up
title: How long until we catch up?
tags: [kafka, lag, catch-up]
params:
  consumers: {choice: [4, 5, 8, 10]}
  each: {choice: [500, 1000, 2000, 2500]}
  load: {choice: [0.6, 0.75, 0.8, 0.9]}
  pause_min: {min: 2, max: 10}
  capacity: =consumers * each
  rate: =capacity * load
  backlog: =rate * pause_min * 60
scenario:
  broker: {type: kafka, partitions: =consumers}
  consumers: {count: =consumers}
  workload:
    - {job_time: =1 / each, rate: =rate}
  events:
    - {at: 0, pause: =60 * pause_min}
  until: caught_up
text: |
  A topic receives **{{ thousands(rate) }} messages a second**, spread evenly over {{ consumers }} partitions.
  Its **{{ consumers }} consumers** can each handle **{{ thousands(each) }} a second**, so there is normally no lag.

  A deploy stops all the consumers for **{{ pause_min }} minutes**. The producers never stop.
parts:
  - id: backlog
    type: number
    prompt: How many messages are waiting when the consumers come back?
    answer: =round(sim.peak_lag / 100) * 100
    tolerance: 1%
    mistakes:
      - id: minutes-as-seconds
        answer: =rate * pause_min
        feedback: The rate is for a second, and the pause is in minutes.
  - id: catch_up
    type: duration
    points: 2
    prompt: Counted from then, how long until the backlog is gone?
    answer: =round(sim.catch_up_time)
    follow: =answers.backlog / (capacity - rate)
    tolerance: 1%
    hints:
      - How much of the consumers' capacity is left after the new messages?
    mistakes:
      - id: ignored-arrivals
        answer: =backlog / capacity
        feedback: >-
          New messages keep coming, and take {{ thousands(rate) }} of the {{ thousands(capacity) }} a second.
          Only the rest goes to the backlog.
      - id: as-long-as-the-pause
        answer: =60 * pause_min
        feedback: That would need a capacity of twice the arrival rate.
explanation:
  - >-
    **The backlog builds at the full arrival rate.** {{ thousands(rate) }} × {{ 60 * pause_min }} s =
    **{{ thousands(backlog) }}** messages.
  - >-
    **It drains at the spare rate.** {{ consumers }} × {{ thousands(each) }} − {{ thousands(rate) }} =
    {{ thousands(capacity - rate) }} a second.
  - >-
    **Divide.** {{ thousands(backlog) }} ÷ {{ thousands(capacity - rate) }} =
    **{{ duration(backlog / (capacity - rate)) }}**, which is {{ rate / (capacity - rate) }} times the pause.
