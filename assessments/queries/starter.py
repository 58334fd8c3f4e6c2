"""The starter bank, which ships with the program and so is public."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC
from functools import cache
from pathlib import Path

from assessments.formats.folder import read_folder
from assessments.formats.quiz_file import quiz_name, read_quiz
from assessments.questions import load_yaml

FOLDER = Path(__file__).parents[1] / "bank"
_UNSEEN = re.compile(r"^(?:id|title|tags):.*$|^\s*#.*$|\s", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class StarterQuestion:
    path: str
    source: str
    title: str
    tags: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class StarterQuiz:
    path: str
    source: str
    title: str
    slugs: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Offer:
    """What can be copied from somewhere."""

    quizzes: list[tuple[str, str, int]]  # Name, title and how many questions.
    questions: list[tuple[str, str, Sequence[str]]]  # Id, title and tags.


def offer() -> Offer:
    return Offer(
        [(name, quiz.title, len(quiz.slugs)) for name, quiz in quizzes().items()],
        [(slug, question.title, question.tags) for slug, question in questions().items()],
    )


@cache
def questions() -> dict[str, StarterQuestion]:
    found = {}
    for path, source in read_folder(FOLDER).items():
        if not quiz_name(path):
            fields = load_yaml(source)  # Compiling them all would hold up the first page.
            tags = tuple(fields.get("tags", ()))
            found[fields["id"]] = StarterQuestion(path, source, fields["title"], tags)
    return found


@cache
def quizzes() -> dict[str, StarterQuiz]:
    found = {}
    for path, source in read_folder(FOLDER).items():
        if name := quiz_name(path):
            file = read_quiz(source, UTC)
            slugs = tuple(slug for slot in file.items for slug in slot.questions)
            found[name] = StarterQuiz(path, source, file.rules["title"], slugs)
    return found


def is_unchanged(source: str) -> bool:
    """Whether this is a starter question in all but its id, title, tags, comments and spacing."""
    return _UNSEEN.sub("", source) in _substances()


@cache
def _substances() -> frozenset[str]:
    texts = (text for path, text in read_folder(FOLDER).items() if not quiz_name(path))
    return frozenset(_UNSEEN.sub("", text) for text in texts)
