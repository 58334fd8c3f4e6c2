id: key-to-partition
title: Where a key lands, before and after adding partitions
tags: [kafka, keys, partitions]
params:
  before: {min: 3, max: 6}
  after: {choice: [=before + 1, =before + 2, =2 * before]}
  hashes: {min: 20, max: 99, count: 4, distinct: true}
  orders: [2071, 2072, 2073, 2074]
  moves: =[h % before != h % after for h in hashes]
require:
  - any(moves) and not all(moves)
text: |
  A topic with **{{ before }} partitions**, numbered from 0, is keyed by order id. The producer hashes the
  key and takes the remainder after dividing by the number of partitions. Real hashes are far
  larger than these, but work the same way.

  {{ table(["order", "hash of its id"], zip(orders, hashes)) }}
parts:
  - id: partition
    type: number
    prompt: Which partition holds the events of order {{ orders[0] }}?
    answer: =hashes[0] % before
  - id: moved
    type: multi_choice
    prompt: >-
      The topic is grown to **{{ after }} partitions**. Which orders will have their new events on a
      different partition from their old ones?
    shuffle: false
    hints:
      - Records that are already written stay where they are.
    options:
      - {id: first, text: "Order {{ orders[0] }}", credit: "=moves[0]"}
      - {id: second, text: "Order {{ orders[1] }}", credit: "=moves[1]"}
      - {id: third, text: "Order {{ orders[2] }}", credit: "=moves[2]"}
      - {id: fourth, text: "Order {{ orders[3] }}", credit: "=moves[3]"}
explanation:
  - |
    **Take each remainder twice.** Order {{ orders[0] }} starts on partition **{{ hashes[0] % before }}**.

    {{ table(["order", "hash", "mod " + str(before), "mod " + str(after), "moves?"], [[orders[n], hashes[n], hashes[n] % before, hashes[n] % after, "yes" if moves[n] else "no"] for n in range(4)]) }}
  - >-
    **An order that moves can lose its sequence.** Its old events stay behind, so two consumers may be
    working on it at once, and a new event can overtake an old one.
