"""Reads a class list from CSV, as spreadsheets, registries and course platforms save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

MAX_BYTES = 10_000_000
MAX_LEARNERS = 20_000
MAX_CELL = 200
MAX_GROUP_NAME = 100
_ROWS_ABOVE_HEADER = 30
_PROBLEMS_SHOWN = 10

# Tab comes first so that it wins a tie: a file of one column keeps "Lovelace, Ada" whole.
_SEPARATORS = "\t;,|"

# Headings without case, accents, spaces or punctuation. Where a file has several for one field,
# the earliest here is read: Canvas has both its own "ID" and the registry's "SIS User ID".
_HEADINGS = {
    "id": "studentid studentnumber studentno studentidnumber learnerid sisuserid sisid idnumber "
    "orgdefinedid matriculationnumber matrikelnummer matricula numeroetudiant externalid id "
    "userid uid netid username sisloginid loginid login",
    "email": "email emailaddress studentemail learneremail primaryemail mail emailadresse "
    "adresseemail courriel correo correoelectronico",
    "name": "fullname studentname learnername displayname name student learner nomecompleto "
    "nombrecompleto nom nome nombre",
    "first": "firstname firstnames givenname givennames forename forenames first vorname prenom",
    "last": "lastname surname familyname last nachname nomdefamille apellido apellidos sobrenome",
    "groups": "groups group groupname sections section tutorialgroup cohort gruppe gruppen groupe "
    "groupes grupo grupos turma",
}
_EMAIL = re.compile(r"[^@\s,;<>]+@[^@\s,;<>]+")
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r"=\"(.*)\"|'([=+\-@\d].*)")


class InvalidRoster(ValueError):
    """Says what is wrong with each bad row, so that one round of corrections is enough."""

    def __init__(self, *problems: str) -> None:
        shown = list(problems[:_PROBLEMS_SHOWN])
        if hidden := len(problems) - len(shown):
            shown.append(f"And {hidden} more.")
        super().__init__("\n".join(shown))


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    row: int
    id: str
    name: str
    email: str
    groups: tuple[str, ...] | None  # None where the file has no such column.

    @property
    def identity(self) -> str:
        """What tells this learner from the others, here and in next week's file."""
        return self.id or self.email or self.name


@dataclass(frozen=True, slots=True)
class _Header:
    row: int
    separator: str
    cells: list[str]
    columns: dict[str, int]


def read_roster(text: str) -> list[Entry]:
    header = _find_header(text)
    entries: list[Entry] = []
    problems: list[str] = []
    for row, cells in islice(_rows(text, header.separator), header.row, None):
        if _names_nobody(cells, header):
            continue
        if len(entries) + len(problems) == MAX_LEARNERS:
            raise InvalidRoster(f"A roster holds at most {MAX_LEARNERS:,} learners.")
        try:
            entries.append(_entry(row, cells, header))
        except InvalidRoster as problem:
            problems.append(f"Row {row}: {problem}")
    entries = _without_repeats(entries, problems)
    if problems:
        raise InvalidRoster(*problems)
    if not entries:
        raise InvalidRoster(f"There are no learners below the headings in row {header.row}.")
    return entries


def split_groups(text: str) -> tuple[str, ...]:
    names = (" ".join(name.split()) for name in re.split(r"[,;|]", text))
    return tuple(dict.fromkeys(name for name in names if name))


