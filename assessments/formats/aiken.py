"""Aiken: plain-text single-choice questions, each closed by a line such as `ANSWER: B`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from assessments.formats import parts
from assessments.formats.containers import Source
from assessments.formats.draft import Draft, Entry
from assessments.formats.errors import Unsupported

NAME = "aiken"

_OPTION = re.compile(r"([A-Za-z])[.)]\s*(.*)")
_ANSWER = re.compile(r"ANSWER\s*:\s*(.*)", re.I)


def recognizes(source: Source) -> bool:
    """Stems may hold braces, and GIFT may hold an answer line, so the commoner sign wins."""
    lines = [line.strip() for line in source.lines]
    keys = sum(bool(re.fullmatch(r"ANSWER\s*:\s*[A-Z]\b[^{}]*", line, re.I)) for line in lines)
    gift = sum(bool(re.match(r"::.*::|\$CATEGORY:|~", line)) for line in lines)
    return keys > gift and any(_letter(line) == "A" for line in lines)


def read(source: Source) -> Iterator[Entry]:
    for block in _blocks(source.lines):
        name = " ".join(block.stem) or block.first_line
        yield Entry(name, "multichoice", f"line {block.line}", block.convert)


@dataclass
class _Block:
    line: int
    first_line: str
    stem: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    letters: str = ""
    key: str | None = None

    def convert(self, draft: Draft) -> None:
        if not self.stem:
            raise Unsupported("no question comes before it")
        if len(self.options) < 2:
            raise Unsupported("it has fewer than two options")
        if self.key is None:
            raise Unsupported("it has no ANSWER line")
        key = re.fullmatch(r"([A-Z])(?:[.)](?!\s*(?:,|AND |&)).*)?", self.key.upper())
        if not key or (position := ord(key[1]) - ord("A")) >= len(self.options):
            raise Unsupported(f"ANSWER: {self.key} does not name one of its options")
        if _letter(self.stem[0]):
            draft.note("Its first line was read as the question. Moodle takes it for an option.")
        if len(self.stem) > 1:
            draft.note(f"The question runs over {len(self.stem)} lines, which were all kept.")
        if self.letters[position] != key[1]:
            draft.note(f"The letters are out of order; the key is option {position + 1}.")
        draft.text = draft.markdown("\n".join(self.stem), "plain")
        options = [
            parts.Answer(draft.markdown(text, "plain"), Fraction(index == position))
            for index, text in enumerate(self.options)
        ]
        draft.add(parts.choice(draft, options, shuffle=True))


def _letter(line: str) -> str:
    option = _OPTION.fullmatch(line)
    return option[1].upper() if option else ""


def _blocks(lines: list[str]) -> Iterator[_Block]:
    filled = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    block: _Block | None = None
    for index, (number, line) in enumerate(filled):
        following = filled[index + 1][1] if index + 1 < len(filled) else ""
        answer = _ANSWER.fullmatch(line)
        # A stem such as "E. coli is..." looks like an option, but option A comes after it.
        option = _OPTION.fullmatch(line) if _letter(following) != "A" else None
        is_stem = not answer and not option
        if block and is_stem and (block.options or filled[index - 1][0] < number - 1):
            yield block
            block = None
        block = block or _Block(number, line)
        if answer:
            block.key = answer[1]
            yield block
            block = None
        elif option:
            block.letters += option[1].upper()
            block.options.append(option[2])
        else:
            block.stem.append(line)
    if block:
        yield block
