"""CSV, TSV and other text tables. The first lines give the layout, and pandas reads the rest."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from pyref.data.checks import check_memory
from pyref.data.dataset import numbered
from pyref.data.decoding import file_text
from pyref.data.readers.names import NAMES_SAMPLES, Index, pattern
from pyref.data.readers.options import Options
from pyref.data.readers.tables.cells import GAP_MARKS, NUMBER, find_notation, kind, labels
from pyref.data.readers.tables.layout import HEAD_ROWS, Layout
from pyref.data.readers.tables.table import Table
from pyref.data.readers.text.separator import SPACES, find_separator, split
from pyref.errors import InputError, listing

_SEPARATOR_WORDS = {",": "commas", ";": "semicolons", "\t": "tabs", SPACES: "spaces"}
_LINE = re.compile(r".*\n|.+")
_BLOCK = 10**6  # characters
_LEADING_ZERO = re.compile(r"0\d+")
# Before 3.1, pandas' default converter can miss the last binary digit.
_PANDAS_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT = {"float_precision": "round_trip"} if _PANDAS_VERSION < (3, 1) else {}


def read_text(path: Path, options: Options) -> Table:
    """The table in a text file."""
    # Each byte of a file takes about as much memory as one number.
    check_memory(path.stat().st_size, "Reading the table")
    text, skipped = file_text(path, options.encoding), options.skip_rows or 0
    # The layout shows in the first and the last lines, so only those are taken apart.
    head = [line[0] for line in islice(_LINE.finditer(text), skipped + HEAD_ROWS)]
    tail = _LINE.findall(text, max(sum(map(len, head)), len(text) - _BLOCK))
    lines = [line.rstrip("\n") for line in (head + tail)[skipped:]] or [""]
    declared = re.fullmatch(r'"?sep=(.)"?\s*', lines[0])  # Excel's way to state the separator
    lines[0] = "" if declared else lines[0]
    stated = options.separator or (declared and declared[1])
    separator = stated or find_separator(lines[:HEAD_ROWS], options.decimal)
    layout = Layout(lines, partial(_rows, separator=separator), options, separator == SPACES)
    rows = layout.rows[layout.start :]
    numerals = [row[j] for row in rows for j in layout.numeric if j < len(row)]
    notation = find_notation(numerals, options.decimal, separator)
    reader = split(lines, separator)  # a quoted cell may span lines
    above = max((reader.line_num for _ in islice(reader, layout.start)), default=0)
    start = sum(map(len, head[: skipped + above]))
    stop = len(text) - sum(map(len, (head + tail)[skipped + layout.stop :]))
    text = text[start - 1 : stop] if start else "\n" + text[:stop]  # each row follows a line end
    text, comments = _without_comments(text, separator, layout)
    as_text = _label_columns(layout, options)
    with TemporaryDirectory() as folder:  # pandas uses every core for a file, but one for a string
        with (body := Path(folder, "table")).open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(text[i : i + _BLOCK] for i in range(1, len(text), _BLOCK))
        frame = _parse(body, skipped + above, separator, notation.decimal, layout.width, as_text)
    table = Table.from_frame(frame, layout.names, notation, csv=True)
    _check_rows_are_whole(table, separator)

    dialect = f"Text with {_SEPARATOR_WORDS.get(separator, repr(separator))} between cells"
    notes = [dialect + (" and decimal commas" if notation.decimal == "," else ""), *layout.notes]
    notes += [f"Skipped as comments: {listing(comments, most=5)}"] if comments else []
    return replace(table, title=layout.title, notes=notes)


def _rows(lines: Sequence[str], separator: str) -> Iterator[list[str]]:
    try:
        for cells in split(lines, separator):
            yield labels(cells, from_csv=True)
    except csv.Error as error:
        raise InputError(f"This is no table, or a quotation mark is open ({error}).") from error


def _without_comments(text: str, separator: str, layout: Layout) -> tuple[str, list[str]]:
    """Blank empty rows, remarks, and samples struck out with "# ". Give the last two's names."""
    is_usual = "#" in text and 2 * text.count("\n#") >= len(re.findall(".+", text))
    # pyref writes any name under "sample", so there only a name like the others was struck out.
    is_own, comments = layout.names and layout.names[0] == "sample", []
    patterns = {pattern(row[0]) for row in layout.rows if row and is_own}

    def blanked(match: re.Match[str]) -> str:
        if match[1].startswith("#"):
            first, *_ = cells = next(_rows([match[1]], separator))
            is_row = any(kind(cells[j]) == NUMBER for j in layout.numeric if j < len(cells))
            struck_out = first[:2] in ("#", "# ") and (not is_own or pattern(first[2:]) in patterns)
            if first in GAP_MARKS or (is_row and (is_usual or not struck_out)):
                return match[0]
            comments.append(first)
        return "\n"

    return re.sub(rf"\n(#.*|[{re.escape(separator)} \t]+$)", blanked, text, flags=re.M), comments


