id: multi-choice
title: What is safe to do twice?

text: A broker may deliver the same message twice.

parts:
  - id: safe
    type: multi_choice
    prompt: Which handlers give the same result if it does?
    answer: [set, delete]
    options:
      - {id: set, text: Set the order's status to paid}
      - {id: delete, text: Delete the row with this id}
      - id: add
        text: Add 10 to the balance
        feedback: The second delivery adds 10 again.
      - {id: email, text: Send a receipt by email}

explanation: A handler is idempotent when running it
  again changes nothing more.
