id: gaps
title: Busy and idle workers

params:
  partitions: {min: 3, max: 12}
  spare: {min: 1, max: 6}
  workers: =partitions + spare

# [[busy]] puts the field of the part `busy` in the text.
text: |
  A Kafka group of {{ workers }} workers reads
  {{ partitions }} partitions. At most [[busy]] of them
  are busy, so at least [[idle]] sit idle.

parts:
  - {id: busy, type: number, prompt: Busy workers, answer: =partitions}
  - {id: idle, type: number, prompt: Idle workers, answer: =spare}

explanation: A partition goes to one worker of the group.
