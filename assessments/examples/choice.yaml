id: choice
title: What happens to the backlog?

params:
  arriving: {min: 40, max: 60, step: 5}
  served: {min: 40, max: 60, step: 5}

text: |
  A queue holds a backlog. {{ arriving }} jobs arrive
  each second, and its workers finish {{ served }}.

parts:
  # For a key that never varies, write `answer: grows` instead.
  - id: backlog
    type: choice
    prompt: What happens to the backlog?
    options:
      - id: grows
        text: It grows
        credit: =arriving > served
      - id: shrinks
        text: It shrinks
        credit: =arriving < served
      - id: stays
        text: It stays the same
        credit: =arriving == served

explanation: |
  The backlog changes by {{ arriving }} − {{ served }}
  = {{ arriving - served }} jobs each second.
