"""Finding the items of a QTI file or package, with the quiz or bank that each belongs to."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import unquote, unquote_plus
from xml.etree.ElementTree import Element

from assessments.formats.containers import Archive, Source
from assessments.formats.draft import Draft, Entry
from assessments.formats.errors import BrokenXml, InvalidBank, Unsupported
from assessments.formats.markup import without_tags
from assessments.formats.qti import kinds
from assessments.formats.qti.item import Setting, metadata

NAME = "qti"

_FILE_BASE = re.compile(r"^.*\$IMS[-_]CC[-_]FILE_?BASE\$", re.I)


def recognizes(source: Source) -> bool:
    return bool(source.archive) or (source.xml is not None and source.xml.tag == "questestinterop")


def read(source: Source) -> Iterator[Entry | str]:
    documents: list[tuple[Element, Setting]] = []
    if source.archive:
        yield from _open_package(source.archive, documents)
    elif source.xml is not None:
        documents.append((source.xml, Setting()))
    banks = {bank.get("ident") for root, _ in documents for bank in root.iter("objectbank")}
    for root, setting in documents:
        yield from _entries(root, setting, banks)


def _open_package(archive: Archive, documents: list[tuple[Element, Setting]]) -> Iterator[Entry]:
    """Adds the package's QTI files to `documents`, and yields those that cannot be read."""
    paths = [PurePosixPath(name) for name in archive.names]
    files = _Files(archive)
    # A course export holds each quiz twice, and assessment_qti.xml lacks some kinds of question.
    complete = {p.name.partition(".")[0] for p in paths if p.parent.name == "non_cc_assessments"}
    settings = {p.parent.name: str(p) for p in paths if p.name == "assessment_meta.xml"}
    found = False
    for path in sorted(paths):
        repeated = path.name == "assessment_qti.xml" and path.parent.name in complete
        if repeated or path.suffix.lower() not in (".xml", ".qti"):
            continue
        if not re.search(rb"<(\w+:)?questestinterop", archive.read(str(path))):
            continue
        found = True
        meta = settings.get(path.name.partition(".")[0]) or settings.get(path.parent.name)
        shuffle = bool(meta and b"<shuffle_answers>true<" in archive.read(meta))
        setting = Setting(files=partial(files.find, str(path.parent)), shuffle=shuffle)
        try:
            documents.append((archive.xml(str(path)), setting))
        except BrokenXml as cause:
            yield Entry(str(path), "file", str(path), partial(_refuse, str(cause)))
    if not found:
        raise InvalidBank("the archive holds no QTI 1.2 file; QTI 2 and 3 cannot be imported")


def _refuse(reason: str, draft: Draft) -> None:
    raise Unsupported(reason)


def _entries(root: Element, setting: Setting, banks: set[str | None]) -> Iterator[Entry | str]:
    pending = [(root, setting)]
    while pending:
        element, setting = pending.pop()
        title = (metadata(element).get("bank_title") or element.get("title", "")).strip()
        place = " / ".join(setting.tags) or "the file"
        match element.tag:
            case "item":
                name = title or without_tags(element.findtext(".//mattext", ""))
                convert = partial(kinds.convert, element, setting)
                where = f"item {element.get('ident', '')}".strip()
                yield Entry(name, kinds.kind(element), where, convert, setting.tags)
            case "bankentry_item" if element.get("sourcebank_ref") not in banks:
                yield f"A question in {place} is in a bank that is not in this file."
            case "assessment" | "objectbank" | "section":
                if title and len(setting.tags) < 10:
                    setting = replace(setting, tags=(*setting.tags, title))
                if points := element.findtext("selection_ordering//points_per_item"):
                    setting = replace(setting, points=points)
                yield from _remarks(element, " / ".join(setting.tags) or place, banks)
        inside = ("assessment", "objectbank", "section", "item", "bankentry_item")
        pending += [(child, setting) for child in reversed(element) if child.tag in inside]


def _remarks(group: Element, place: str, banks: set[str | None]) -> Iterator[str]:
    bank = group.findtext("selection_ordering//sourcebank_ref", "").strip()
    if bank and bank not in banks:
        yield f"{place} draws from the bank {bank}, which is not in this file. Export it too."
    elif count := group.findtext("selection_ordering//selection_number"):
        yield f"{place} drew {count.strip()} of its questions at random. Set that up in the quiz."
    elif group.tag != "section" and group.find(".//item") is None:
        yield f"{place} holds no questions of its own."


class _Files:
    """The files of a package, found by the links that Canvas writes."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._by_file_name = defaultdict(list)
        for name in archive.names:
            self._by_file_name[_comparable(name).rpartition("/")[2]].append(name)

    def find(self, folder: str, address: str) -> bytes | None:
        if re.match("https?://", address):
            return None
        for decode in (unquote, unquote_plus):
            link = _FILE_BASE.sub("", decode(address.partition("?")[0]))
            path = _comparable(re.sub(r"^[./]*/", "", link))
            names = self._by_file_name.get(path.rpartition("/")[2], [])
            ending = [name for name in names if f"/{_comparable(name)}".endswith(f"/{path}")]
            if ending:
                nearest = min(ending, key=lambda name: (not name.startswith(folder), len(name)))
                return self._archive.read(nearest)
        return None


def _comparable(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()
