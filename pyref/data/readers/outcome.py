"""The last look at X, whatever its format: no axis, counter or summary is left inside."""

from collections import Counter

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyref.data.dataset import Array, Dataset, numbered
from pyref.data.readers import evidence
from pyref.data.readers.evidence import ENOUGH, LONG, MANY, is_axis, is_axis_row, is_even
from pyref.data.readers.names import NAMES_SUMMARY, pattern
from pyref.data.readers.options import Options, spell, take_all
from pyref.data.readers.selection import leave_out, rows_in_use
from pyref.data.readers.tables.orientation import check_side_by_side
from pyref.errors import InputError


def checked(data: Dataset, options: Options) -> Dataset:
    """The data with its summary rows marked to be left out. An axis or a counter is refused."""
    if data.X.ndim > 2 or not data.X.size:
        return data
    if (summaries := _summary_rows(data, options)).any():
        data = leave_out(data, np.where(summaries, "Left out as summaries of other rows", ""))
    rows = np.flatnonzero(rows_in_use(data, options))
    _check_no_axis_row(data, rows)
    if not options.variables and data.axis is None and len(data.variables) > 1 < len(rows):
        _check_no_axis_column(data.X[rows[:5000]], data.variables)
        _check_not_in_long_form(data)
    return data


def _check_not_in_long_form(data: Dataset) -> None:
    """One column holds all the measured values, and a column of text says what each of them is."""
    X, texts = data.X[:5000], (v[:5000] for v in data.annotations.values() if v.dtype == object)
    if data.y is not None or len(X) < LONG or X.shape[1] >= ENOUGH:
        return
    n_measured = sum(len({*values}) > len(X) / 10 for values in X.T)
    is_calibration = np.triu(pd.DataFrame(X).corr("spearman").abs() > 0.8, 1).any()
    has_labels = any(ENOUGH <= len({*text}) <= len(X) / 3 for text in texts)
    if n_measured == 1 and has_labels and not is_calibration:
        raise InputError(
            "Each row seems to hold one value of one sample. Rearrange the table, so that each "
            f"sample has a row and each variable a column. If it has, {take_all(data.variables)}."
        )


def _summary_rows(data: Dataset, options: Options) -> NDArray[np.bool_]:
    """The numbers find them. A row that is named like the samples is a sample all the same."""
    samples, kept = data.samples, rows_in_use(data, options)
    sure, suspect = evidence.summary_rows(data.X)
    if suspect.any() and samples != numbered(len(samples)):
        usual = Counter(map(pattern, samples)).most_common(1)[0][0]
        suspect &= ["0" not in usual or pattern(name) != usual for name in samples]
        sure &= suspect
    else:
        sure[:] = False
    if not NAMES_SUMMARY.fullmatch(samples[0]):
        for i in range(max(1, len(samples) - ENOUGH), len(samples)):
            labels = [samples[i], *(str(column[i]) for column in data.annotations.values())]
            suspect[i] |= any(map(NAMES_SUMMARY.fullmatch, labels[:2]))
    if names := list(dict.fromkeys(samples[i] for i in np.flatnonzero(suspect & ~sure & kept))):
        raise InputError(
            f"Row {samples.index(names[0]) + 1} ({names[0]}) looks like a summary of other rows. "
            f"Leave out all such rows with {spell('exclude', ','.join(names))}. "
            "If it is a sample, name it like the others."
        )
    return sure & kept


def _check_no_axis_row(data: Dataset, rows: NDArray[np.intp]) -> None:
    """A second axis lies under the first. Files that were pasted together repeat their header."""
    X, found = data.X, []
    if data.axis is not None and len(data.axis) > 1:
        found = [i for i in rows[X[rows, 0] == data.axis[0]] if (X[i] == data.axis).all()]
    others = X[rows[2 if len(rows) > 3 else 1 : 22]] if len(rows) > 1 else X[:0]
    likely = [i for i in rows[:2] if is_axis(X[i], least=3) and is_axis_row(X[i], others)]
    found += [i for i in likely if is_even(X[i], 4) or evidence.is_out_of_scale(X[i], others)]
    if names := list(dict.fromkeys(data.samples[i] for i in sorted(found))):
        raise InputError(
            f"Row {min(found) + 1} ({names[0]}) is an axis, or repeats the header. Leave it out "
            f"with {spell('exclude', ','.join(names))}."
        )


def _check_no_axis_column(X: Array, names: tuple[str, ...]) -> None:
    edges = sorted({0, 1, len(names) - 1})
    counters = [j for j in edges if evidence.is_counter(X[:, j])]
    for j in (j for j in edges if names[j].lower() != "x"):
        values, others = X[np.isfinite(X[:, j]), j], evidence.some(np.delete(X.T, j, axis=0))
        # A few smooth measurements can rise evenly too, but then their neighbours do so as well.
        least = LONG if any(map(is_axis, others)) else MANY
        is_alone = is_axis(values, least) and is_even(evidence.some(values, most=50))
        is_far = evidence.is_out_of_scale(values, others) and not evidence.starts_at_origin(values)
        are_codes = not j and evidence.are_serial_numbers(values)
        is_far &= are_codes or is_axis(values, ENOUGH if len(others) > 1 else MANY)
        if counters == [j] or is_far or (is_alone and evidence.roughness(others) < evidence.SMOOTH):
            raise InputError(
                f"Column {names[j]!r} {'counts the rows' if j in counters else 'is ordered'}. "
                f"If it labels the samples, give {spell('id_column', names[j])}. If it is their "
                f"axis, give {spell('axis', names[j])}. If it is a variable, {take_all(names)}."
            )
        check_side_by_side(values, names[j], f" If they are no spectra, {take_all(names)}.")
