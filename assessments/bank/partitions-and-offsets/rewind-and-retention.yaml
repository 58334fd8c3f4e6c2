id: rewind-and-retention
title: How far back can a group rewind?
tags: [kafka, offsets, retention]
params:
  per_day: {choice: [6, 8, 12, 24]}
  retention_days: {choice: [3, 4, 5, 7]}
  bug_days: {min: 2, max: 10}
  age_days: {choice: [12, 14, 15]}
  day: 86400
  days: =min(retention_days, bug_days)
require:
  - bug_days != retention_days
scenario:
  broker: {type: kafka, retention: =retention_days * day}
  workload:
    - {jobs: =age_days * per_day, job_time: 1 min, rate: =per_day / day, start: 30 min}
  events:
    - {at: =age_days * day, rewind_to: =(age_days - bug_days) * day}
text: |
  For exactly **{{ age_days }} days** a weather station has sent **{{ per_day }} readings a day**, evenly spaced, to
  a topic with one partition, starting at offset 0. The topic's **retention is {{ retention_days }} days**;
  assume that a record is deleted the moment it is older.

  The consumer group has read everything. But a bug has spoiled its results for **the last
  {{ bug_days }} days**, so you fix it and move the group's offset back to the start of the bug, or as near
  to that as you can.
parts:
  - id: again
    type: number
    prompt: How many readings does the group read again?
    answer: =sim.redelivered
    hints:
      - Reading a record does not delete it. What does?
    mistakes:
      - id: reading-deletes
        answer: 0
        feedback: Reading only moves the group's offset. The records stay until retention removes them.
      - id: longer-span
        answer: =max(retention_days, bug_days) * per_day
        feedback: >-
          {{ "Readings older than the retention are gone, wherever the offset points." if bug_days > retention_days else "The topic holds that many, but the offset only goes back to the start of the bug." }}
  - id: offset
    type: number
    prompt: At which offset does it start again?
    answer: =age_days * per_day - sim.redelivered
    follow: =age_days * per_day - answers.again
explanation:
  - >-
    **Take the shorter span.** You want {{ bug_days }} days and the topic keeps {{ retention_days }}, so the
    group reads {{ days }} × {{ per_day }} = **{{ days * per_day }}** readings again.
  - >-
    **Count back from the end.** Deleting old records does not renumber the rest. The next new reading
    will get offset {{ age_days }} × {{ per_day }} = {{ age_days * per_day }}, so the group starts at
    {{ age_days * per_day }} − {{ days * per_day }} = **{{ (age_days - days) * per_day }}**. The picture
    spans all {{ age_days }} days, so the second reading is only its last sliver.
