id: falling-behind
title: When arrivals outrun the consumer
tags: [kafka, lag, oldest-age]
params:
  handled: {choice: [40, 80, 100, 200, 400, 500]}
  overload: {choice: [1.2, 1.25, 1.5, 2.5]}
  minutes: {choice: [3, 4, 5, 6, 8, 10, 12, 15, 20]}
  rate: =handled * overload
  seconds: =60 * minutes
  lag: =(rate - handled) * seconds
scenario:
  broker: {type: kafka}
  workload:
    - {job_time: =1 / handled, rate: =rate}
  until: =seconds
text: |
  A sale begins, and a partition with no lag starts to receive **{{ thousands(rate) }} messages a second**.
  Its consumer works through them in order at **{{ handled }} a second**. This goes on for
  **{{ minutes }} minutes**.
parts:
  - id: lag
    type: number
    prompt: What is the lag then?
    answer: =sim.unfinished
    tolerance: 1%
  - id: age
    type: duration
    prompt: How old is the oldest unfinished message then?
    answer: =seconds - sim.completed / rate
    follow: =answers.lag / rate
    tolerance: 1%
    hints:
      - The unfinished messages are the newest ones. How long did that many take to arrive?
    mistakes:
      - id: time-to-drain
        answer: =lag / handled
        feedback: That is how long the newest message will wait. The oldest has waited less so far.
      - id: since-the-start
        answer: =seconds
        feedback: The first messages of the sale were finished long ago.
explanation:
  - >-
    **Lag grows by the difference of the rates.** ({{ thousands(rate) }} − {{ handled }}) × {{ seconds }} s =
    **{{ thousands(lag) }}** messages.
  - >-
    **Those are the latest {{ thousands(lag) }} to arrive**, so the oldest came {{ thousands(lag) }} ÷
    {{ thousands(rate) }} = **{{ duration(lag / rate) }}** ago.
  - >-
    **Neither figure levels off.** Both grow until capacity rises, intake is limited or work is shed.
