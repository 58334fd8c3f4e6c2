id: longest-wait
title: The longest queue is not the longest wait
tags: [alerting, drain-time]
params:
  waits: {choice: [5, 10, 20, 30, 60, 120], count: 4, distinct: true}
  rates: [2000, 100, 4, 0.2]
  depths: "=[waits[n] * rates[n] for n in range(4)]"
require:
  - waits[0] != max(waits)
scenario:
  broker: {type: sqs}
  workload:
    - {jobs: "=depths[index(waits, max(waits))]", job_time: "=1 / rates[index(waits, max(waits))]"}
text: |
  You are on call for four queues. Each is served oldest job first, at a steady rate.

  | queue | jobs in it | jobs finished each second |
  | --- | ---: | ---: |
  | clicks | {{ thousands(depths[0]) }} | {{ thousands(rates[0]) }} |
  | emails | {{ thousands(depths[1]) }} | {{ rates[1] }} |
  | invoices | {{ thousands(depths[2]) }} | {{ rates[2] }} |
  | exports | {{ thousands(depths[3]) }} | {{ rates[3] }} |
parts:
  - id: waits
    type: order
    prompt: Order the queues by how long a job added now would wait, longest wait first.
    maximize: sim.drain_time
    scoring: pairs
    hints:
      - A new job waits for everything in front of it.
    options:
      - {id: clicks, text: Clicks, set: {workload.jobs: "=depths[0]", workload.job_time: "=1 / rates[0]"}}
      - {id: emails, text: Emails, set: {workload.jobs: "=depths[1]", workload.job_time: "=1 / rates[1]"}}
      - {id: invoices, text: Invoices, set: {workload.jobs: "=depths[2]", workload.job_time: "=1 / rates[2]"}}
      - {id: exports, text: Exports, set: {workload.jobs: "=depths[3]", workload.job_time: "=1 / rates[3]"}}
explanation:
  - |
    **Divide each length by its rate.**

    | queue | length ÷ rate | wait |
    | --- | ---: | ---: |
    | clicks | {{ thousands(depths[0]) }} ÷ {{ thousands(rates[0]) }} | {{ waits[0] }} s |
    | emails | {{ thousands(depths[1]) }} ÷ {{ rates[1] }} | {{ waits[1] }} s |
    | invoices | {{ thousands(depths[2]) }} ÷ {{ rates[2] }} | {{ waits[2] }} s |
    | exports | {{ thousands(depths[3]) }} ÷ {{ rates[3] }} | {{ waits[3] }} s |
  - >-
    **Alert on time, not on length.** Users feel the wait, and a count says nothing of it until it is
    divided by a rate. The age of the oldest job is already a time. The picture shows the queue with
    the longest wait.
