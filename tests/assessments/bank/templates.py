"""The starter bank's questions, parsed once."""

from functools import cache
from pathlib import Path

import assessments
from assessments.questions import parse

BANK = Path(assessments.__file__).parent / "bank"
FILES = {path.stem: path for path in sorted(BANK.glob("*/*.yaml")) if path.name != "quiz.yaml"}


@cache
def question(name):
    return parse(FILES[name].read_text(encoding="utf-8"))


def keys(variant):
    return {part.id: part.answer for part in variant.key.parts}
