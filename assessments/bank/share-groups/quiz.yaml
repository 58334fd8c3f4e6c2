title: Share groups
description: Reading a Kafka topic as a queue, with a lock and a verdict for each record.
items:
  - {question: beyond-partitions, points: 1}
  - {question: passing-a-slow-record, points: 2}
  - {question: hot-share-partition, points: 2}
  - {question: acquire-mode, points: 2}
  - {question: accept-release-reject, points: 2}
  - {question: implicit-acknowledgement, points: 2}
  - {question: delivery-limit, points: 2}
  - {question: lock-expiry, points: 2}
  - {question: renew-the-lock, points: 2}
  - {question: start-offset-and-lag, points: 3}
