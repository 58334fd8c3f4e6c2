"""CSV that a spreadsheet opens with accents intact, numbers as numbers and text as text."""

import csv
import io
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal

Cell = str | int | Decimal | datetime | None

CONTENT_TYPE = "text/csv; charset=utf-8"
_FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(rows: Iterable[Iterable[Cell]], *, decimal_comma: bool = False) -> bytes:
    """Where the comma is the decimal mark, Excel expects semicolons between cells."""
    output = io.StringIO()
    writer = csv.writer(output, delimiter=";" if decimal_comma else ",")
    writer.writerows([_spell(cell, decimal_comma) for cell in row] for row in rows)
    return output.getvalue().encode("utf-8-sig")


def _spell(cell: Cell, decimal_comma: bool) -> str | int | None:
    match cell:
        case str():
            return f"'{cell}" if _looks_like_formula(cell) else cell
        case Decimal():
            digits = f"{cell.normalize():f}"
            return digits.replace(".", ",") if decimal_comma else digits
        case datetime():
            return f"{cell:%Y-%m-%d %H:%M:%S}"
        case _:
            return cell


def _looks_like_formula(text: str) -> bool:
    # Some spreadsheets skip leading blanks, and take full-width signs for the plain ones.
    return unicodedata.normalize("NFKC", text.lstrip()[:1]).startswith(_FORMULA_STARTS)
