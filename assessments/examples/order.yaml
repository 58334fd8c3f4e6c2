id: order
title: The life of a message

text: A message is handled at least once.

parts:
  # List the steps in the right order. Learners see them shuffled.
  - id: steps
    type: order
    prompt: Put the steps in order.
    options:
      - The producer publishes it
      - The broker delivers it
      - The worker does the job
      - The worker acknowledges it

explanation: The acknowledgement comes last, so a crash
  before it leads to another delivery.
