id: caption-groups
title: Which message group id?
params:
  workers: {choice: [16, 24, 32]}
  languages: {min: 4, max: 8}
  unit: {choice: [video, track]}
scenario:
  broker: {type: sqs_fifo, max_messages: 1}
  consumers: {count: =workers}
  entities: [channel, video, track]
  keep_order: =unit
  workload:
    - {each: {channel: news, video: 1, track: =languages, job: 100}, job_time: 500 ms}
    - {each: {channel: news, video: 30, track: 2, job: 10}, job_time: 500 ms}
    - {each: {channel: 36, video: 5, track: 2, job: 10}, job_time: 500 ms}
text: |
  {{ workers }} consumers apply these edits. Each {{ unit }}'s edits must stay in order.
  {{ workload_table }}
parts:
  - id: group
    type: choice
    prompt: Which group id empties the queue soonest, in order?
    goals: [sim.order_guaranteed]
    minimize: sim.drain_time
    options:
      - {id: channel, text: The channel, set: {key: channel}}
      - {id: video, text: The video, set: {key: video}}
      - {id: track, text: The track, set: {key: track}}
      - {id: edit, text: The edit, set: {key: job}}
  - id: plan
    type: design
    prompt: Finish within seven minutes on at most ten consumers. The oldest edit is served first.
    controls:
      key: {choice: [channel, video, track, job]}
      consumers.count: {min: 1, max: 10}
    goals:
      - {test: sim.order_guaranteed, required: true}
      - {test: sim.drain_time <= 420}
