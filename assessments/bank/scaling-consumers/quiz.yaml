title: Scaling consumers
description: How many jobs can run at once, and why the busiest unit sets the finish.
items:
  - {question: grading-backlog, points: 2}
  - {question: worker-slots, points: 2}
  - {question: exam-key, points: 2}
  - {question: smallest-cap, points: 3}
  - {question: hot-channel, points: 2}
  - {question: seat-map, points: 2}
  - {question: search-indexer, points: 2}
  - {question: caption-groups, points: 2}
  - {question: streamer-key, points: 3}
  - {question: viewer-threads, points: 3}
  - {question: thumbnail-backlog, points: 2}
  - {question: chapter-edits, points: 2}
  - {question: longest-wait, points: 2}
  - {question: nightly-batch-plan, points: 3}
