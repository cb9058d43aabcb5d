"""Narrow a data set to some variables and samples, and apply the rule for missing values."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyref.data.dataset import COUNTED, OUTSIDE_RANGE, Array, Dataset
from pyref.data.readers.evidence import ENOUGH
from pyref.data.readers.names import Index, pattern, place, unit_label
from pyref.data.readers.options import Options, spell
from pyref.data.readers.tables.cells import labels
from pyref.data.readers.tables.channels import name_numbers
from pyref.errors import InputError, listing

Reasons = Mapping[str, tuple[str, ...]]
LEFT_OUT = "\0left out"  # an annotation that no file can have: why each row is to go, or ""


def take_variables(data: Dataset, columns: NDArray[np.intp]) -> Dataset:
    """The variables at these positions."""
    if not len(columns):
        raise InputError("No variable is left, or every one has a missing value.")
    names, axis = tuple(data.variables[j] for j in columns), data.axis
    axis = None if axis is None else axis[columns]
    return replace(data, X=data.X.take(columns, axis=1), variables=names, axis=axis)


def choose_variables(data: Dataset, options: Options) -> Dataset:
    """Apply ``id_column``, ``variables`` and ``set_aside`` to data that are not from a table."""
    index, beside = Index(data.variables, "column"), (*data.annotations, *data.responses)
    requests = [*options.set_aside, *filter(None, [options.id_column])]
    aside = index.many([name for name in requests if name not in beside])
    moved = {data.variables[j]: data.X[:, j] for j in aside if data.X.ndim == 2}
    data = replace(data, annotations={**data.annotations, **moved})
    if name := options.id_column:
        names = data.column(name if name in beside else data.variables[index.one(name)])
        data = replace(data, samples=tuple(labels(names.tolist())))
    chosen = np.array(index.many(options.variables) or range(len(data.variables)))
    chosen = chosen[~np.isin(chosen, aside)]
    return take_variables(data, chosen) if options.variables or aside else data


def choose_axis(data: Dataset, options: Options) -> Dataset:
    """Apply ``axis``, if it is a range of numbers, and then ``axis_unit`` and ``axis_range``."""
    if options.axis and not options.axis_name:
        first, *step, last = map(float, options.axis.split(":"))
        grid = np.linspace(first, last, len(data.variables))
        if first == last or (step and not np.isclose(first + step[0] * (len(grid) - 1), last)):
            raise InputError(f"The axis {options.axis} does not have {len(grid)} positions.")
        if options.variables and not step:  # the ends could be those of all columns
            raise InputError("With variables, give the axis of just those, as FIRST:STEP:LAST.")
        names = tuple(f"{at:.10g}" for at in grid)
        data = replace(data, axis=grid, variables=names, axis_label="Variable")
    is_cut = options.variables and data.axis is None and len(data.variables) >= ENOUGH
    if is_cut and len(set(map(pattern, data.variables))) == 1:  # filters must know the gaps
        data = replace(data, axis=name_numbers(data.variables), axis_label=COUNTED)
    if not (options.axis_unit or options.axis_range):
        return data
    if (axis := data.axis) is None or data.axis_label == COUNTED:
        raise InputError(
            f"{'axis_range' if options.axis_range else 'axis_unit'} needs an axis, and these "
            f"variables have none. Give its ends, as in {spell('axis', '600:1898')}, or choose "
            "columns by name or position with variables= (--variables)."
        )
    if unit := options.axis_unit:
        data = replace(data, axis_label=unit_label(unit) or f"Variable ({unit})")
    inside = [(low <= axis) & (axis <= high) for low, high in options.axis_range]
    for (low, high), members in zip(options.axis_range, inside, strict=True):
        if not members.any():
            raise InputError(
                f"No variable lies between {low:g} and {high:g}. "
                f"The axis runs from {axis[0]:g} to {axis[-1]:g}."
            )
    kept = np.any(inside or [np.ones(len(axis), dtype=bool)], axis=0)
    data = replace(data, left_out=_noted(data.left_out, OUTSIDE_RANGE, data.variables, kept))
    return take_variables(data, np.flatnonzero(kept))


def leave_out(data: Dataset, reasons: NDArray[Any]) -> Dataset:
    """Mark the rows that have a reason, for :func:`narrow`. Until then they keep y in step."""
    reasons = np.where(reasons != "", reasons, data.annotations.get(LEFT_OUT, "")).astype(object)
    return replace(data, annotations={**data.annotations, LEFT_OUT: reasons})


def rows_in_use(data: Dataset, options: Options) -> NDArray[np.bool_]:
    """The rows that are neither excluded nor marked to be left out, (n,)."""
    kept = np.ones(len(data.X), dtype=bool) & (data.annotations.get(LEFT_OUT, "") == "")
    kept[Index(data.samples, "sample").many(options.exclude, only_known=True)] = False
    return kept


def narrow(data: Dataset, options: Options, check_y: bool) -> Dataset:
    """Take out the marked rows and those in ``exclude``, and then apply ``missing``."""
    kept = np.ones(len(data.X), dtype=bool)
    kept[Index(data.samples, "sample").many(options.exclude)] = False
    gone = _noted({}, "Excluded", data.samples, kept)
    annotations = dict(data.annotations)
    reasons = annotations.pop(LEFT_OUT, np.array([]))
    for reason in filter(None, dict.fromkeys(reasons)):
        gone = _noted(gone, reason, data.samples, reasons != reason)
        kept &= reasons != reason
    if options.missing == "drop-variables":
        complete = _finite_rows(data.X[kept].swapaxes(0, 1))
        gone = _noted(gone, "Variables dropped for missing values", data.variables, complete)
        data = take_variables(data, np.flatnonzero(complete))
    if options.missing != "keep":
        blocks = [data.X, *([data.y] if check_y and data.y is not None else [])]
        complete = np.all([_finite_rows(block) for block in blocks], axis=0) | ~kept
        if options.missing != "drop-samples" and not complete.all():
            raise InputError(_missing_message(data, ~complete, blocks))
        gone = _noted(gone, "Samples dropped for missing values", data.samples, complete)
        kept &= complete
    notes = [f"{reason}: {listing(names)}" for reason, names in gone.items()]
    if not kept.any():
        raise InputError(f"No sample is left. {'. '.join(notes)}.")
    left_out = {r: data.left_out.get(r, ()) + gone.get(r, ()) for r in {**data.left_out, **gone}}
    description = "\n".join([data.description, *notes]).strip()
    data = replace(data, annotations=annotations, description=description, left_out=left_out)
    return data if kept.all() else data.take(kept)


def _finite_rows(values: Array) -> NDArray[np.bool_]:
    return np.asarray(np.isfinite(values).all(axis=tuple(range(1, values.ndim))))


def _missing_message(data: Dataset, rows: NDArray[np.bool_], blocks: list[Array]) -> str:
    row = int(rows.argmax())
    in_x = not np.isfinite(data.X[row]).all()
    values, names = np.atleast_1d(blocks[not in_x][row]), data.variables if in_x else data.responses
    first = np.unravel_index(np.isfinite(values).argmin(), values.shape)
    fault = "an infinite value" if np.isinf(values[first]) else "a missing value"
    where = place(row, data.samples, names[first[0]])
    where += "".join(f", position {i + 1} of mode {m}" for m, i in enumerate(first[1:], start=3))
    count = sum((~np.isfinite(block[rows])).sum() for block in blocks)
    return (
        f"There is {fault} in {where}"
        + (f", the first of {count:,} in {rows.sum():,} of {len(rows):,} rows" if count > 1 else "")
        + f". Correct the file, or give {spell('missing', 'drop-samples')}, "
        + ("'drop-variables' or 'keep'." if in_x else "or 'keep'.")
    )


def _noted(gone: Reasons, reason: str, names: Sequence[str], kept: NDArray[np.bool_]) -> Reasons:
    new = tuple(names[i] for i in np.flatnonzero(~kept).tolist())
    return {**gone, reason: gone.get(reason, ()) + new} if new else gone
