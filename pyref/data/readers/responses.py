"""Find the responses that a user names: columns beside X, or other parts of a file."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from pyref.data.dataset import Array, Dataset
from pyref.data.readers.binary.matrix import Matrix
from pyref.data.readers.containers import Parts, describe, find, matching, x_candidates
from pyref.data.readers.joining import join
from pyref.data.readers.names import Index
from pyref.data.readers.options import Options
from pyref.data.readers.selection import LEFT_OUT, leave_out, rows_in_use, take_variables
from pyref.data.readers.tables.cells import TEXT, kind
from pyref.data.readers.tables.roles import text_fault
from pyref.data.readers.tables.table import Table
from pyref.errors import InputError

Names = Sequence[str]


def split_request(parts: Parts, request: str) -> tuple[str, str | None] | None:
    """The part and the column that ``NAME``, ``NAME:COLUMN`` or an array's column label means."""
    if matching(parts, request):
        return request, None
    name, colon, column = request.partition(":")
    if colon and matching(parts, name):
        return name, column
    arrays = {key: part for key, part in parts.items() if isinstance(part, Matrix)}
    owners = {key.rpartition(".")[2] for key in arrays if request in arrays[key].labels.get(1, ())}
    return (owners.pop(), request) if len(owners) == 1 else None


def join_parts(
    data: Dataset, parts: Parts, requests: Names, options: Options, near: str = ""
) -> tuple[Dataset, tuple[str, ...]]:
    """Join the parts that the requests name. Give the requests back as names of columns."""
    names: list[str] = []
    joined: dict[str, list[str]] = {}
    for request in requests:
        is_variable = request.casefold() in map(str.casefold, data.variables)
        halves = None if is_variable else split_request(parts, request)
        if halves is None:
            names.append(request)
            continue
        part = find(parts, halves[0], near)
        if part not in joined:
            data, joined[part] = join(data, parts[part], halves[0], part, options)
        if halves[1] is None:
            names += numeric_columns(data, joined[part]) or joined[part]
        else:
            names.append(joined[part][Index(joined[part], "column").one(halves[1])])
    return data, tuple(names)


def join_file(
    data: Dataset, parts: Parts, path: Path, requests: Names, options: Options
) -> tuple[Dataset, tuple[str, ...]]:
    """Join a file of responses. If none is named, its only numeric column is the response."""
    data = replace(data, sources=(*data.sources, path.resolve()))
    if len(parts) > 1 and any(split_request(parts, request) for request in requests):
        return join_parts(data, parts, requests, options)
    candidates = x_candidates(parts) if len(parts) > 1 else list(parts)
    if len(candidates) != 1:
        raise InputError(
            f"Name y as NAME or NAME:COLUMN. The file holds:\n{describe(parts, parts)}"
        )
    name = find(parts, candidates[0])
    data, columns = join(data, parts[name], name, path.name, options)
    if not requests:
        numeric = numeric_columns(data, columns)
        return data, tuple(numeric) if len(numeric) == 1 else ()
    index = Index(columns, "column")
    return data, tuple(columns[index.one(r)] if index.matches(r) else r for r in requests)


def with_partner(data: Dataset, parts: Parts, name: str) -> Dataset:
    """Beside an array named X, one named y with as many rows is the response."""
    parent, x = name[: name.rfind(".") + 1], name.rpartition(".")[2]
    partner = parts.get(f"{parent}y") or parts.get(f"{parent}Y")
    if x not in ("X", "x") or not isinstance(partner, Matrix) or not partner.size:
        return data
    partner = partner.upright()
    names = partner.labels.get(0, data.samples)
    if partner.values.ndim > 2 or len(partner.values) != len(data.X) or names != data.samples:
        return data
    data = leave_out(data, partner.annotations.get(LEFT_OUT, np.full(len(data.X), "")))
    y = np.array(partner.values[:, 0] if partner.values.shape[1] == 1 else partner.values, float)
    annotations = {key: v for key, v in data.annotations.items() if key not in ("y", "Y")}
    return replace(data, y=y, responses=partner.labels.get(1, ()), annotations=annotations)


def numeric_columns(data: Dataset, names: Names) -> list[str]:
    """Those of these annotations that hold mostly numbers."""
    return [name for name in names if Table.from_columns([data.annotations[name]], [name]).numeric]


def with_responses(data: Dataset, requests: Names, options: Options) -> Dataset:
    """Make these columns y. They may be responses, annotations or variables now."""
    if not requests:
        return data
    beside = {name: data.column(name) for name in (*data.responses, *data.annotations)}
    n_beside = len(beside)
    names = [*beside, *(data.variables if data.X.ndim == 2 else ())]
    index = Index(names, "column")
    found = (index.matches(request)[:1] or index.many([request]) for request in requests)
    positions = list(dict.fromkeys(j for some in found for j in some))
    kept = rows_in_use(data, options)
    columns = [beside.pop(names[j]) if j < n_beside else data.X[:, j - n_beside] for j in positions]
    responses = tuple(names[j] for j in positions)
    y = np.column_stack(list(map(partial(_numbers, data.samples, kept), columns, responses)))
    data = replace(data, y=y if columns[1:] else y[:, 0], responses=responses, annotations=beside)
    # A copy of the response among the variables would predict it perfectly.
    words = {name.casefold() for name in data.responses if kind(name) == TEXT}
    moved = [j - n_beside for j in positions if j >= n_beside]
    moved += [j for j, name in enumerate(data.variables) if name.casefold() in words]
    return take_variables(data, np.delete(np.arange(len(data.variables)), moved)) if moved else data


def _numbers(samples: Names, kept: np.ndarray, values: np.ndarray, name: str) -> Array:
    table = Table.from_columns([values * 1.0 if values.dtype.kind == "b" else values], [name])
    for row in (row for row in table.text_rows(0) if kept[row]):
        raise InputError(text_fault(table.text[0][row], row, samples, name))
    return table.numbers[:, 0]
