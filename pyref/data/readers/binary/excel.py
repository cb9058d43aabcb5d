"""Workbooks: .xlsx, .xlsm, .xlsb, .xls and .ods."""

import re
import zipfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from pyref.data.readers import limits
from pyref.data.readers.options import Options
from pyref.data.readers.tables.cells import NUMBER, find_notation, kind, label, labels
from pyref.data.readers.tables.layout import Layout
from pyref.data.readers.tables.table import Table
from pyref.errors import InputError

_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+\d+)"')
_FILLED_CELL = re.compile(rb'\sr="([A-Z]+\d+)"[^>/]*>\s*<(?!/)')


@dataclass(frozen=True, eq=False)
class Sheet:
    """One sheet, which is read when it is first needed."""

    book: CalamineWorkbook
    name: str
    hidden: bool

    @cached_property
    def rows(self) -> list[list[Any]]:
        """The cells from row 1 and from the first column in use, with None where empty."""
        with limits.parsing("a workbook"):
            sheet = self.book.get_sheet_by_name(self.name, load_merged_cells=False)
            rows = sheet.to_python(empty_as_none=True)
        empty_rows = sheet.start[0] if sheet.start else 0
        return [[None] * sheet.width] * empty_rows + rows

    def table(self, options: Options) -> Table:
        """The table on the sheet."""
        rows = self.rows[options.skip_rows or 0 :]
        layout = Layout(rows, lambda some: map(labels, some), options, spaced=False)
        rows = [row for row in rows[layout.start : layout.stop] if any(map(label, row))]
        cells = [c.strip() for row in rows[: len(layout.rows)] for c in row if isinstance(c, str)]
        notation = find_notation(cells, options.decimal)
        table = Table.from_frame(pd.DataFrame(rows), layout.names, notation)
        return replace(table, title=layout.title, notes=layout.notes)

    def __str__(self) -> str:
        return f"sheet, {len(self.rows)} × {max(map(len, self.rows), default=0)}"

    @cached_property
    def size(self) -> int:
        # pyref's own workbooks end with a sheet of versions and settings.
        is_about = self.name == "about" and any("pyref_format" in row for row in self.rows[:3])
        cells = (cell for row in ([] if self.hidden or is_about else self.rows) for cell in row)
        return any(kind(label(cell)) == NUMBER for cell in cells) and sum(map(len, self.rows))


def load(path: Path, options: Options) -> dict[str, Sheet]:
    """The sheets by name."""
    with limits.parsing("a workbook"):
        if zipfile.is_zipfile(path):
            _check_size(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return {s.name: Sheet(book, s.name, s.visible != SheetVisibleEnum.Visible) for s in sheets}


def _check_size(path: Path) -> None:
    """A sheet is held as one rectangle, so a stray cell far from the table costs gigabytes."""
    with zipfile.ZipFile(path) as archive:
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            with archive.open(name) as member:
                start = member.read(4096)
                # The extent that a sheet states also counts the cells that are merely formatted.
                is_large = _is_too_large(_LAST_CELL.findall(start))
                if is_large and _is_too_large(_FILLED_CELL.findall(start + member.read())):
                    raise InputError(
                        f"A sheet spans more than {limits.MAX_SHEET_CELLS:,} cells, the limit. "
                        "Delete any stray values far from its table."
                    )


def _is_too_large(cells: list[bytes]) -> bool:
    rows, columns = zip((0, 0), *(xl_cell_to_rowcol(cell.decode()) for cell in cells), strict=True)
    return (max(rows) + 1) * (max(columns) + 1) > limits.MAX_SHEET_CELLS