def _label_columns(layout: Layout, options: Options) -> set[int]:
    """The columns to keep as they are written: text, sample names, and codes such as 007."""
    names = layout.names or numbered(layout.width)
    columns = set(range(layout.width)) - set(layout.numeric)
    columns.update(j for j, name in enumerate(names) if NAMES_SAMPLES.fullmatch(name))
    columns.update(Index(names, "column").matches(options.id_column) if options.id_column else [])
    for row in layout.rows[layout.start :]:
        columns.update(j for j, cell in enumerate(row[:5]) if _LEADING_ZERO.fullmatch(cell))
    return columns | ({layout.width - 1} if layout.spaced else set())  # to tell NA from no cell


def _parse(
    path: Path, above: int, separator: str, decimal: str, width: int, as_text: set[int]
) -> pd.DataFrame:
    """All cells. A gap is NaN, except in the columns ``as_text``."""
    too_long = f"has more than the {width} cells of the rows above it."
    try:
        frame = pd.read_csv(
            path,
            sep=r"\s+" if separator == SPACES else separator,
            names=range(width + 1),  # a row may end in a separator
            index_col=False,
            skipinitialspace=True,
            decimal=decimal,
            converters=dict.fromkeys(as_text, str.encode),  # as text, the name NA would be a gap
            na_values=["", *GAP_MARKS],
            keep_default_na=False,
            **_EXACT,
        )
    except pd.errors.ParserError as error:
        if line := re.search(r"in line (\d+), saw", str(error)):
            raise InputError(f"Line {int(line[1]) + above} {too_long}") from error
        raise InputError("A quotation mark opens a cell and is never closed.") from error
    if (surplus := np.flatnonzero(frame.pop(width).notna())).size:
        raise InputError(f"Row {surplus[0] + 1} of the data {too_long}")
    # pandas types each part of a file by itself, so that 007 could be 7 in one and text in another.
    if mixed := {j for j, dtype in enumerate(frame.dtypes) if dtype.kind not in "iuf"} - as_text:
        return _parse(path, above, separator, decimal, width, as_text | mixed)
    for j in as_text & set(range(width)):
        frame[j] = pd.Series(list(map(bytes.decode, frame[j].tolist())), dtype=object)
    return frame


def _check_rows_are_whole(table: Table, separator: str) -> None:
    width = len(table.names)
    if separator == SPACES and "" in (last := table.text[width - 1]):
        raise InputError(
            f"Row {last.index('') + 1} of the data has fewer than {width} cells. Spaces "
            "separate the cells, so write NA for a gap and put names with spaces in quotes."
        )
    # Two stray quotation marks, such as dittos, turn all that is between them into one cell.
    for j in (j for j, cells in table.text.items() if "\n" in "".join(cells)):
        for row, cell in enumerate(table.text[j]):
            parts = cell.replace("\n", separator).split(separator) if "\n" in cell else []
            numbers = sum(kind(part.strip()) == NUMBER for part in parts)
            if len(parts) >= width - 1 and numbers >= max(len(table.numeric) - 1, 2):
                raise InputError(
                    f"A quotation mark in row {row + 1}, column {table.names[j]!r}, opens a cell "
                    "that takes in the rows under it, up to the next such mark. Remove the two."
                )
