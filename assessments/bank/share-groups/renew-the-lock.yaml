id: renew-the-lock
title: A job that outlasts its lock
tags: [share-groups, locks]
params:
  lock_s: {choice: [15, 20, 25, 30]}
  job_s: {min: 32, max: 112, step: 5}
  limit: {min: 3, max: 6}
  renew_s: =lock_s - 5
  renewals: =ceil((job_s - lock_s) / renew_s)
scenario:
  broker: {type: kafka_share, max_poll_records: 1, lock_timeout: =lock_s, max_deliveries: =limit}
  consumers: {count: =limit}
  workload:
    - {jobs: 1, job_time: =job_s, name: video}
text: |
  Encoding a video takes **{{ job_s }} s**. The job is read by a share group of {{ limit }} idle members, in explicit
  mode, with a **lock of {{ lock_s }} s** and a delivery limit of {{ limit }}. Today the lock expires in the middle of
  every try, so the video is encoded again and again and the record ends up archived.
parts:
  - id: cure
    type: multi_choice
    prompt: Which of these changes, each made alone, get the record accepted on its first delivery?
    goals:
      - {test: sim.completed == 1 and sim.redelivered == 0, text: it is accepted on its first delivery}
    options:
      - {id: renew, text: Renew the lock while the job runs, set: {broker.renew_locks: true}}
      - {id: longer-lock, text: Raise the lock to 60 s, set: {broker.lock_timeout: 60 s}}
      - {id: higher-limit, text: Raise the delivery limit to 10, set: {broker.max_deliveries: 10}}
      - {id: more-members, text: Double the number of members, set: {consumers.count: =2 * limit}}
  - id: renewals
    type: number
    prompt: >-
      A renewal starts the {{ lock_s }} s afresh. If the member renews whenever 5 s of the lock are left, how
      many renewals does it take before the lock reaches past the end of the job?
    answer: =renewals
explanation:
  - >-
    **The lock has to last for the whole job**, or the acknowledgement is refused. Renewing does that for
    a job of any length. A lock of 60 s is {{ "also enough" if job_s < 60 else "still too short" }} for
    {{ job_s }} s. More members or deliveries only repeat the failure.
  - >-
    **Each renewal gains {{ renew_s }} s.** The lock's end moves from {{ lock_s }} s to
    {{ listing([lock_s + (n + 1) * renew_s for n in range(renewals)]) }} s, so it takes **{{ renewals }}** to get
    past {{ job_s }} s. The delivery count stays at 1.
