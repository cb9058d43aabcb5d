"""Make a data set of an array, with the names, axes and classes that lie beside it in its file."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyref.data.checks import check_memory
from pyref.data.dataset import Dataset
from pyref.data.readers.binary.matrix import Matrix
from pyref.data.readers.evidence import is_axis, is_axis_row, is_ordered, some
from pyref.data.readers.names import NAMES_AXIS, NAMES_SAMPLES, are_sample_names
from pyref.data.readers.options import Options
from pyref.data.readers.tables.cells import labels
from pyref.data.readers.tables.channels import find_axis
from pyref.data.readers.tables.orientation import IN_COLUMNS, with_samples_in_rows
from pyref.data.readers.tables.table import Table
from pyref.errors import InputError

Vectors = dict[str, np.ndarray]
_NAMES_PROSE = re.compile(r"readme|description|info|notes?|comments?", re.IGNORECASE)


def matrix_to_dataset(
    matrix: Matrix, vectors: Vectors, options: Options, responses: Sequence[str]
) -> Dataset:
    """Each of the vectors beside X belongs to the mode whose length it has."""
    check_memory(matrix.values.size, "X")
    vectors = {name: v for name, v in vectors.items() if not _NAMES_PROSE.fullmatch(name)}
    ordered = [name for name, v in vectors.items() if v.dtype.kind in "iuf" and is_ordered(v)]
    matrix = _with_samples_in_rows(matrix.upright(), vectors, ordered, options, responses)
    shape, notes = matrix.values.shape, list(matrix.notes)
    names, axes, titles = dict(matrix.labels), dict(matrix.axes), dict(matrix.titles)
    for mode in range(1, len(shape)):
        stated = options.axis if mode == 1 else None
        name = _owner(shape, mode, [n for n in ordered if n in vectors], vectors, stated)
        if name and (mode not in axes or name == stated):
            axes[mode], titles[mode] = vectors.pop(name).astype(float), name
    for mode, stated in ((0, options.id_column), (1, None)):
        texts = [n for n, v in vectors.items() if v.dtype.kind == "O" and len(v) == shape[mode] > 1]
        distinct = [name for name in texts if len(set(vectors[name])) == shape[mode]]
        scans = [name for name in texts[:1] if not mode and are_sample_names(name, vectors[name])]
        name = _owner(shape, mode, distinct or scans, vectors, stated)
        if name and (mode not in names or name == stated):
            names[mode] = tuple(labels(vectors[name].tolist()))
            vectors = {key: v for key, v in vectors.items() if key != name or key not in distinct}
            notes.append(f"{'Variable' if mode else 'Sample'} names: {name}")
    axis, title = (axes[1], "Variable") if 1 in axes else find_axis(names.get(1, ()))
    further = {mode + 1: axis for mode, axis in axes.items() if mode > 1}
    notes += [f"Axis of mode {m}: {axis[0]:g} to {axis[-1]:g}" for m, axis in further.items()]
    return Dataset(
        np.array(matrix.values, dtype=float, order="C"),
        samples=names.get(0, ()),
        variables=names.get(1, ()),
        axis=axis,
        axis_label=titles.get(1) or title,
        annotations=matrix.annotations | {n: v for n, v in vectors.items() if len(v) == shape[0]},
        extras={f"axis_{mode}": axis for mode, axis in further.items()}
        | {f"labels_{mode + 1}": np.array(names[mode]) for mode in names if mode > 1},
        description="\n".join(notes),
    )


def _owner(
    shape: Sequence[int], mode: int, likely: list[str], vectors: Vectors, stated: str | None
) -> str | None:
    """The vector that was stated, or is named for the job, or is the only likely one that fits."""
    if stated in vectors:
        if len(vectors[stated]) != shape[mode] or (mode and vectors[stated].dtype.kind == "O"):
            raise InputError(
                f"{stated!r} must be {shape[mode]} {'numbers' if mode else 'names'}, one for each "
                f"{'variable' if mode else 'sample'}. It has {len(vectors[stated])} values."
            )
        return stated
    fitting = [name for name in (likely if mode else vectors) if len(vectors[name]) == shape[mode]]
    found = list(filter((NAMES_AXIS if mode else NAMES_SAMPLES).fullmatch, fitting))
    if not found and shape.count(shape[mode]) == 1:
        found = [name for name in fitting if name in likely]
    return found[0] if len(found) == 1 else None


def _with_samples_in_rows(
    matrix: Matrix, vectors: Vectors, ordered: list[str], options: Options, responses: Sequence[str]
) -> Matrix:
    """An array with no axis of its own may have one beside it, or in its first row or column."""
    (n, p), turned = matrix.values.shape[:2], replace(matrix.transposed(), notes=(IN_COLUMNS,))
    is_flat = matrix.values.ndim == 2 and min(n, p) > 1 and not (matrix.axes or matrix.annotations)
    axes = {len(vectors[name]): name for name in ordered}
    if options.axis in vectors and options.transpose is None:
        return turned if len(vectors[options.axis]) == n != p else matrix
    down = [name for name in vectors if len(vectors[name]) == n]  # a second would be y or names
    if is_flat and down == [axes.get(n)] != ["y"] and p not in axes and options.transpose is None:
        header = [axes[n], *matrix.labels.get(1, [""] * p)]
        table = Table(header, np.column_stack([vectors[axes[n]], matrix.values]).astype(float))
        return matrix if with_samples_in_rows(table, options, responses) is table else turned
    has_company = any(len(vector) in (n, p) for vector in vectors.values())
    if not is_flat or (has_company and options.axis_name in (None, *vectors)):
        return turned if options.transpose else matrix
    values = np.asarray(matrix.values, dtype=float)
    first = values[0, 1:]  # the corner may hold anything
    if not matrix.labels and is_axis(first) and is_axis_row(first, some(values[1:, 1:])):
        header, values = labels(values[0].tolist()), values[1:]
        matrix = Matrix(values, {1: tuple(header)}, notes=("The first row is the axis",))
    table = Table(matrix.labels.get(1), values, row_names=matrix.labels.get(0, ()))
    if (new := with_samples_in_rows(table, options, responses)) is table:
        return matrix
    names = {0: new.row_names} | ({1: new.names} if new.header else {})
    return Matrix(new.numbers, names, titles={1: new.axis_label}, notes=(IN_COLUMNS,))
