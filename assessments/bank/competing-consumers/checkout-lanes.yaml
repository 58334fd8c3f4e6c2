id: checkout-lanes
title: One line, several tills
tags: [sqs, drain-time]
params:
  cashiers: {min: 3, max: 8}
  customers: {min: 20, max: 60}
  job_min: {choice: [1, 2, 3]}
  rounds: =ceil(customers / cashiers)
require:
  - customers % cashiers != 0
  - customers / cashiers < 0.97 * rounds
scenario:
  broker: {type: sqs}
  consumers: {count: =cashiers}
  workload:
    - {jobs: =customers, job_time: =60 * job_min}
text: |
  **{{ customers }} customers** stand in one line when a shop opens **{{ cashiers }} tills**. Whenever a till is
  free, the customer at the front goes to it, just as consumers take messages from a shared queue.
  Every customer takes **{{ plural(job_min, "minute") }}**, and nobody else joins the line.
parts:
  - id: drain
    type: duration
    unit: min
    prompt: When has the last customer been served?
    answer: =sim.drain_time
    hints:
      - Count rounds, in each of which every till serves one customer.
    mistakes:
      - id: split-a-job
        answer: =customers / cashiers * 60 * job_min
        tolerance: 1%
        credit: 0.25
        feedback: Tills cannot share a customer. The last round is not full, but it takes just as long.
      - id: last-round-dropped
        answer: =(rounds - 1) * 60 * job_min
        feedback: That is when the last customer reaches a till. They still have to be served.
explanation:
  - >-
    **Count the rounds.** {{ rounds - 1 }} full rounds serve {{ (rounds - 1) * cashiers }} customers, which
    leaves {{ customers % cashiers }} for one more: {{ rounds }} rounds.
  - >-
    **Time them.** {{ rounds }} × {{ job_min }} min = **{{ rounds * job_min }} min**. One till would have
    needed {{ customers * job_min }} min, and no customer had to do anything differently.
