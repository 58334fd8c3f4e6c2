id: three-brokers
title: The same consumers on three brokers
tags: [kafka, rabbitmq, sqs, slow-consumer]
params:
  consumers: {min: 4, max: 8}
  partitions: {min: 2, max: =consumers - 2}
  ratio: {min: 2, max: 6}
  size: {min: 1, max: 5}
  pace: =(consumers - 1) * ratio + 1
  jobs: =size * lcm(consumers, partitions, pace)
require:
  - 40 <= jobs <= 900
scenario:
  broker: {type: rabbitmq}
  consumers:
    count: =consumers
    slowdown: =[ratio if n == 0 else 1 for n in range(consumers)]
  workload:
    - {jobs: =jobs, job_time: 1 s}
runs:
  kafka: {set: {broker.type: kafka, broker.partitions: =partitions}}
  sqs: {set: {broker.type: sqs}}
text: |
  **{{ consumers }} consumers** are waiting when **{{ jobs }} messages** arrive at once. Each works on one
  message at a time. One of them is slow and takes **{{ ratio }} s** over a message; the others take **1 s**.
parts:
  - id: shares
    type: match
    prompt: How many messages does the slow consumer handle on each broker?
    pairs:
      - id: rabbitmq
        stem: RabbitMQ, with no prefetch limit
        answer: "{{ sim.jobs_per_consumer[0] }}"
      - id: kafka
        stem: Kafka, where it owns one of {{ partitions }} equally full partitions
        answer: "{{ runs.kafka.jobs_per_consumer[0] }}"
      - id: sqs
        stem: Standard SQS, one message in each receive
        answer: "{{ runs.sqs.jobs_per_consumer[0] }}"
    distractors: ["{{ jobs }}", "0"]
explanation:
  - >-
    **RabbitMQ pushes to each consumer in turn**, whatever its speed: {{ jobs }} ÷ {{ consumers }} =
    **{{ jobs / consumers }}**. This is the run in the picture.
  - >-
    **Kafka assigns partitions.** The slow consumer gets all of its own, even while
    {{ consumers - partitions }} consumers have none: {{ jobs }} ÷ {{ partitions }} = **{{ jobs / partitions }}**.
  - >-
    **SQS waits to be asked.** While the slow consumer does 1 message, the others do
    {{ consumers - 1 }} × {{ ratio }}, so it gets 1 in {{ pace }}: {{ jobs }} ÷ {{ pace }} = **{{ jobs / pace }}**.
