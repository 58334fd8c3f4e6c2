"""One `<question>` element, and the texts, flags and answers that all its types share."""

import base64
import binascii
import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from urllib.parse import unquote
from xml.etree.ElementTree import Element, tostring

from assessments.formats.draft import Draft
from assessments.formats.numbers import number, percentage
from assessments.formats.parts import Answer

Rewrite = Callable[[str], str]
"""Puts gaps or values into a text before it is converted."""

_STYLES = {
    "html": "html",
    "moodle_auto_format": "moodle",
    "plain_text": "plain",
    "markdown": "markdown",
}


def content(element: Element | None, tag: str = "") -> str:
    """What an element, or its child `tag`, says: in a `<text>` of its own, or directly."""
    if element is not None and tag:
        element = element.find(tag)
    if element is None:
        return ""
    inner = element.find("text")
    return _markup(inner).strip() if inner is not None else (element.text or "").strip()


def credit(answer: Element) -> Fraction:
    if written := answer.get("fraction", "").strip():
        return percentage(written)
    return percentage(str(number(content(answer, "fraction") or "0") * 100))


class Question:
    def __init__(self, element: Element, draft: Draft) -> None:
        self.element = element
        self.draft = draft
        self.rewrite: Rewrite = str
        stem = element.find("questiontext")
        self.style = _style(stem, "html")

    def __getitem__(self, tag: str) -> str:
        return content(self.element, tag)

    def flag(self, tag: str, *, default: bool) -> bool:
        written = self[tag].lower()
        return written not in ("false", "0") if written else default

    @property
    def points(self) -> Decimal:
        return number(self["defaultgrade"] or "1")

    def markdown(self, element: Element | None, rewrite: Rewrite | None = None) -> str:
        if not (text := content(element)):
            return ""
        text = (rewrite or self.rewrite)(text)
        return self.draft.markdown(text, _style(element, self.style), self.files(element))

    def files(self, element: Element | None) -> Callable[[str], bytes | None]:
        return partial(self._file, element)

    def answer(self, element: Element, rewrite: Rewrite | None = None) -> Answer:
        """An answer that is typed, so that its text is not markup."""
        feedback = self.markdown(element.find("feedback"), rewrite)
        return Answer(content(element), credit(element), feedback)

    def option(self, element: Element, rewrite: Rewrite | None = None) -> Answer:
        return self.answer(element, rewrite)._replace(text=self.markdown(element, rewrite))

    def old_style_image(self) -> str:
        """Before Moodle 2, a question had at most one image, kept apart from its text."""
        if not (name := self["image"]):
            return ""
        data = _decoded(self["image_base64"])
        source = f'<img src="{name.replace(chr(34), "%22")}">'
        return self.draft.markdown(source, "html", lambda _: data)

    def _file(self, beside: Element | None, address: str) -> bytes | None:
        if "@@PLUGINFILE@@" not in (link := unquote(re.split("[?#]", address)[0])):
            return None
        wanted = _path(link.partition("@@PLUGINFILE@@")[2])
        # Names repeat from text to text, so the files beside this one come first.
        found = self._files.get((beside, wanted)) or self._files.get((None, wanted))
        return _decoded(found or "")

    @cached_property
    def _files(self) -> dict[tuple[Element | None, str], str | None]:
        """Each file's base64, under the element that holds it and under None."""
        return {
            (place, _path(f"{file.get('path', '')}/{file.get('name', '')}")): file.text
            for holder in self.element.iter()
            for file in holder.findall("file")
            for place in (holder, None)
        }


def _style(element: Element | None, default: str) -> str:
    if element is None:
        return default
    return _STYLES.get((element.get("format") or element.findtext("format", "")).lower(), default)


def _markup(text: Element) -> str:
    """Files written by hand may hold their HTML as XML, neither escaped nor in CDATA."""
    if not len(text):
        return text.text or ""
    return (text.text or "") + "".join(tostring(child, "unicode", method="html") for child in text)


def _path(written: str) -> str:
    return unicodedata.normalize("NFC", re.sub("/+", "/", f"/{written}"))


def _decoded(text: str) -> bytes | None:
    try:
        return base64.b64decode(text.encode()) or None
    except binascii.Error:
        return None
