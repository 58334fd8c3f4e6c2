id: search-indexer
title: The fullest consumer, not the fullest partition
tags: [kafka, threads, drain-time]
params:
  first: {min: 2400, max: 5600, step: 800}
  second: {min: 1600, max: 3200, step: 800}
  quiet: {choice: [800, 1200, 1600, 2000]}
  threads: {choice: [4, 5, 8]}
  job_ms: {choice: [50, 100, 200]}
  jobs: =first + second + 2 * quiet
require:
  - first > second > quiet
scenario:
  broker: {type: kafka, partitions: 4, assignor: round_robin}
  consumers: {count: 2, concurrency: =threads, thread_by: key}
  workload:
    - {jobs: =first, job_time: =job_ms / 1000, keys: =first / 10, partition: 0}
    - {jobs: =quiet, job_time: =job_ms / 1000, keys: =quiet / 10, partition: 1}
    - {jobs: =second, job_time: =job_ms / 1000, keys: =second / 10, partition: 2}
    - {jobs: =quiet, job_time: =job_ms / 1000, keys: =quiet / 10, partition: 3}
text: |
  A chat service indexes messages from a Kafka topic keyed by room. Its classic group has two
  consumers, and the backlog is {{ thousands(jobs) }} messages, 10 from each room:

  | partition | messages | read by |
  | ---: | ---: | --- |
  | 0 | {{ thousands(first) }} | consumer 0 |
  | 1 | {{ thousands(quiet) }} | consumer 1 |
  | 2 | {{ thousands(second) }} | consumer 0 |
  | 3 | {{ thousands(quiet) }} | consumer 1 |

  Each consumer has **{{ threads }} threads** and picks the thread by room, so that its threads get
  equal shares of its rooms. A thread indexes one message at a time, in **{{ job_ms }} ms**.
parts:
  - id: drain
    type: duration
    prompt: When is the whole backlog indexed?
    answer: =sim.drain_time
    tolerance: 1%
    hints:
      - The threads belong to a consumer, not to a partition.
    mistakes:
      - id: even-split
        answer: =jobs * job_ms / 1000 / (2 * threads)
        feedback: The threads of consumer 1 cannot help with the partitions of consumer 0.
      - id: fullest-partition
        answer: =first * job_ms / 1000 / threads
        feedback: The same {{ threads }} threads also have to index partition 2.
      - id: no-threads
        answer: =(first + second) * job_ms / 1000
        feedback: That is the right consumer, but it indexes {{ threads }} rooms at a time.
explanation:
  - >-
    **Add up each consumer's partitions.** Consumer 0 has {{ thousands(first) }} +
    {{ thousands(second) }} = {{ thousands(first + second) }} messages, and consumer 1 has
    {{ thousands(2 * quiet) }}.
  - >-
    **Share the larger load among its threads.** {{ thousands(first + second) }} ÷ {{ threads }} =
    {{ thousands((first + second) / threads) }} messages for each.
  - >-
    **Time one thread.** {{ thousands((first + second) / threads) }} × {{ job_ms }} ms =
    **{{ duration((first + second) / threads * job_ms / 1000) }}**.
