id: what-order-is-promised
title: What order does a topic promise?
tags: [kafka, ordering, keys]
params:
  ids: {min: 11, max: 49, count: 3, distinct: true}
  lanes: {min: 0, max: 2, count: 3}
  shown: [0, 1, 2, 0, 1]
  events: [created, created, created, paid, paid]
require:
  - len(unique(lanes)) == 2
text: |
  One producer sends five events, in this order, to a topic keyed by order id. A classic group reads
  it with one consumer for each partition, and each consumer handles one event at a time.

  {{ table(["event", "order", "says", "partition"], [[n + 1, ids[shown[n]], events[n], lanes[shown[n]]] for n in range(5)]) }}
parts:
  - id: certain
    type: multi_choice
    prompt: Which of these are certain, however fast or slow each consumer is?
    hints:
      - Kafka keeps the order of a partition, and no other.
    options:
      - id: same-key
        text: Event 1 is handled before event 4
        credit: 1
      - id: first-second
        text: Event 1 is handled before event 2
        credit: =lanes[0] == lanes[1]
      - id: second-third
        text: Event 2 is handled before event 3
        credit: =lanes[1] == lanes[2]
      - id: third-first
        text: Event 3 is handled before event 4
        credit: =lanes[2] == lanes[0]
explanation:
  - >-
    **One key stays in order**, because all its events go to one partition. So event 1 is handled
    before event 4.
  - >-
    **Orders {{ listing([ids[n] for n in range(3) if count(lanes, lanes[n]) == 2]) }} share a partition**, so
    their events are also handled in the order sent. That is an accident of hashing, and not something
    to build on.
  - >-
    **Across partitions nothing is promised.** The consumer of order
    {{ [ids[n] for n in range(3) if count(lanes, lanes[n]) == 1][0] }} may be far ahead of the other, or far
    behind.
