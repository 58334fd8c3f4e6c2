"""Values as platforms send them, made fit to store and to show."""

import re
from typing import Annotated, Any

import msgspec

# Opaque outside its registration. Some platforms send row numbers as JSON numbers.
Id = Annotated[str, msgspec.Meta(pattern=r"\A[^\x00\ud800-\udfff]{1,255}\Z")] | int
Url = Annotated[str, msgspec.Meta(pattern=r"\A(?i:https?)://[^\x00-\x20\ud800-\udfff]{1,4000}\Z")]

_GAPS = re.compile(r"[\s\x00-\x1f\ud800-\udfff]+")


def printable(text: str) -> str:
    return _GAPS.sub(" ", text).strip()


def without_blanks(document: Any) -> Any:
    """Platforms write "no value" as null or as "". Both mean absent."""
    if isinstance(document, list):
        return [without_blanks(value) for value in document]
    if isinstance(document, dict):
        present = ((key, value) for key, value in document.items() if value not in (None, ""))
        return {key: without_blanks(value) for key, value in present}
    return document
