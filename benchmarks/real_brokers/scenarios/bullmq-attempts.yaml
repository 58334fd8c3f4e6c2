# A failed job goes to the back of the queue, so its last two tries run after everything else.
broker: {type: bullmq, max_deliveries: 3}
consumers: {count: 2}
workload:
  - {jobs: 1, job_time: 700 ms, poison: true}
  - {jobs: 20, job_time: 260 ms}
