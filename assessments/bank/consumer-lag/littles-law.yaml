id: littles-law
title: How much lag is normal?
tags: [littles-law, lag]
params:
  rate: {choice: [2000, 4000, 5000, 8000, 10000, 20000, 25000]}
  stay_ms: {choice: [20, 30, 40, 50, 80, 120]}
  factor: {choice: [3, 4, 5, 8, 10, 15]}
  normal: =rate * stay_ms / 1000
text: |
  A pipeline takes in **{{ thousands(rate) }} messages a second** and keeps up with them. On average a message
  is in the system for **{{ stay_ms }} ms**, from being produced to being finished.
parts:
  - id: in_flight
    type: number
    prompt: On average, how many messages are in the system?
    answer: =normal
    tolerance: 1%
    hints:
      - Little's law is $L = \lambda W$. Mind the units.
    mistakes:
      - id: milliseconds-as-seconds
        answer: =rate * stay_ms
        feedback: The rate is for a second, so the time must be in seconds too.
      - id: keeping-up-means-empty
        answer: 0
        feedback: Keeping up means that the count does not grow. Each message still stays for a while.
  - id: stay
    type: duration
    unit: ms
    prompt: >-
      After a release the arrival rate is the same and the pipeline still keeps up, but the average
      count is steady at **{{ thousands(factor * normal) }}**. How long is a message in the system now?
    answer: =factor * stay_ms / 1000
    tolerance: 1%
explanation:
  - >-
    **Little's law**, $L = \lambda W$, holds for any system that keeps up: {{ thousands(rate) }} a second ×
    {{ stay_ms / 1000 }} s = **{{ thousands(normal) }}** messages. A lag of about that size is health, not
    backlog.
  - >-
    **Turn it round** to get a time from a count: $W = L / \lambda$ = {{ thousands(factor * normal) }} ÷
    {{ thousands(rate) }} = {{ factor * stay_ms / 1000 }} s, or **{{ thousands(factor * stay_ms) }} ms**.
