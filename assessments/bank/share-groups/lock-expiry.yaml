id: lock-expiry
title: Locks held by a member that has died
tags: [share-groups, locks, crash]
params:
  lock_s: {choice: [25, 30, 35, 40]}
  jobs: {min: 6, max: 12}
  job_s: {choice: [1, 1.5, 2]}
  finished: {min: 2, max: 5}
  crash_s: =(finished + 0.5) * job_s
scenario:
  broker: {type: kafka_share, lock_timeout: =lock_s, session_timeout: 45 s}
  workload:
    - {jobs: =jobs, job_time: =job_s}
  events:
    - {at: 1 s, scale_to: 2}
    - {at: =crash_s, crash: 0}
text: |
  At time 0 a member of a share group acquires all **{{ jobs }} records** of a partition in one poll. The
  **lock lasts {{ lock_s }} s**. The member handles them one after another, **{{ job_s }} s** each, and its
  acknowledgements will go to the broker with its next poll.

  **At {{ crash_s }} s its machine loses power**, with {{ finished }} records finished. The broker will not miss its
  heartbeats until 45 s after that. A second member, just as fast, has been polling the partition since 1 s.
parts:
  - id: again
    type: number
    prompt: How many records are delivered a second time?
    answer: =sim.redelivered
    mistakes:
      - id: finished-means-acknowledged
        answer: =jobs - finished
        feedback: The {{ finished }} finished records were never acknowledged, because the next poll never came.
  - id: drain
    type: duration
    prompt: Counted from time 0, when has the second member finished them?
    answer: =sim.drain_time
    follow: =lock_s + answers.again * job_s
    hints:
      - When does a lock start to run?
    mistakes:
      - id: timed-from-the-crash
        answer: =crash_s + lock_s + jobs * job_s
        feedback: The lock runs from the moment of acquiring, not from the crash.
      - id: released-at-once
        answer: =crash_s + jobs * job_s
        feedback: The broker cannot tell a dead member from a busy one. It waits for the lock to expire.
explanation:
  - >-
    **The broker has heard nothing**, so all **{{ jobs }}** records are still acquired, and {{ finished }} of them
    will be handled twice.
  - >-
    **Their locks expire together at {{ lock_s }} s.** The records become available, and the second member
    acquires them.
  - >-
    **It does them all.** {{ lock_s }} s + {{ jobs }} × {{ job_s }} s = **{{ duration(lock_s + jobs * job_s) }}**.
