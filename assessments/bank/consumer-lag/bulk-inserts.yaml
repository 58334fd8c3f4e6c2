id: bulk-inserts
title: One write for many rows
tags: [kafka, batching, downstream]
params:
  jobs: {choice: [200, 300, 400, 500, 600]}
  parse_ms: {choice: [5, 10, 20]}
  write_ms: {choice: [40, 50, 80, 100, 200]}
  batch: {choice: [10, 20, 25, 50]}
  writes: =jobs / batch
scenario:
  broker: {type: kafka}
  downstream: {write_time: =write_ms / 1000, batch_size: =batch}
  workload:
    - {jobs: =jobs, job_time: =parse_ms / 1000}
text: |
  One consumer has a backlog of **{{ jobs }} records**. It spends **{{ parse_ms }} ms** turning a record into a row,
  and then waits **{{ write_ms }} ms** for a distant database to insert it.

  You change it to collect **{{ batch }} rows for each insert**. Nearly all of an insert's time is the round
  trip, so assume that it still takes {{ write_ms }} ms. The consumer does nothing else while it waits.
parts:
  - id: drain
    type: duration
    prompt: How long does the backlog take now?
    answer: =sim.drain_time
    tolerance: 1%
    hints:
      - Which cost is paid for each record, and which for each batch?
    mistakes:
      - id: everything-shrinks
        answer: =writes * (parse_ms + write_ms) / 1000
        feedback: Only the write is shared. Each record still takes its {{ parse_ms }} ms.
      - id: write-for-each-row
        answer: =jobs * (parse_ms + write_ms) / 1000
        feedback: That is the time before the change.
explanation:
  - >-
    **Every record is still turned into a row.** {{ jobs }} × {{ parse_ms }} ms = {{ jobs * parse_ms / 1000 }} s.
  - >-
    **There are far fewer writes.** {{ jobs }} ÷ {{ batch }} = {{ writes }}, and {{ writes }} × {{ write_ms }} ms =
    {{ writes * write_ms / 1000 }} s.
  - >-
    **Together: {{ (jobs * parse_ms + writes * write_ms) / 1000 }} s**, down from
    {{ jobs * (parse_ms + write_ms) / 1000 }} s. No batch size could bring it below
    {{ jobs * parse_ms / 1000 }} s.
