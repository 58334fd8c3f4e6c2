id: essay
title: A job that always fails

text: One job on a partition fails every time it is tried.

parts:
  # Staff mark this by hand.
  - id: plan
    type: essay
    prompt: What happens to the jobs behind it, and what
      would you do about it?
    points: 3
    guide: One point each for head-of-line blocking, a limit
      on tries, and a dead-letter queue that someone watches.
