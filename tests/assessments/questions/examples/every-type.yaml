id: every-type
tags: [example]
rows:
  - {arrivals: 3, service: 5}
  - {arrivals: 7.5, service: 10}
params:
  waits: {min: 1, max: 9, count: 3, distinct: true}
  load: =arrivals / service
require:
  - sum(waits) > 6
text: |
  With $\lambda = {{ arrivals }}$ and $\mu = {{ service }}$ the load is [[load]].
  Three jobs wait {{ listing(waits) }} seconds.
parts:
  - {id: load, type: number, prompt: The load, answer: =load, figures: 2, hints: [Divide.]}
  - id: total
    type: duration
    answer: =sum(waits)
    tolerance: 0.5
    answers:
      - {min: 100, max: 200, credit: 0.5}
    mistakes:
      - {id: longest, answer: =max(waits), feedback: Add them.}
  - id: stable
    type: choice
    options:
      - {id: stable, text: Stable, credit: =load < 1}
      - {id: unstable, text: Unstable, credit: =load >= 1}
  - {id: helps, type: multi_choice, answer: [Faster, Fewer], options: [Faster, Fewer, Louder]}
  - {id: life, type: order, options: [Arrive, Wait, Leave]}
  - id: units
    type: match
    pairs:
      - {stem: Wait, answer: seconds}
      - {stem: Lag, answer: jobs}
  - {id: name, type: text, answer: FIFO, points: 2}
  - {id: why, type: essay, guide: Mentions the load.}
explanation:
  - The load is {{ load }}.
  - The waits come to {{ duration(answers.total) }}.
