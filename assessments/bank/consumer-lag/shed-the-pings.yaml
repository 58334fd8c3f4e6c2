id: shed-the-pings
title: Shedding what can be spared
tags: [lag, shedding]
params:
  handled: {choice: [1, 2, 4]}
  excess: {choice: [1, 2, 3]}
  max_lag: {min: 30, max: 80, step: 10}
  seconds: {min: 60, max: 120, step: 10}
  rate: =handled + excess
  dropped: =excess * seconds - max_lag
require:
  - dropped >= 30
scenario:
  broker: {type: kafka}
  shedding: {max_lag: =max_lag}
  workload:
    - {jobs: =rate * seconds, job_time: =1 / handled, rate: =rate}
text: |
  For **{{ seconds }} s**, an empty queue gets **{{ rate }} analytics pings a second**; then they stop. Its consumer
  handles **{{ handled }} a second**. A late ping is worth nothing, so the service drops any ping that
  arrives while **{{ max_lag }}** are already unfinished.
parts:
  - id: dropped
    type: number
    prompt: To the nearest ten, how many pings are dropped?
    answer: =round(sim.shed / 10) * 10
    tolerance: 4
    hints:
      - Every ping has been handled, is still in the queue, or was dropped.
    mistakes:
      - id: dropped-from-the-start
        answer: =excess * seconds
        feedback: Nothing is dropped until the queue has filled, and the {{ max_lag }} in it are handled in the end.
  - id: worst
    type: duration
    prompt: What is the longest that a ping which is kept spends in the system?
    answer: =max_lag / handled
    tolerance: 5%
explanation:
  - >-
    **The consumer falls short** by ({{ rate }} − {{ handled }}) × {{ seconds }} = {{ excess * seconds }} pings. The queue
    holds {{ max_lag }} of them, so about **{{ dropped }}** are dropped.
  - >-
    **In return the delay is bounded.** A ping that is kept is at worst number {{ max_lag }} in line:
    {{ max_lag }} ÷ {{ handled }} = **{{ max_lag / handled }} s**. Without shedding, the last one would take about
    {{ excess * seconds / handled }} s.
