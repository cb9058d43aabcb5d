"""Find the mark between the cells of a text table."""

import csv
import re
from collections.abc import Sequence
from typing import Any

from pyref.data.readers.options import spell
from pyref.data.readers.tables.cells import NUMBER, kind
from pyref.errors import InputError

SPACES = " "
_MARKS = "\t;|,"
_WORDY = re.compile(r"\W*[^\W\d]{2}")
_LINES_TRIED = 5
_CHARACTERS_TRIED = 2000


def split(lines: Sequence[str], separator: str) -> Any:
    """A csv reader of the cells of these lines. With SPACES, any run of blanks separates."""
    if len(lines) == 1:  # It may hold one end of a quoted cell that spans lines.
        lines = [lines[0].replace('"', "", lines[0].count('"') % 2)]
    if separator == SPACES:
        lines = [line.replace("\t", " ").strip() for line in lines]
    return csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)


def find_separator(lines: list[str], decimal: str | None) -> str:
    """The mark that leaves the most digits in whole numbers, in the last lines of data."""
    lines = [line[:_CHARACTERS_TRIED] for line in lines if line.strip()]
    with_digits = [line for line in lines if re.search(r"\d", line)] or lines
    rows = [line for line in with_digits if not _WORDY.match(line)]
    tried = (rows if len(rows) > len(with_digits) / 4 else with_digits)[-_LINES_TRIED:]
    digits = {mark: _digits_in_numbers(tried, mark) for mark in _MARKS + SPACES}
    cutting = {mark: sum(len(_cells(line, mark)) > 1 for line in tried) for mark in _MARKS}
    marks = [m for m in _MARKS if 2 * cutting[m] > len(tried) or digits[m] > digits[SPACES]]
    best = max(marks, key=digits.__getitem__, default=SPACES)
    if best == "," and decimal != "." and all(map(_has_only_decimal_commas, tried)):
        return _comma_or_spaces(lines, tried, decimal)
    return best


def _comma_or_spaces(lines: list[str], tried: list[str], decimal: str | None) -> str:
    """Decide for lines such as ``1,5``, by the header."""
    above = lines[: lines.index(tried[-1])]
    headers = [line for line in above if "," not in line or not _has_only_decimal_commas(line)]
    if headers and "," in headers[-1]:
        return ","
    if headers and len(_cells(headers[-1], SPACES)) == len(_cells(tried[-1], SPACES)):
        return SPACES
    if decimal == "," or all(len(line.split()) > 1 for line in tried):
        return SPACES
    raise InputError(
        f"The line {tried[-1].strip()!r} may be one number or two. "
        f"Give {spell('decimal', ',')} or {spell('separator', ',')}."
    )


def _has_only_decimal_commas(line: str) -> bool:
    words = [word for word in line.split() if "," in word]
    return all(re.fullmatch(r"[+-]?\d+,\d+(?:[eE][+-]?\d+)?", word) for word in words)


def _digits_in_numbers(lines: list[str], mark: str) -> int:
    cells = (cell for line in lines if len(row := _cells(line, mark)) > 1 for cell in row)
    return sum(map(str.isdigit, "".join(cell for cell in cells if kind(cell.strip()) == NUMBER)))


def _cells(line: str, mark: str) -> list[str]:
    return next(split([line], mark), [])
