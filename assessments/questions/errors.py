"""What can be wrong with a question file, or with one of its variants."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from msgspec import Struct


class InvalidQuestion(ValueError):
    """A file that cannot be read. `line` counts from 1, and `field` is a dotted path."""

    def __init__(self, cause: str, *, field: str = "", line: int | None = None) -> None:
        place = ", ".join(filter(None, [f"line {line}" if line else "", field]))
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause = cause
        self.field = field
        self.line = line


class Problem(Struct, frozen=True):
    """One reason why a question is unfit, with the drawn parameters that reproduce it."""

    code: str
    message: str
    params: dict[str, Any] = {}

    def __str__(self) -> str:
        drawn = ", ".join(f"{name}={value}" for name, value in self.params.items())
        return f"{self.message} (with {drawn})" if drawn else self.message


class UnfitVariant(ValueError):
    """A variant that no learner may be given."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return " ".join(map(str, self.problems))


class Unreadable(ValueError):
    """An answer that cannot be understood. The message is written for the learner."""


def unfit(code: str, message: str) -> UnfitVariant:
    return UnfitVariant(Problem(code, message))


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to end a message with, naming what may have been meant."""
    names = sorted(known)
    longer = [known for known in names if len(name) > 2 and known.startswith(name)]
    if close := longer or get_close_matches(name[:100], names, n=1):
        return f" Did you mean {close[0]}?"
    return f" Choose from: {', '.join(names)}." if 0 < len(names) <= 20 else ""
