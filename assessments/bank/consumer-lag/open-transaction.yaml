id: open-transaction
title: Lag behind an open transaction
tags: [kafka, lag, transactions]
params:
  handled: {choice: [2, 4, 5]}
  rate: {min: =handled + 2, max: 10}
  opened_s: {min: 20, max: 50, step: 10}
  now_s: {min: =opened_s + 5, max: =opened_s + 20, step: 5}
require:
  - handled * now_s < rate * opened_s
scenario:
  broker: {type: kafka, isolation: read_committed}
  workload:
    - {job_time: =1 / handled, rate: =rate}
  events:
    - {at: =opened_s, open_transaction: 1 min}
  until: =now_s
runs:
  uncommitted: {set: {broker.isolation: read_uncommitted}}
text: |
  From time 0, **{{ rate }} records a second** are written to an empty partition. Its consumer finishes
  **{{ handled }} a second**, and commits after each.

  **At {{ opened_s }} s** a producer begins a transaction, whose first record gets offset {{ rate * opened_s }}.
  It is **now {{ now_s }} s**. Records have kept arriving at the same rate, and the transaction is still open.
parts:
  - id: uncommitted
    type: number
    prompt: What is the consumer's lag if it reads with `read_uncommitted`?
    answer: =runs.uncommitted.reported_lag
    tolerance: 1
  - id: committed
    type: number
    prompt: And with `read_committed`?
    answer: =sim.reported_lag
    tolerance: 1
    hints:
      - A `read_committed` consumer may read only up to the last stable offset.
    mistakes:
      - id: high-watermark
        answer: =(rate - handled) * now_s
        feedback: Under `read_committed` the log seems to end at the first record of the open transaction.
explanation:
  - >-
    **The committed offset** is {{ handled }} × {{ now_s }} = {{ handled * now_s }} either way, since the consumer
    has not reached the transaction yet.
  - >-
    **`read_uncommitted` measures to the high watermark**, {{ rate }} × {{ now_s }} = {{ rate * now_s }}. The lag
    is {{ rate * now_s }} − {{ handled * now_s }} = **{{ (rate - handled) * now_s }}**.
  - >-
    **`read_committed` measures to the last stable offset**, which has stood at {{ rate * opened_s }} since the
    transaction began. The lag is {{ rate * opened_s }} − {{ handled * now_s }} =
    **{{ rate * opened_s - handled * now_s }}**, and it is falling while the real backlog grows.
