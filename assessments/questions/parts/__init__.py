"""The part types."""

from typing import Any

from assessments.questions.prose import Prose
from assessments.questions.sheet import Frozen


class AnyKey(Frozen, frozen=True, kw_only=True):
    id: str
    points: int | float = 1
    # The key as JSON, in the author's ids: a number, an option's id, a list or an object.
    answer: Any = None
    # The key in words, as Markdown.
    shown: str = ""
    hints: tuple[Prose, ...] = ()
