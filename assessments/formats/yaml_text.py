"""Question files laid out as an author would type them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from unicodedata import normalize

import yaml

from assessments.formats.numbers import plain

# Text that a YAML reader of either version might take for something else.
_NOT_TEXT = re.compile(r"[-+.]?\d[\w.:+-]*|[-+]\.\w+|\.inf|\.nan|true|false|null|~|<<|=|", re.I)
_SHORT_LINE = 80


def dump(fields: dict[str, object]) -> str:
    start = [yaml.StreamStartEvent(), yaml.DocumentStartEvent()]
    events = [*start, *_events(fields), yaml.DocumentEndEvent(), yaml.StreamEndEvent()]
    text: str = yaml.emit(events, Dumper=yaml.CSafeDumper, allow_unicode=True, width=100)
    return text


def _events(value: object) -> Iterator[yaml.Event]:
    if isinstance(value, dict):
        yield yaml.MappingStartEvent(None, None, True, flow_style=_fits_a_line(value))
        for name, inner in value.items():
            yield _scalar(name)
            yield from _events(inner)
        yield yaml.MappingEndEvent()
    elif isinstance(value, list):
        yield yaml.SequenceStartEvent(None, None, True, flow_style=False)
        for inner in value:
            yield from _events(inner)
        yield yaml.SequenceEndEvent()
    else:
        yield _scalar(value)


def _fits_a_line(fields: dict[str, object]) -> bool:
    length = 0
    for name, value in fields.items():
        if isinstance(value, dict | list) or (isinstance(value, str) and "\n" in value):
            return False
        length += len(name) + 4 + (len(value) if isinstance(value, str) else 1)
    return length <= _SHORT_LINE


def _scalar(value: object) -> yaml.ScalarEvent:
    style = None
    match value:
        case str():
            text = normalize("NFC", value)
            style = "|" if "\n" in text else "'" if _NOT_TEXT.fullmatch(text) else None
        case Decimal():
            text = plain(value)
        case Fraction() if 10**12 % value.denominator == 0:
            text = plain(Decimal(value.numerator) / value.denominator)
        case _:
            text = str(value).lower()
    return yaml.ScalarEvent(None, None, (True, True), text, style=style)
