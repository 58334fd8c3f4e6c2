# A window of four holds back some of the slow consumer's share, but not all of it.
broker: {type: rabbitmq, prefetch: 4}
consumers: {count: 2, concurrency: 2, slowdown: [1, 3.7]}
workload:
  - {jobs: 60, job_time: 230 ms}
