id: caption-groups
title: Which message group id?
tags: [sqs-fifo, keys, ordering]
params:
  unit: {choice: [track, video]}
  workers: {choice: [16, 24, 32]}
  languages: {min: 4, max: 8}
  live_edits: {choice: [6, 8, 10]}
  recordings: {choice: [6, 8, 10]}
  channels: {choice: [2, 3]}
  edits: 2
  live: =languages * live_edits
  news: =live + recordings * 2 * edits
  jobs: =news + channels * 10 * edits
scenario:
  broker: {type: sqs_fifo, max_messages: 1}
  consumers: {count: =workers}
  entities: [channel, video, track]
  key: =unit
  keep_order: =unit
  workload:
    - {each: {channel: news, video: 1, track: =languages, job: =live_edits}, job_time: 500 ms}
    - {each: {channel: news, video: =recordings, track: 2, job: =edits}, job_time: 500 ms}
    - {each: {channel: =channels, video: 5, track: 2, job: =edits}, job_time: 500 ms}
text: |
  A channel has videos, and a video has one caption track for each language. Edits to the tracks wait
  in an SQS FIFO queue. **{{ workers }} consumers** each receive one edit at a time and take 500 ms to
  apply it. Tonight there are {{ thousands(jobs) }} edits:

  | from | videos | tracks in a video | edits to a track |
  | --- | ---: | ---: | ---: |
  | the news channel, live | 1 | {{ languages }} | {{ live_edits }} |
  | the news channel, recorded | {{ recordings }} | 2 | {{ edits }} |
  | each of {{ channels }} other channels | 5 | 2 | {{ edits }} |

  {{ "An edit replaces one track and touches no other" if unit == "track" else "An edit also moves timings that all the tracks of its video share" }},
  so **the edits of one {{ unit }} must be applied in order**.
parts:
  - id: group
    type: choice
    prompt: Which message group id empties the queue soonest while keeping that order?
    goals:
      - {test: sim.order_guaranteed, text: "each {{ unit }}'s edits stay in order"}
    minimize: sim.drain_time
    hints:
      - One group is worked on by one consumer at a time. Different groups run side by side.
    options:
      - {id: channel, text: The channel id, set: {key: channel}}
      - {id: video, text: The video id, set: {key: video}}
      - {id: track, text: The track id, set: {key: track}}
      - {id: edit, text: A new id for every edit, set: {key: job}}
explanation:
  - >-
    **Rule out what breaks the order.** SQS keeps order only inside a group, so a group must hold all
    the edits of a {{ unit }}. {{ "An id for every edit does not" if unit == "track" else "Neither the track id nor an id for every edit does" }}.
  - |
    **Find the largest group under each id.** It runs one edit at a time, so the queue cannot be
    empty before it is.

    | group id | largest group | takes at least |
    | --- | ---: | ---: |
    | channel | {{ thousands(news) }} edits | {{ duration(news / 2) }} |
    | video | {{ thousands(live) }} edits | {{ duration(live / 2) }} |
    | track | {{ thousands(live_edits) }} edits | {{ duration(live_edits / 2) }} |
  - >-
    **Take the narrowest id that keeps the order: the {{ unit }} id.** Anything wider makes unrelated
    edits wait for each other.
