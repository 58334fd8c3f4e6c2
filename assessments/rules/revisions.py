"""Comparing two versions of a question's text, and merging two people's edits of one."""

from dataclasses import dataclass
from difflib import SequenceMatcher, unified_diff
from typing import Literal, NamedTuple

_CONTEXT_LINES = 3


@dataclass(frozen=True, slots=True)
class Line:
    kind: Literal["same", "removed", "added"]
    number: int  # In the old text for a removed line, and otherwise in the new.
    text: str


@dataclass(frozen=True, slots=True)
class Merge:
    text: str
    clashes: int


class _Edit(NamedTuple):
    start: int
    end: int
    lines: list[str]
    is_mine: bool


def hunks(old: str, new: str) -> list[list[Line]]:
    """Each run of changes, with a few lines around it."""
    before, after = old.splitlines(), new.splitlines()
    found = []
    for group in SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT_LINES):
        lines = []
        for change, start, end, new_start, new_end in group:
            kind: Literal["same", "added"] = "same" if change == "equal" else "added"
            if change != "equal":
                lines += [Line("removed", n + 1, before[n]) for n in range(start, end)]
            lines += [Line(kind, n + 1, after[n]) for n in range(new_start, new_end)]
        found.append(lines)
    return found


def patch(old: str, new: str) -> str:
    return "\n".join(unified_diff(old.splitlines(), new.splitlines(), "old", "new", lineterm=""))


def merge(*, base: str, mine: str, theirs: str) -> Merge:
    """Where both changed the same lines, both wordings are kept, between marks."""
    original = base.splitlines()
    edits = sorted([*_edits(original, mine, True), *_edits(original, theirs, False)])
    merged: list[str] = []
    done = clashes = 0
    for group in _overlapping(edits):
        start, end = group[0].start, max(edit.end for edit in group)
        wordings = [
            _applied(original, start, end, own)
            for is_mine in (True, False)
            if (own := [edit for edit in group if edit.is_mine is is_mine])
        ]
        merged += original[done:start]
        if wordings[0] == wordings[-1]:
            merged += wordings[0]
        else:
            merged += ["<<<<<<< yours", *wordings[0], "=======", *wordings[1], ">>>>>>> theirs"]
            clashes += 1
        done = end
    return Merge("".join(f"{line}\n" for line in merged + original[done:]), clashes)


def _edits(original: list[str], text: str, is_mine: bool) -> list[_Edit]:
    lines = text.splitlines()
    changes = SequenceMatcher(None, original, lines).get_opcodes()
    return [
        _Edit(start, end, lines[new_start:new_end], is_mine)
        for change, start, end, new_start, new_end in changes
        if change != "equal"
    ]


def _overlapping(edits: list[_Edit]) -> list[list[_Edit]]:
    groups: list[list[_Edit]] = []
    end = -1
    for edit in edits:
        if groups and (edit.start < end or edit.start == groups[-1][-1].start):
            groups[-1].append(edit)
        else:
            groups.append([edit])
        end = max(end, edit.end)
    return groups


def _applied(original: list[str], start: int, end: int, edits: list[_Edit]) -> list[str]:
    lines = []
    for edit in edits:
        lines += original[start : edit.start] + edit.lines
        start = edit.end
    return lines + original[start:end]
