id: match
title: Words for a queue's health

text: A dashboard shows three figures.

parts:
  - id: meanings
    type: match
    prompt: Match each to what it measures.
    pairs:
      - {stem: Lag, answer: Jobs not yet finished}
      - {stem: Throughput, answer: Jobs finished each second}
      - {stem: Latency, answer: Time from arrival to finish}
    distractors: [Workers that are idle]
