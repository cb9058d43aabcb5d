"""Find the table in a file: what is title, what is header, what is data, and what is notes."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

from pyref.data.readers.evidence import ENOUGH, FEW, MANY, is_axis, is_axis_row, is_ordered
from pyref.data.readers.names import NAMES_AXIS, NAMES_SAMPLES
from pyref.data.readers.options import Options, spell
from pyref.data.readers.tables.cells import EMPTY, GAP, NUMBER, TEXT, kind, kinds_of, numbers_in
from pyref.errors import InputError

Split = Callable[[Sequence[Any]], Iterable[list[str]]]
HEAD_ROWS = 1000  # the table must begin within these, or within fewer if they are wide
_HEAD_CELLS, _WIDE_ROWS = 10_000, 8
_ROWS_COMPARED, _COLUMNS_COMPARED = 20, 100


class Layout:
    """Where the table lies among ``lines``, which ``split`` turns into rows of tidy text.

    Attributes:
        rows: The first rows.
        names: The header's cells, one for each column, or None.
        start: The first row of data, from 0. ``stop`` is the line after the last.
        numeric: Which of the ``width`` columns hold numbers.
        title: The last row above the table that holds something.
        spaced: Whether blanks separate the cells, so that any sentence looks like a row.
    """

    def __init__(self, lines: Sequence[Any], split: Split, options: Options, spaced: bool) -> None:
        self.options, self.spaced = options, spaced
        self._survey(split(lines[:HEAD_ROWS]))
        footer = self._footer(row for line in reversed(lines) for row in split([line]))
        self.stop = len(lines) - len(footer) if len(footer) < len(lines) else len(lines)
        if any(footer):
            self._survey(self.rows[: self.stop])
        top = self._find_top() if options.skip_rows is None else self.filled[0]
        names, above = self._aligned(top), [i for i in self.filled if i < top]
        runs = Counter(self.kinds[i] for i in above if self.kinds[i].count(NUMBER) > 2)
        runs += Counter(kinds for kinds in footer if kinds.startswith(NUMBER))
        if max(runs.values(), default=0) >= ENOUGH and options.skip_rows is None:
            raise InputError(
                f"{self._quote(top)} begins one of several tables. For that one, give "
                f"{spell('skip_rows', top)}. Save any other in a file of its own."
            )
        header = self._judge(top, above) if options.header is None else options.header
        self.start, self.title = top + header, self.rows[above[-1]] if above else []
        if self.filled[-1] < self.start:
            raise InputError(f"{self._quote(top)} is a header, with no data under it.")
        data = [row for row in self.rows[self.start :] if row and not row[0].startswith("#")]
        self.width: int = max(self.width, *map(len, [names, *data]))
        self.names = names + [""] * (self.width - len(names)) if header else None
        skipped = {"above": len(above), "under": sum(map(bool, footer))}
        self.notes = [f"Rows skipped {side} the table: {n}" for side, n in skipped.items() if n]
        self.notes += [] if header else ["No header"]

    def _survey(self, rows: Iterable[list[str]]) -> None:
        """The data are the rows of the width that holds the most numbers."""
        self.rows: list[list[str]] = []
        cost = 0
        for row in rows:
            self.rows.append(row)
            if (cost := cost + min(sum(map(bool, row)), _HEAD_CELLS // _WIDE_ROWS)) > _HEAD_CELLS:
                break
        self.kinds = list(map(kinds_of, self.rows))
        self.filled = [i for i, kinds in enumerate(self.kinds) if kinds.strip()]
        if not self.filled:
            raise InputError("There is no table: every row is empty.")
        numbers_at_width: Counter[int] = Counter()
        for i in reversed(self.filled):
            numbers_at_width[len(self.kinds[i])] += self.kinds[i].count(NUMBER)
        self.width = numbers_at_width.most_common(1)[0][0]
        typical = [kinds for kinds in self.kinds if len(kinds) == self.width and NUMBER in kinds]
        columns = zip(*typical[len(typical) // 2 :], strict=True)
        self.numeric = [j for j, c in enumerate(columns) if c.count(NUMBER) > c.count(TEXT)]

    def _footer(self, last_first: Iterable[list[str]]) -> list[str]:
        """The kinds of cells in each row of notes. They follow an empty row or a line of text."""
        filled, count, has_no_names = [], 0, self.numeric[:2] == [0, 1]
        for kinds in map(kinds_of, islice(last_first, HEAD_ROWS if self.numeric else 0)):
            is_prose = self.spaced and has_no_names and len(kinds) != self.width and TEXT in kinds
            if self._is_numbers(kinds.replace(GAP, NUMBER)) and not is_prose:
                break
            filled.append(kinds.rstrip())
            if not filled[-1] or is_prose or (has_no_names and kinds.rstrip() == TEXT):
                count = len(filled)
        return filled[:count]

    def _find_top(self) -> int:
        """Go up from the first row of numbers, while the rows are as full as it is."""
        if not self.numeric:
            return max(self.filled, key=lambda i: len(self.kinds[i].replace(EMPTY, "")))
        most = self.width * (1 if self.spaced else 2)  # a much wider row is of another table
        fitting = (i for i in self.filled if len(self.rows[i]) >= self.width - 1)
        fitting = (i for i in fitting if len(self.kinds[i].rstrip()) <= most)
        numbers = (i for i in fitting if self._is_numbers(self.kinds[i]))
        top = first = next(numbers, self.filled[0])
        above = self.filled[: self.filled.index(first)][::-1]
        verdict = self._is_header(self._aligned(first), first)
        if verdict is False and self._is_one_curve(first):  # its "key, value" lines look like rows
            is_named = above and (NUMBER not in self.kinds[above[0]] or len(above) == 1)
            return above[0] if is_named and self._spans(above[0]) else top
        if self.spaced and verdict and TEXT in self.kinds[first] and first - 1 not in self.filled:
            return top  # a title may happen to have one word for each column
        for i in above:
            over_numbers = self._over_numbers(self.kinds[i])
            if self._spans(i) and (verdict is False or self._same_extent(i, first)):
                top = i
                if TEXT in over_numbers:
                    break
            elif verdict is not False or len(self.rows[i]) not in (1, self.width):
                return top
            elif NUMBER in over_numbers and len(self.rows[i]) > 1 and not self.options.header:
                top = i  # a sample with many gaps
        while top > 0 and self._spans(top - 1) and self._same_extent(top - 1, top):
            top -= 1  # the words were units, or a mistyped sample
        return top

    def _judge(self, top: int, above: list[int]) -> bool:
        header = self._is_header(self._aligned(top), top)
        if header is None and not self.options.transpose:
            raise InputError(
                f"{self._quote(top)} may be a header or a sample. "
                f"Give {spell('header', True)} or {spell('header', False)}."
            )
        cells = list(filter(None, self.rows[above[-1]])) if above and header is False else []
        is_prose = self.spaced and cells and (above[-1] < top - 1 or cells[0][0] in "#%")
        if len(cells) > 1 and not is_prose and not self._is_one_curve(top):
            raise InputError(
                f"{self._quote(above[-1])} has {len(cells)} cells, but the rows under it have "
                f"{self.width}. If it is the header, see that no name or number contains the "
                f"separator. If it is a title, give {spell('skip_rows', top)}."
            )
        return header is not False

    def _is_header(self, cells: list[str], row: int) -> bool | None:
        """Whether these cells name the columns under that row. None means perhaps."""
        below, words = self._below(row), self._over_numbers(kinds_of(cells)).count(TEXT)
        columns = [j for j in self.numeric if j < len(cells) and kind(cells[j]) == NUMBER]
        if not columns:
            return bool(words) or not self.numeric
        corner, firsts = cells[0], [other[0] for other in below]
        if NAMES_SAMPLES.fullmatch(corner) and corner[0].isalpha() and corner not in firsts[:1]:
            return True  # and not "Sample 1", cut at the space
        if kind(corner) in (TEXT, EMPTY) and is_ordered(numbers_in(firsts), FEW):
            return True
        columns = columns[-_COLUMNS_COMPARED:]
        values = numbers_in([cells[j] for j in columns])
        others = [other[j] if j < len(other) else "" for other in below for j in columns]
        verdict = is_axis_row(values, numbers_in(others).reshape(-1, len(columns)))
        if verdict or (is_ordered(values) and NAMES_AXIS.fullmatch(corner)):
            return True
        if words or (not corner and all(firsts)):
            return True if words > len(columns) or verdict is None else None
        starts_axis = is_axis(numbers_in([corner, *firsts[:4]])) and not is_ordered(values, 3)
        return False if starts_axis else verdict

    def _aligned(self, row: int) -> list[str]:
        """The row's cells, shifted if it is a header that is one cell short or long."""
        cells = self.rows[row]
        if self.spaced and len(cells) == self.width + 1 and cells[0].endswith((":", "#", "%")):
            return cells[1:]
        if cells and len(cells) == self.width - 1 and self._has_row_names(row):
            return ["", *cells]
        return [cell.removeprefix("# ") for cell in cells[:1]] + cells[1:]

    def _has_row_names(self, row: int) -> bool:
        """R writes row names as a first column, and no cell above them."""
        cells, below = self.rows[row], self._below(row)
        names = [other[0] for other in below]
        is_named = NAMES_SAMPLES.fullmatch(cells[0]) and 1 in self.numeric
        if is_named or len(set(names)) < len(names) or not any(other[-1] for other in below):
            return False
        if 0 not in self.numeric:
            return self._is_header(["", *cells], row) is True
        if self.width > 2 and (self.options.transpose or is_ordered(numbers_in(names), FEW)):
            return True
        return self._counts_rows(row) or (self.width > 3 and all(map(str.isdecimal, names)))

    def _spans(self, row: int) -> bool:
        cells = self._aligned(row)
        is_comment = cells[:1] in (["#"], ["%"]) and not self._counts_rows(row)
        fits = len(cells) == self.width if self.spaced else len(cells) > self.numeric[-1]
        if not fits or (self.spaced and is_comment):
            return False
        named = [bool(cells[j]) for j in self.numeric if j > 0 or cells[0]]  # a corner may be empty
        return 2 * sum(named) > len(named)

    def _counts_rows(self, row: int) -> bool:
        return all(cells[0] == str(i) for i, cells in enumerate(self._below(row), start=1))

    def _is_one_curve(self, row: int) -> bool:
        firsts = numbers_in([cells[0] for cells in self._below(row, MANY)])
        return self.numeric == [0, 1] and is_ordered(firsts, MANY)

    def _same_extent(self, row: int, other: int) -> bool:
        return len(self.kinds[row].rstrip()) == len(self.kinds[other].rstrip())

    def _is_numbers(self, kinds: str) -> bool:
        return 2 * self._over_numbers(kinds).count(NUMBER) > len(self.numeric)

    def _over_numbers(self, kinds: str) -> str:
        return "".join(kinds[j] for j in self.numeric if j < len(kinds))

    def _below(self, row: int, most: int = _ROWS_COMPARED) -> list[list[str]]:
        return list(islice((self.rows[i] for i in self.filled if i > row), most))

    def _quote(self, row: int) -> str:
        cells = " | ".join(cell[:20] for cell in self.rows[row][:5])
        return f"Line {(self.options.skip_rows or 0) + row + 1} ({cells})"
