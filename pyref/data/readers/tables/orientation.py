"""Decide whether a table has its spectra in rows or in columns, and turn it if need be."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pyref.data.dataset import Array, Labels, numbered
from pyref.data.readers import evidence
from pyref.data.readers.evidence import LONG, MANY, SMOOTH, is_axis, is_counter, roughness
from pyref.data.readers.names import NAMES_AXIS, NAMES_SAMPLES, NAMES_SUMMARY, Index, pattern
from pyref.data.readers.options import Options, spell, take_all
from pyref.data.readers.tables.cells import label
from pyref.data.readers.tables.channels import find_axis, header_axis
from pyref.data.readers.tables.table import Table
from pyref.errors import InputError

IN_COLUMNS = "One sample in each column"
_LONGEST = 50_000  # points
_NAMES_TIME = re.compile(r"(?:time|t|date|day|year)\b", re.IGNORECASE)


def with_samples_in_rows(table: Table, options: Options, responses: Sequence[str]) -> Table:
    """The table, turned if the options or its numbers say so. A doubt is refused."""
    if options.transpose is False and options.axis_name:
        raise InputError("An axis in a column means spectra in columns, so transpose must be true.")
    if options.transpose is False:
        return table
    flat = _with_row_names_first(table) if table.row_names else table
    index = Index(flat.names, "column")
    column = index.one(options.axis_name) if options.axis_name else _axis_column(flat)
    if options.transpose or options.axis_name:
        return _turned(flat, 0 if column is None and _is_apart(flat) else column)
    roles = [*responses, *options.variables, *options.set_aside, *filter(None, [options.id_column])]
    named = set(index.many(roles, only_known=True))
    others = [j for j in flat.numeric if j != column]
    if not others or column in named:
        return table
    if options.in_folder and len(others) == 1 and not named and column not in flat.worded:
        return _turned(flat, column)
    verdict = column in flat.numeric and _is_axis_of_spectra(flat, column, others)
    if named:  # who names a column takes it for a variable
        verdict = None if verdict and len(set(others) - named) > 1 else False
    turn = f"If each column is a spectrum or a sample, give {spell('transpose', True)}."
    if verdict is None and column is not None:
        name, every = flat.names[column], [flat.names[j] for j in flat.numeric]
        raise InputError(
            f"Column {name!r} looks like an axis. {turn} If it labels the rows, give "
            f"{spell('id_column', name)}. If it is a variable, name y= (--y), or {take_all(every)}."
        )
    if not verdict and not roles and (doubt := _sideways(flat, others)):
        raise InputError(f"{doubt}. {turn} If each row is one, give {spell('transpose', False)}.")
    return _turned(flat, column) if verdict else table


def check_side_by_side(values: Array, name: str, advice: str = "") -> None:
    """Refuse a column that holds the axis once for each spectrum."""
    if evidence.repeats_an_axis(values):
        raise InputError(
            f"Column {name!r} repeats an axis, so the spectra lie under one another. Put them side "
            f"by side, or save each as a file of its own and read the folder.{advice}"
        )


def _is_axis_of_spectra(table: Table, column: int, others: list[int]) -> bool | None:
    """Whether each other column is a spectrum along this one. None means perhaps."""
    name, copies = table.header[column] if table.header else "", _axes_like(table, column)
    others = [j for j in others if j > column and j not in copies] or others
    rows = np.flatnonzero(np.isfinite(table.numbers[:, column]))
    axis, rival = table.numbers[rows, column], header_axis(table, others)
    lines = table.numbers[np.ix_(rows, evidence.some(others, most=200))].T
    down, across = roughness(lines), roughness(evidence.some(table.numbers)[:, others])
    is_smooth, is_long = down < SMOOTH, len(axis) >= MANY
    is_far = evidence.is_out_of_scale(axis, lines)
    is_alike = len(lines) > 1 and evidence.share_a_shape(lines)
    is_dose = evidence.starts_at_origin(axis) or bool(_NAMES_TIME.match(name))
    is_id = bool(NAMES_SAMPLES.fullmatch(name)) and not (axis % 1).any()

    # 1. A name such as "nm" settles it, unless it is the header's name.
    if NAMES_AXIS.fullmatch(name):
        return rival is None or not (is_dose or across < SMOOTH <= down)

    # 2. The rows are samples if the spectra run across, or if the column is no axis.
    is_wide = rival is not None and (is_dose or (len(rival) > len(axis) and not is_counter(rival)))
    if is_wide or (across < SMOOTH and (is_dose or down >= SMOOTH)):
        return False
    if not (is_axis(axis) or evidence.is_sweep(axis)) or not evidence.share_a_scale(lines):
        are_peaks = is_long and len(lines) == 1 and not name
        are_bands = is_far and (is_alike or (is_long and is_smooth)) and not (is_id or is_dose)
        is_suspect = evidence.is_ordered(axis, evidence.FEW) and (are_peaks or are_bands)
        return None if is_suspect else False

    # 3. Numbers, doses and times label samples, unless one long curve lies beside them.
    is_trace, is_numbering = len(lines) == 1 and len(axis) >= LONG, is_counter(axis)
    if is_dose or table.names == ("x", "y") or (not is_smooth and (is_id or is_numbering)):
        if is_trace and is_smooth and not is_id:
            return True
        are_curves = is_long and not (is_id or is_numbering) and name != "x"
        return None if are_curves or (is_alike and not is_dose) else False

    # 4. Beside any other axis lie spectra, if they are smooth and nothing speaks against it.
    has_peak = abs(pd.Series(axis).corr(pd.Series(lines[0]))) < 0.95
    against = (rival is not None) + (across < SMOOTH) + is_id
    is_sure = against < 2 and not across < down if len(axis) >= LONG else has_peak and not against
    if (is_trace and not is_id) or (is_smooth and is_sure and (is_long or is_far)):
        return True
    are_numbered = len({pattern(table.names[j]) for j in others}) == 1 < len(others)
    return None if is_long or is_smooth or is_alike or is_far or are_numbered or not name else False


def _sideways(table: Table, others: list[int]) -> str:
    """What suggests one sample in each column, where there is no axis of numbers to go by."""
    X = table.numbers[:_LONGEST, evidence.some(others, most=200)]
    if header_axis(table, others) is not None or roughness(X) < roughness(X.T) < SMOOTH:
        return ""
    names = table.text[min(table.worded)][:LONG] if table.worded else ()
    axis = find_axis(names)[0]  # such as X900, X902
    is_listed = axis is not None and is_axis(axis) and not is_counter(axis)
    is_one = len(table.numeric) == 1 and (table.n_rows >= LONG or not table.header)
    is_bare = not names and (len(others) > 1 or is_one) and table.names[0] != "sample"  # our own
    if (is_listed and roughness(X.T) < SMOOTH) or (is_bare and evidence.are_spectra(X.T)):
        return "The numbers run smoothly down the columns"
    are_words = len(set(map(pattern, names))) > len(names) / 2  # unlike S1, S2, S3
    is_hinted = are_words and not any(map(NAMES_SAMPLES.fullmatch, table.names[:3]))
    is_hinted |= any(NAMES_AXIS.fullmatch(table.names[j]) for j in others[:2])
    if is_hinted and not roughness(X) < 0.2 and evidence.rows_are_variables(X):
        return "The rows differ in scale as variables do, and the columns do not"
    return ""


def _axes_like(table: Table, column: int) -> set[int]:
    """The columns that take the same steps as this one, as when each spectrum has its own axis."""
    steps = np.diff(table.numbers[:MANY], axis=0)
    own = steps[:, [column]]
    alike = (abs(steps - own) < abs(own) / 10).sum(axis=0)
    return set(np.flatnonzero(alike > max(2, 0.9 * np.isfinite(own).sum())).tolist()) - {column}


def _is_apart(table: Table) -> bool:
    """Whether the first column is unlike the others, in its name and in its numbers."""
    if table.numeric[:1] != [0] or pattern(table.names[0]) in map(pattern, table.names[1:]):
        return False
    first, *others = evidence.some(table.numbers.T[table.numeric])
    return bool(table.header) and evidence.is_axis_row(first, np.array(others)) is not False


def _axis_column(table: Table) -> int | None:
    """The column that could label the rows: the first, one after row numbers, or the last."""
    used = [j for j in range(len(table.names)) if j not in table.empty_columns]
    if len(used) < 2:
        return None
    values = {j: table.numbers[np.isfinite(table.numbers[:, j]), j] for j in [*used[:3], used[-1]]}

    def stands_out(j: int, beside: Array) -> bool:
        """A spectrum may be ordered too, but it is no evener than its neighbour."""
        own, some, is_even = values[j], evidence.some, evidence.is_even
        evener = (is_even(some(own, 50), by) > is_even(some(beside, 50), by) for by in (1.1, 4))
        if NAMES_AXIS.fullmatch(table.names[j]) or evidence.is_out_of_scale(own, beside):
            return evidence.is_ordered(own) or is_axis(own) or evidence.is_sweep(own)
        return (is_axis(own) and any(evener)) or evidence.is_sweep(own)

    first, second, *rest = used
    counts = is_counter(values[first], 2 if table.header else evidence.FEW)
    if counts and values[first][0] in (0, 1) and not NAMES_AXIS.fullmatch(table.names[first]):
        is_next = stands_out(second, values[used[:3][-1]])
        return second if is_next and table.names[first] != "sample" else first  # as pyref saves
    is_pair = not rest and evidence.is_ordered(values[first], MANY)
    is_corner = not table.header[first] if table.header else is_pair
    if first in table.text or is_corner or stands_out(first, values[second]):
        return first
    is_far = evidence.is_out_of_scale(values[used[-1]], values[first])
    return used[-1] if is_far and is_axis(values[used[-1]], MANY) else None


def _with_row_names_first(table: Table) -> Table:
    names, header = Labels(table.row_names), ["", *(table.header or [""] * len(table.names))]
    numbers = np.column_stack([list(map(table.notation.number, names)), table.numbers])
    text = {0: names} | {j + 1: cells for j, cells in table.text.items()}
    return replace(table, header=header, numbers=numbers, text=text, row_names=())


def _turned(table: Table, column: int | None) -> Table:
    """The table whose samples are the columns, and whose header is that column."""
    # Row numbers, remarks and copies of the axis are no samples.
    numbers, samples, is_mixed = table.numbers, [j for j in table.numeric if j != column], False
    if column is not None and (rows := np.isfinite(numbers[:, column])).any():
        check_side_by_side(axis := numbers[rows, column], table.names[column])
        rounding = np.ptp(axis) / len(axis) / 20
        samples = [j for j in samples if j > column or not is_counter(numbers[:, j], 2)]
        samples = [j for j in samples if not (abs(numbers[rows, j] - axis) <= rounding).all()]
        is_mixed = not _axes_like(table, column).isdisjoint(samples)
    corner = table.header[column] if table.header and column is not None else ""
    if is_mixed or not samples or (corner and corner in [table.names[j] for j in samples]):
        raise InputError("Spectra in columns need one axis for all, with numbers beside it.")
    text = {
        i: Labels(table.text[j][i] if j in table.text else label(numbers[i, j]) for j in samples)
        for i in {i for j in samples for i in table.text_rows(j)}
    }
    names = tuple(table.names[j] for j in samples)
    heads = [table.header[j] for j in samples if table.header]
    measured = [head for head in heads if not NAMES_SUMMARY.fullmatch(head)]
    above = list(filter(None, table.title))  # it may name the columns that are all headed "Abs"
    if len(set(measured)) == 1 < len(measured) == len(above):
        names = tuple(above.pop(0) if head in measured else head for head in heads)
    elif not heads or len(set(heads)) == 1 < len(heads):
        names = numbered(len(samples))
    unused = table.worded | {j for j in table.empty_columns if table.header and table.header[j]}
    notes = [f"Left out, with no numbers: {table.names[j]}" for j in sorted(unused) if j != column]
    return Table(
        None if column is None else table.labels(column),
        numbers[:, samples].T,
        text,
        row_names=names,
        notation=table.notation,
        axis_label="" if NAMES_SAMPLES.fullmatch(corner) else corner,
        notes=(*table.notes, IN_COLUMNS, *notes),
    )
