id: crash-between-commits
title: A crash between two commits
tags: [kafka, offsets, crash]
params:
  per_second: {choice: [2, 4, 5]}
  commit_s: {choice: [5, 10]}
  commits: {min: 2, max: 4}
  since: {min: 1, max: 4}
  session_s: {choice: [10, 30, 45]}
  left: {choice: [60, 80, 100]}
  crash_s: =commits * commit_s + since
  committed: =commits * commit_s * per_second
  jobs: =committed + left
scenario:
  broker: {type: kafka, commit: =commit_s, session_timeout: =session_s}
  consumers: {count: 2}
  workload:
    - {jobs: =jobs, job_time: =1 / per_second}
  events:
    - {at: =crash_s, crash: 0}
text: |
  A partition holds **{{ jobs }} records**, at offsets 0 to {{ jobs - 1 }}. At time 0 a consumer starts on
  them, one after another, finishing **{{ per_second }} a second**. At {{ commit_s }} s, {{ 2 * commit_s }} s and so on,
  **every {{ commit_s }} s**, it commits all that it has finished, the record that ends at that moment included.

  **At {{ crash_s }} s it crashes**, just after finishing a record. The group notices after a **session
  time-out of {{ session_s }} s**, and a spare consumer of the same speed takes over at once.
parts:
  - id: resume
    type: number
    prompt: At which offset does the spare start?
    answer: =crash_s * per_second - sim.duplicates
    hints:
      - A committed offset is the offset of the next record to read.
    mistakes:
      - id: where-it-stopped
        answer: =crash_s * per_second
        feedback: Only the crashed consumer knew how far it had got. The group knows the last commit.
      - id: last-record-read
        answer: =committed - 1
        credit: 0.5
        feedback: That is the last record that the commit covers. The committed offset is the next one.
      - id: from-the-start
        answer: 0
        feedback: The committed offset belongs to the group, so the spare has it too.
  - id: twice
    type: number
    prompt: How many records are finished twice?
    answer: =sim.duplicates
    follow: =crash_s * per_second - answers.resume
  - id: drain
    type: duration
    prompt: Counted from time 0, when is the last record finished?
    answer: =sim.drain_time
    follow: =crash_s + session_s + (jobs - answers.resume) / per_second
    mistakes:
      - id: noticed-at-once
        answer: =crash_s + left / per_second
        feedback: Nobody reads the partition until the session time-out has run out.
explanation:
  - >-
    **Find the last commit.** It was at {{ commits * commit_s }} s, after {{ commits * commit_s }} ×
    {{ per_second }} = {{ committed }} records: offsets 0 to {{ committed - 1 }}. The spare starts at
    **{{ committed }}**.
  - >-
    **Work since then is done again.** {{ since }} s × {{ per_second }} = **{{ since * per_second }}** records,
    which is why a handler must be safe to run twice.
  - >-
    **Add up the time.** The spare starts at {{ crash_s }} + {{ session_s }} = {{ crash_s + session_s }} s, and its
    {{ left }} records take {{ left / per_second }} s: **{{ duration(crash_s + session_s + left / per_second) }}**.
