"""Give each column of a table its role: sample names, a channel of X, or set aside."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyref.data.dataset import Dataset, Labels, numbered
from pyref.data.readers import names as words
from pyref.data.readers.evidence import is_counter
from pyref.data.readers.names import Index, are_sample_names, place
from pyref.data.readers.options import Options, spell
from pyref.data.readers.saved import folded, unfolded_columns
from pyref.data.readers.tables.cells import NUMBER, kind, label
from pyref.data.readers.tables.channels import find_axis, find_channels
from pyref.data.readers.tables.orientation import check_side_by_side
from pyref.data.readers.tables.table import Table
from pyref.errors import InputError, listing

Mask = NDArray[np.bool_]
_RESPELLED = re.compile(r"-?\d+(?:,\d+|(?:[.,]\d+)?[eE][+-]\d+)")


def table_to_dataset(table: Table, options: Options, responses: Sequence[str] = ()) -> Dataset:
    """A data set of all rows. The columns named in ``responses`` are among its annotations."""
    index = Index(table.names, "column")
    aside = {*index.many(options.set_aside), *(index.one(name) for name in responses)}
    chosen = [j for j in index.many(options.variables) if j not in aside]
    stated = options.id_column
    id_column = find_id_column(table, {*aside, *chosen}) if stated is None else index.one(stated)
    samples = sample_names(table, id_column)
    kept = np.ones(table.n_rows, dtype=bool)
    kept[Index(samples, "sample").many(options.exclude, only_known=True)] = False
    columns = [j for j in used_columns(table) if j != id_column]
    free = [j for j in columns if j not in aside]
    unfolded = [] if options.variables else unfolded_columns(table.names, free)
    channels = [j for j in chosen if j != id_column] or unfolded or find_channels(table, free)
    _check_cells(table, free, channels, samples, kept)
    is_named = id_column is not None and words.NAMES_SAMPLES.fullmatch(table.names[id_column])
    are_classes = free and all(j in table.worded and table.text[j][0][:1].isalpha() for j in free)
    if not channels and not (is_named and are_classes):
        raise InputError(
            f"No column of numbers is left for X. The columns are {listing(table.names)}. "
            "If they are cut wrongly, give separator= (--separator)."
        )
    beside = sorted(set(columns) - set(channels))
    if id_column is not None and (id_column in aside or not samples.are_distinct):
        beside.insert(0, id_column)  # repeated names group replicates
    variables, notes = [table.names[j] for j in channels], list(table.notes)
    axis, axis_label = find_axis(variables if table.header else (), table.notation.decimal)
    if axis is not None:
        # 900,5 and 9.005e+02 get the name that they have in a clean file.
        pairs = zip(variables, axis.tolist(), strict=True)
        variables = [label(at) if _RESPELLED.fullmatch(name) else name for name, at in pairs]
        corner = table.names[id_column or 0]
        corner = corner if id_column == 0 and words.NAMES_AXIS.fullmatch(corner) else ""
        axis_label = table.axis_label or corner or axis_label
    elif table.header and variables:
        notes.append(f"Variables: {listing(variables, most=16)}")
    if id_column is not None or table.row_names:
        notes.append(f"Sample names: {listing(samples, most=5)}")
    # A run of columns is copied once, and a choice of them twice.
    run = slice(min(channels, default=0), max(channels, default=0) + 1)
    is_run = channels == list(range(run.start, run.stop))
    data = Dataset(
        np.ascontiguousarray(table.numbers[:, run if is_run else channels]),
        samples=samples,
        variables=tuple(variables),
        axis=axis,
        axis_label=axis_label,
        annotations=side_columns(table, beside, kept),
        description="\n".join(notes),
    )
    return folded(data) if unfolded else data


def find_id_column(table: Table, taken: set[int]) -> int | None:
    """The column named like sample names, or the first of distinct text, or else the first of all.

    That one must have no name, or hold text that repeats as scans do.
    """
    header, unused = table.header or (), taken | table.empty_columns
    named = [j for j, name in enumerate(header) if words.NAMES_SAMPLES.fullmatch(name)]
    named = [j for j in named if j not in unused and not (j and any(table.numbers[:, j] % 1 > 0))]
    if named or table.row_names:
        return min(named, default=None)
    for j in sorted(table.worded - unused):
        is_first, names = j == used_columns(table)[0], table.labels(j)
        is_class = words.NAMES_NO_MEASUREMENT.fullmatch(table.names[j])
        if not is_class and (names.are_distinct or (is_first and are_sample_names("", names))):
            return j
    is_corner = header and not header[0] and 0 not in unused
    return 0 if is_corner and not words.DATE.match(table.labels(0)[0]) else None


def sample_names(table: Table, id_column: int | None) -> Labels:
    """A name for each row: from the column, from the format, or its position."""
    if id_column is None:
        return Labels(table.row_names) or numbered(table.n_rows)
    names = table.labels(id_column)
    return names if all(names) else Labels(name or f"row {i + 1}" for i, name in enumerate(names))


def used_columns(table: Table) -> list[int]:
    """All columns but those without a name that are empty or, as R and pandas write, count rows."""
    header = table.header or [""] * len(table.names)
    unused = {j for j in table.empty_columns if not header[j]}
    if table.header and not header[0] and is_counter(table.numbers[:, 0], least=1):
        unused.add(0)
    return [j for j in range(len(header)) if j not in unused]


def side_columns(table: Table, columns: list[int], kept: Mask) -> dict[str, NDArray[Any]]:
    """These columns by name. A repeated name gets the column's position."""
    values: dict[str, NDArray[Any]] = {}
    for j in columns:
        name = table.names[j]
        values[f"{name} (column {j + 1})" if name in values else name] = table.values(j, kept)
    return values


def text_fault(cell: str, row: int, samples: Sequence[str], column: str) -> str:
    """A message about text where a number should be."""
    where = place(row, samples, column)
    if kind(cell) == NUMBER:
        return (
            f"The number {cell!r} in {where} does not have the decimal mark of the others. If its "
            "mark separates thousands, state the decimal mark with decimal= (--decimal)."
        )
    return (
        f"There is the text {cell[:60]!r} in {where}, where a number should be. "
        f"Correct it, or give {spell('exclude', samples[row])}."
    )


def _check_cells(table: Table, free: list[int], X: list[int], samples: Labels, kept: Mask) -> None:
    """Numbers beyond the header mean that a row, or the header, is out of step."""
    for j in (j for j in free if j and table.header and not table.header[j]):
        for row in np.flatnonzero(kept & ~np.isnan(table.numbers[:, j])).tolist():
            raise InputError(
                f"There is a number in {place(row, samples, table.names[j])}, which has no name in "
                "the header. See that no cell of that row contains the separator, then name the "
                f"column or give {spell('set_aside', table.names[j])}."
            )
    if strays := [(i, j) for j in X for i in table.text_rows(j) if kept[i]]:
        i, j = min(strays)
        check_side_by_side(table.numbers[:, j], table.names[j])  # the text may head the next one
        raise InputError(
            f"{text_fault(table.text[j][i], i, samples, table.names[j])} If the column is no "
            f"variable, give {spell('set_aside', table.names[j])}."
        )
