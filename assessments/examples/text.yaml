id: text
title: Name the discipline

text: A queue always serves the job that has waited longest.

parts:
  - id: discipline
    type: text
    prompt: What is this discipline called?
    answer: FIFO
    answers:
      - {answer: FCFS}
      - {pattern: "first*first*"}  # * is any text
    mistakes:
      - {id: stack, answer: LIFO, feedback: That is a stack.}
