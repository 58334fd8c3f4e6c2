# Fifteen slots run the jobs of one key side by side.
broker: {type: bullmq}
consumers: {count: 3, concurrency: 5}
workload:
  - {jobs: 150, job_time: 450 ms, keys: 30}
