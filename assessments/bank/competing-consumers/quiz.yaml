title: Competing consumers
description: How RabbitMQ, SQS, Kafka and BullMQ share one backlog among several consumers.
items:
  - {question: checkout-lanes, points: 1}
  - {question: enough-consumers, points: 2}
  - {question: round-robin-dispatch, points: 2}
  - {question: prefetch-one, points: 2}
  - {question: prefetch-window, points: 2}
  - {question: pollers-of-two-speeds, points: 2}
  - {question: one-consumer-down, points: 2}
  - {question: three-brokers, points: 3}
  - {question: visibility-timeout, points: 2}
  - {question: webhook-back-off, points: 2}
