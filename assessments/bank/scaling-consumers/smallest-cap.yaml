id: smallest-cap
title: Consumers, groups or the database?
tags: [sqs-fifo, downstream, drain-time]
params:
  at_once: {min: 3, max: 8}
  caps: {choice: [=at_once, =2 * at_once, =3 * at_once], count: 3, distinct: true}
  per_shop: {choice: [4, 6, 10]}
  job_s: {choice: [0.5, 2, 5]}
  consumers: =caps[0]
  shops: =caps[1]
  connections: =caps[2]
  jobs: =shops * per_shop
scenario:
  broker: {type: sqs_fifo}
  consumers: {count: =consumers}
  downstream: {limit: =connections}
  workload:
    - {jobs: =jobs, job_time: =job_s, keys: =shops, order: interleaved, name: shop}
text: |
  Stock updates wait in an SQS FIFO queue, with the shop as the message group id. The backlog is
  **{{ per_shop }} updates** from each of **{{ shops }} shops**, and the shops take turns.

  **{{ consumers }} consumers** each receive one update at a time. An update needs one of the
  database's **{{ connections }} connections** for all of the **{{ job_s }} s** that it takes.
parts:
  - id: at_once
    type: number
    prompt: At most how many updates run at once?
    answer: =sim.peak_concurrency
    hints:
      - A running update needs a consumer, a connection and a group with nothing else in flight.
  - id: cap
    type: choice
    prompt: What would have to grow for more to run at once?
    options:
      - {id: consumers, text: The number of consumers, credit: =consumers == at_once}
      - {id: groups, text: The number of message groups, credit: =shops == at_once}
      - {id: connections, text: The number of connections, credit: =connections == at_once}
  - id: drain
    type: duration
    prompt: If that many run from start to finish, how long does the backlog take?
    answer: =jobs * job_s / sim.peak_concurrency
    follow: =jobs * job_s / answers.at_once
    tolerance: 1%
explanation:
  - >-
    **Take the smallest of three caps.** There are {{ consumers }} consumers, {{ shops }} groups and
    {{ connections }} connections, so **{{ at_once }}** updates run at once.
  - >-
    **Only the smallest is worth raising.** Here it is the
    **{{ ["consumers", "message groups", "connections"][index(caps, at_once)] }}**. More of either of
    the others would only add to what waits.
  - >-
    **Divide the work by it.** {{ shops }} × {{ per_shop }} × {{ job_s }} s ÷ {{ at_once }} =
    **{{ duration(jobs * job_s / at_once) }}**.
