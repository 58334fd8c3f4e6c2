id: design
title: Size a consumer group

params:
  jobs: {min: 1200, max: 3600, step: 120}
  job_ms: {choice: [400, 500, 600]}
  enough: {min: 4, max: 6}
  deadline: =ceil(jobs * job_ms / 1000 / enough)

scenario:
  broker: {type: kafka, partitions: 1}
  consumers: {count: 1}
  workload:
    - {jobs: =jobs, job_time: =job_ms / 1000}

text: |
  {{ thousands(jobs) }} jobs of {{ job_ms }} ms will be
  spread evenly over a new Kafka topic. Each worker
  runs one job at a time.

parts:
  # The learner sets the controls, and their design is simulated.
  - id: plan
    type: design
    prompt: Finish within {{ duration(deadline) }}, on as
      few workers as you can.
    controls:
      broker.partitions: {min: 1, max: 12, label: Partitions}
      consumers.count: {min: 1, max: 12, label: Workers}
    goals:
      - test: sim.drain_time <= deadline
        text: It finishes in time
        required: true
      - test: design.consumers.count <= enough
        text: It uses no more workers than it must
