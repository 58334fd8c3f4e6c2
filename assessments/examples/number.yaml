id: number
title: Little's law

# Each learner is given their own values.
params:
  rate: {min: 20, max: 90, step: 5}
  seconds: {min: 1.5, max: 6, step: 0.5}

text: |
  A service takes in {{ rate }} requests a second, and
  each spends {{ seconds }} s in it on average.

parts:
  - id: inside
    type: number
    prompt: How many requests are inside it, on average?
    answer: =rate * seconds
    tolerance: 1%
    mistakes:
      - id: divided
        answer: =rate / seconds
        feedback: The longer each stays, the more are inside.

explanation: |
  By Little's law, $L = \lambda W$, which is
  {{ rate }} × {{ seconds }} = {{ rate * seconds }}.
