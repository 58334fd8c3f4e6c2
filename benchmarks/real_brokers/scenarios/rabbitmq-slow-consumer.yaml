# Unlimited prefetch deals by count, so the slow consumer sets the finish.
broker: {type: rabbitmq, prefetch: 0}
consumers: {count: 3, slowdown: [1, 2.7, 1]}
workload:
  - {jobs: 30, job_time: 170 ms}
