import csv
import io
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from assessments.formats.spreadsheet import write_csv


def cells(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_excel_gets_its_byte_order_mark_and_line_ends():
    assert write_csv([["Zoë", 3]]) == b"\xef\xbb\xbfZo\xc3\xab,3\r\n"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1"])
def test_text_that_a_spreadsheet_would_run_stays_text(text):
    assert cells(write_csv([[text]])) == [[f"'{text}"]]


@pytest.mark.parametrize("text", ["a=b", 'say "hi", then\n=1', "", "O'Neil"])
def test_other_text_is_left_as_typed(text):
    assert cells(write_csv([[text, "next"]])) == [[text, "next"]]


def test_numbers_and_times_are_written_as_a_spreadsheet_reads_them():
    row = [Decimal("-0.2500"), Decimal("100.00"), None, datetime(2027, 3, 4, 9, 5, tzinfo=UTC)]
    assert cells(write_csv([row])) == [["-0.25", "100", "", "2027-03-04 09:05:00"]]


def test_decimal_commas_come_with_semicolons():
    assert write_csv([["a.b", Decimal("1.5")]], decimal_comma=True).endswith(b"a.b;1,5\r\n")
