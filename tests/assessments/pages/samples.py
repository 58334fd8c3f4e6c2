"""Questions that between them have every kind of part."""

# The lesson's values: two of four graders take two partitions, 600 jobs of 300 ms, so 180 s.
BACKLOG = """\
id: backlog
scenario:
  broker: {type: kafka, partitions: 6}
  consumers: {count: 4}
  workload:
    - {jobs: 1800, job_time: 300 ms}
text: |
  1,800 jobs sit evenly on 6 partitions. A classic group of 4 graders reads them, one job at a time
  each, 300 ms a job.
parts:
  - id: drain
    type: duration
    prompt: When does the last job finish?
    answer: =sim.drain_time
    tolerance: 1%
    mistakes:
      - {id: even-split, answer: 135, feedback: A partition is dealt whole.}
"""

EVERY_PART = """\
id: every-part
scenario:
  broker: {type: kafka, partitions: 4}
  consumers: {count: 1}
  workload:
    - {jobs: 40, job_time: 1 s}
text: |
  40 jobs of 1 s sit on 4 partitions, which keep [[busy]] consumers busy at most. A partition is
  read in [[kind]] order.
parts:
  - {id: busy, type: number, answer: 4}
  - {id: kind, type: choice, prompt: Kind of order, answer: offset, options: [offset, random]}
  - id: broker
    type: choice
    prompt: Which has partitions?
    answer: Kafka
    options: [Kafka, SQS, BullMQ]
  - id: ordered
    type: multi_choice
    prompt: Which keep order?
    answer: [FIFO queues, Classic groups]
    options: [FIFO queues, Classic groups, Share groups]
  - id: steps
    type: order
    prompt: The life of a job
    options: [Produce, Deliver, Acknowledge]
  - id: units
    type: match
    prompt: The unit of each
    pairs:
      - {stem: Arrival rate, answer: jobs a second}
      - {stem: Mean wait, answer: seconds}
  - {id: name, type: text, prompt: "First in, first out, in short", answer: FIFO}
  - id: plan
    type: design
    prompt: Finish within 10 s.
    controls:
      broker.assignor: {choice: [range, round_robin], label: Assignor}
      consumers.count: {min: 1, max: 6, label: Consumers}
    goals:
      - {test: sim.drain_time <= 10}
"""

ESSAY = """\
id: essay
text: A fifth consumer joins a group that reads four partitions.
parts:
  - {id: why, type: essay, prompt: "Why does it sit idle?", guide: One consumer a partition.}
"""
