import re

# Eight variants. Six partitions over four graders leave two with two, so it drains in jobs / 10 s.
BACKLOG = """\
id: backlog
title: A backlog
params:
  jobs: {min: 600, max: 4800, step: 600}
scenario:
  broker: {type: kafka, partitions: 6}
  consumers: {count: 4}
  workload: [{jobs: =jobs, job_time: 300 ms}]
text: "{{ jobs }} jobs of 300 ms sit on six partitions, which four graders read."
parts:
  - id: drain
    type: duration
    prompt: When does the last job finish?
    answer: =sim.drain_time
    hints: [Deal the partitions whole., Follow the busiest grader.]
    mistakes:
      - {id: even-split, answer: =jobs * 0.3 / 4, feedback: A partition is dealt whole.}
"""


def jobs_in(text):
    return int(re.search(r"([\d,]+) jobs of 300 ms", text)[1].replace(",", ""))