def roster_text(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise InvalidRoster(f"A roster may be at most {MAX_BYTES // 1_000_000} MB.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InvalidRoster(
            f"Line {line} is not UTF-8 text. In the spreadsheet, save the file as “CSV UTF-8”."
        ) from None


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    row = 0
    try:
        for row, cells in enumerate(reader, start=1):
            yield row, cells
    except csv.Error:
        raise InvalidRoster(f"Row {row + 1}: a quotation mark is never closed.") from None


def _find_header(text: str) -> _Header:
    """The row and separator under which the most headings are known."""
    top = "".join(islice(io.StringIO(text[:100_000], newline=""), _ROWS_ABOVE_HEADER))
    candidates = (
        _Header(row, separator, cells, _columns(cells))
        for separator in _SEPARATORS
        for row, cells in _rows(top, separator)
    )
    usable = [header for header in candidates if header.columns.keys() - {"groups"}]
    if not usable:
        raise InvalidRoster(
            "No row of headings was found. Put one above the learners, with a column called "
            "Name (or First name and Last name), Email or ID."
        )
    return max(usable, key=lambda header: len(header.columns))


def _columns(cells: list[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for index, cell in enumerate(cells):
        letters = unicodedata.normalize("NFKD", re.sub(r"\(.*\)", "", cell).replace("#", "no"))
        places.setdefault(re.sub(r"[^a-z0-9]", "", letters.casefold()), index)
    columns = {}
    for field, headings in _HEADINGS.items():
        if found := [places[heading] for heading in headings.split() if heading in places]:
            columns[field] = found[0]
    return columns


def _names_nobody(cells: list[str], header: _Header) -> bool:
    """An empty row or a rule, the headings again, or the row that Canvas puts under them."""
    read = [_tidy(cells[index]) for index in header.columns.values() if index < len(cells)]
    return not re.search(r"\w", "".join(read)) or cells == header.cells or "Points Possible" in read


def _tidy(cell: str) -> str:
    visible = re.sub("[\x00-\x08\u200b\ufeff]", "", unicodedata.normalize("NFC", cell))
    text = " ".join(visible.split())
    kept = _KEPT_AS_TEXT.fullmatch(text)
    return (kept[1] or kept[2] or "") if kept else text


def _entry(row: int, cells: list[str], header: _Header) -> Entry:
    if any(cell.strip() for cell in cells[len(header.cells) :]):
        raise InvalidRoster(
            "there are more cells than headings. Put quotation marks around a value that has "
            f"{header.separator!r} in it."
        )
    raw = {field: cells[index] for field, index in header.columns.items() if index < len(cells)}
    if any("\n" in cell and header.separator in cell for cell in raw.values()):
        raise InvalidRoster("a quotation mark is not closed before the next row.")
    values = dict.fromkeys(_HEADINGS, "") | {field: _tidy(cell) for field, cell in raw.items()}
    entry = Entry(
        row=row,
        id=re.sub(r"^(\d+)[.,]0$", r"\1", values["id"]),  # Saved from a column of numbers.
        name=_full_name(values["name"], values["first"], values["last"]),
        email=values["email"].lower(),
        groups=split_groups(values["groups"]) if "groups" in header.columns else None,
    )
    _check(entry, header)
    return entry


def _full_name(name: str, first: str, last: str) -> str:
    if first and last:
        return f"{first} {last}"
    # Beside "Surname", "Name" is the given name; beside "Vorname", it is the family name.
    if (first or last) in name:
        return name
    return " ".join(word for word in (first, name, last) if word)


def _check(entry: Entry, header: _Header) -> None:
    if max(len(entry.id), len(entry.name), len(entry.email)) > MAX_CELL:
        raise InvalidRoster(f"a name, email address or ID is over {MAX_CELL} characters long.")
    if any(len(group) > MAX_GROUP_NAME for group in entry.groups or ()):
        raise InvalidRoster(f"a group’s name is over {MAX_GROUP_NAME} characters long.")
    if entry.email and not _EMAIL.fullmatch(entry.email):
        raise InvalidRoster(f"“{entry.email}” is not an email address.")
    if _ROUNDED_NUMBER.fullmatch(entry.id):
        raise InvalidRoster(
            f"the spreadsheet has rounded the ID to {entry.id}. Format that column as text."
        )
    identifying = [field for field in ("id", "email") if field in header.columns]
    if not entry.identity or (identifying and not (entry.id or entry.email)):
        headings = [header.cells[header.columns[field]].strip() for field in identifying]
        who = f"“{entry.name}”" if entry.name else "this learner"
        raise InvalidRoster(f"{who} has no {' or '.join(headings) or 'name'}.")


def _without_repeats(entries: list[Entry], problems: list[str]) -> list[Entry]:
    """A learner who is listed once for each group becomes one entry in all those groups."""
    kept: dict[str, Entry] = {}
    by_email: dict[str, Entry] = {}
    for entry in entries:
        key = entry.identity.casefold()
        first = kept.setdefault(key, entry)
        same_email = by_email.setdefault(entry.email, entry) if entry.email else entry
        if same_email.identity.casefold() != key:
            problems.append(f"Row {entry.row}: {entry.email} is also in row {same_email.row}.")
        elif first is entry:
            continue
        elif (first.name, first.email) != (entry.name, entry.email):
            problems.append(
                f"Row {entry.row}: “{entry.identity}” is someone else’s in row {first.row}."
            )
        elif not (entry.id or entry.email):
            problems.append(
                f"Row {entry.row}: “{entry.name}” is also in row {first.row}. "
                "Add an Email or ID column to tell them apart."
            )
        elif first.groups is not None and entry.groups:
            kept[key] = replace(first, groups=tuple(dict.fromkeys(first.groups + entry.groups)))
    return list(kept.values())
