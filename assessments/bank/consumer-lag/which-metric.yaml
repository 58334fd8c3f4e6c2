id: which-metric
title: Which metric answers the question?
tags: [lag, alerting]
params:
  service: {choice: [billing, search, shipping, email, fraud, loyalty]}
  partitions: {choice: [6, 8, 12, 16, 24, 32]}
  minutes: {choice: [2, 3, 5, 10, 15, 20]}
text: |
  You are on call for the `{{ service }}` consumer group, which reads a topic with {{ partitions }} partitions
  and moves records that keep failing to a dead-letter topic. Users were promised results within
  {{ minutes }} minutes. The group's total lag has just set off an alert.
parts:
  - id: metrics
    type: match
    prompt: Match each question to the metric that answers it most directly.
    pairs:
      - id: promise
        stem: Has anyone been waiting for more than {{ minutes }} minutes?
        answer: Age of the oldest unfinished record
      - id: skew
        stem: Is the backlog on one partition, or on all {{ partitions }}?
        answer: Offset lag of each partition
      - id: trend
        stem: Will the backlog shrink if we do nothing?
        answer: Consume rate beside produce rate
      - id: churn
        stem: Do consumers keep dropping out of the group?
        answer: Rebalances in the last hour
      - id: failing
        stem: Are records being given up on?
        answer: Writes to the dead-letter topic
    distractors: [Size of the topic on disk]
explanation:
  - >-
    **A promise in minutes needs a metric in minutes**: the age of the oldest record. The same count of
    records can be a second's work or an hour's.
  - >-
    **A total hides where the lag is**, so look at each partition. **A snapshot hides where it is going**,
    so compare the two rates.
  - >-
    **Rebalances and dead letters point to causes.** Each rebalance stops partitions for a while, and
    a dead-lettered record lowers the lag without having been handled.
