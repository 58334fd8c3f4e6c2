# Two messages are rejected and requeued until their third try, while others keep arriving.
broker: {type: rabbitmq, prefetch: 2, max_deliveries: 3}
consumers: {count: 2, slowdown: [1, 1.37]}
workload:
  - {jobs: 2, job_time: 310 ms, poison: true}
  - {jobs: 30, job_time: 190 ms, rate: 12}
