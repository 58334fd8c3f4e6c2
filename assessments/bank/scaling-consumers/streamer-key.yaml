id: streamer-key
title: One account, many streams
tags: [kafka, keys, hot-key, ordering]
params:
  partitions: {choice: [8, 12, 16]}
  streams: {choice: [4, 5, 6, 8]}
  per_stream: {choice: [300, 400, 500]}
  small: {choice: [96, 144, 192, 240]}
  job_ms: {choice: [100, 200, 300]}
  hot: =streams * per_stream
  neighbours: =ceil(small / partitions)
  today: =(hot + 10 * neighbours) * job_ms / 1000
  rekeyed: =(per_stream + 10 * neighbours) * job_ms / 1000
  target_min: =floor(rekeyed * 1.5 / 60) + 1
require:
  - target_min * 60 < hot * job_ms / 1000
scenario:
  broker: {type: kafka, partitions: =partitions}
  consumers: {count: =partitions}
  entities: [account, stream]
  key: account
  keep_order: stream
  workload:
    - {each: {account: 1, stream: =streams, job: =per_stream}, job_time: =job_ms / 1000}
    - {each: {account: =small, stream: 1, job: 10}, job_time: =job_ms / 1000}
text: |
  Events that update the counters of live streams are keyed by account, on a Kafka topic with
  **{{ partitions }} partitions** and a classic group of {{ partitions }} consumers. A consumer applies one event
  at a time, in **{{ job_ms }} ms**. The events of **one stream** must be applied in order.

  Every night's backlog looks the same. One broadcaster runs **{{ streams }} streams** from a single
  account, with **{{ per_stream }} events each**. Another {{ small }} accounts have one stream and 10 events
  each, and **{{ neighbours }}** of them share the broadcaster's partition. Assume that keys of any kind
  spread over the partitions as evenly as they can.
parts:
  - id: today
    type: duration
    prompt: How long does a night's backlog take now?
    answer: =sim.drain_time
    tolerance: 1%
    mistakes:
      - id: hot-key-alone
        answer: =hot * job_ms / 1000
        credit: 0.25
        feedback: The broadcaster's partition also holds the events of {{ neighbours }} small accounts.
  - id: change
    type: choice
    prompt: >-
      Which change, made before tomorrow's events are sent, brings that under
      {{ plural(target_min, "minute") }} with every stream in order?
    goals:
      - {test: sim.order_guaranteed, text: each stream's events stay in order}
      - {test: sim.drain_time < 60 * target_min, text: "it takes under {{ target_min }} min"}
    options:
      - {id: stream, text: Key the events by stream id, set: {key: stream}}
      - {id: event, text: Key the events by event id, set: {key: job}}
      - id: partitions
        text: Use {{ 2 * partitions }} partitions and {{ 2 * partitions }} consumers
        set: {broker.partitions: =2 * partitions, consumers.count: =2 * partitions}
      - id: consumers
        text: Run {{ 2 * partitions }} consumers on the same partitions
        set: {consumers.count: =2 * partitions}
explanation:
  - >-
    **Today one partition sets the finish.** It holds {{ streams }} × {{ per_stream }} +
    {{ neighbours }} × 10 = {{ thousands(hot + 10 * neighbours) }} events, which at {{ job_ms }} ms take
    **{{ duration(today) }}**.
  - >-
    **More partitions or consumers cannot split a key.** The broadcaster's {{ thousands(hot) }} events
    alone take {{ duration(hot * job_ms / 1000) }}.
  - >-
    **Key by stream id.** The {{ streams }} streams go to different partitions, and the fullest then
    holds {{ per_stream }} + {{ neighbours }} × 10 = {{ thousands(per_stream + 10 * neighbours) }} events:
    {{ duration(rekeyed) }}. An event id spreads them further, but scatters each stream over several
    consumers.
