"""Names that a question file can use, made from names that people chose."""

import re
import unicodedata
from collections.abc import Container

from assessments.questions import is_a_name


def slug(name: str, length: int = 50) -> str:
    unaccented = unicodedata.normalize("NFKD", name[:500].casefold())
    words = re.findall("[a-z0-9]+", re.sub("[\u0300-\u036f'’]", "", unaccented))
    joined = "-".join(words)
    return joined if len(joined) <= length else joined[: length + 1].rsplit("-", 1)[0][:length]


def shortened(text: str, length: int = 100) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in text[: 10 * length]).split())
    return line if len(line) <= length else line[:length].rsplit(" ", 1)[0] + "…"


def parameter_name(wanted: str, taken: Container[str]) -> str:
    """The name itself if an expression can use it, and otherwise the nearest that is free."""
    stem = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", wanted)[:80]).strip("_")
    name = stem = stem if stem.isidentifier() else f"v_{slug(stem).replace('-', '_')}"
    suffix = 1
    while name in taken or not is_a_name(name):
        suffix += 1
        name = f"{stem}_{suffix}"
    return name
