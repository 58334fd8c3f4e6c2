id: best-option
title: Which change helps most?

params:
  partitions: {choice: [4, 6, 8]}
  per_partition: {min: 120, max: 600, step: 60}
  job_ms: {choice: [200, 400, 800]}

scenario:
  broker: {type: kafka, partitions: =partitions}
  consumers: {count: =partitions}
  workload:
    - jobs: =partitions * per_partition
      job_time: =job_ms / 1000

text: |
  Each night {{ partitions * per_partition }} jobs of
  {{ job_ms }} ms are spread evenly over a Kafka topic
  with {{ partitions }} partitions. A group of
  {{ partitions }} workers reads them, one job at a
  time each.

parts:
  # Every option is simulated, and the best one is the key.
  - id: change
    type: choice
    prompt: Which change ends tomorrow's run soonest?
    minimize: sim.drain_time
    options:
      - id: workers
        text: Three times the workers
        set: {consumers.count: =3 * partitions}
      - id: partitions
        text: Three times the partitions
        set: {broker.partitions: =3 * partitions}
      - id: both
        text: Twice the workers and twice the partitions
        set:
          consumers.count: =2 * partitions
          broker.partitions: =2 * partitions
