id: offset-lag
title: Reading lag from offsets
tags: [kafka, lag, offsets]
params:
  committed: {min: 1000, max: 9000, step: 100, count: 3}
  lags: {min: 100, max: 900, step: 50, count: 3, distinct: true}
  fetched: {min: 20, max: 80, step: 10, count: 3}
text: |
  These are the offsets of a consumer group. The **high watermark** is the offset after the last record
  that can be read. The **position** is the next record that the consumer will fetch, and
  **committed** is where the group would start again after a crash. No transactions are used.

  {{ table(["partition", "committed", "position", "high watermark"], [[n, thousands(committed[n]), thousands(committed[n] + fetched[n]), thousands(committed[n] + lags[n])] for n in range(3)]) }}
parts:
  - id: total
    type: number
    prompt: What total lag does a monitoring tool report for the group?
    answer: =sum(lags)
    hints:
      - The tool asks the broker, which does not know what a consumer has in its memory.
    mistakes:
      - id: from-position
        answer: =sum(lags) - sum(fetched)
        feedback: A fetched record may not be handled yet. The group's lag counts from the committed offset.
      - id: off-by-one
        answer: =sum(lags) + 3
        credit: 0.5
        feedback: The high watermark is already one past the last record, so there is nothing to add.
  - id: worst
    type: number
    prompt: Which partition is furthest behind?
    answer: =index(lags, max(lags))
explanation:
  - |
    **Lag is the high watermark minus the committed offset**, for each partition.

    {{ table(["partition", "high watermark − committed", "lag"], [[n, thousands(committed[n] + lags[n]) + " − " + thousands(committed[n]), lags[n]] for n in range(3)]) }}
  - >-
    **The total** is {{ join(lags, " + ") }} = **{{ thousands(sum(lags)) }}**, and partition
    **{{ index(lags, max(lags)) }}** is furthest behind. A high offset alone only means a long history.
