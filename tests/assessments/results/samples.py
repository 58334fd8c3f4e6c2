ESSAY = """\
id: reasons
title: Reasons
text: Partitions are dealt whole.
parts:
  - {id: why, type: essay, prompt: Why does that matter?, points: 4, guide: Look for uneven shares.}
"""
