id: enough-consumers
title: How many consumers are enough?
tags: [sqs, design, capacity]
params:
  needed: {min: 4, max: 15}
  job_s: {choice: [2, 3, 4, 5, 6]}
  deadline_min: {choice: [2, 3, 4, 5]}
  each: =deadline_min * 60 / job_s
  jobs: =floor((needed - 0.6) * each / 10) * 10
require:
  - jobs > (needed - 1) * each
scenario:
  broker: {type: sqs}
  consumers: {count: =needed}
  workload:
    - {jobs: =jobs, job_time: =job_s}
text: |
  At the end of the month **{{ thousands(jobs) }} payslips** are put on a standard SQS queue at once. A consumer
  receives one at a time and renders it in **{{ job_s }} s**. They may be rendered in any order, and
  nothing but the number of consumers limits how many run at once.
parts:
  - id: fleet
    type: design
    prompt: Have every payslip ready within {{ deadline_min }} minutes, with as few consumers as you can.
    controls:
      consumers.count: {min: 1, max: 30, label: Consumers}
    goals:
      - {test: sim.drain_time <= 60 * deadline_min, required: true, text: Every payslip is ready in time}
      - {test: design.consumers.count <= needed + 1, text: At most one consumer to spare}
      - {test: design.consumers.count <= needed, weight: 2, text: No consumer to spare}
    answer: {consumers.count: =needed}
    hints:
      - How many payslips can one consumer render before the deadline?
explanation:
  - >-
    **Work out what one consumer can do.** {{ 60 * deadline_min }} s ÷ {{ job_s }} s = {{ each }} payslips.
  - >-
    **Divide, and round up.** {{ needed - 1 }} consumers manage only {{ thousands((needed - 1) * each) }} of
    the {{ thousands(jobs) }}, so it takes **{{ needed }}**. They finish after
    {{ duration(ceil(jobs / needed) * job_s) }}.
