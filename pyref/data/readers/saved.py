"""Data sets that pyref saved itself."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle, takewhile
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyref.data.dataset import Dataset
from pyref.data.readers.binary.matrix import Matrix
from pyref.data.readers.tables.channels import find_axis
from pyref.data.writers.contents import FORMAT_VERSION
from pyref.errors import InputError


def saved_dataset(parts: Mapping[str, Any]) -> Dataset | None:
    """The data set in a .mat or .rds file that ``Dataset.save`` wrote, or None."""
    arrays = {name: part.values for name, part in parts.items() if isinstance(part, Matrix)}
    if not {"pyref_format", "X", "samples", "variables"} <= set(arrays):
        return None
    if (version := arrays["pyref_format"].item()) > FORMAT_VERSION:
        raise InputError(f"A later release of pyref wrote this, in format {version:g}. Upgrade.")

    def text(name: str) -> tuple[str, ...]:
        return tuple(arrays[name].flat) if name in arrays else ()

    return Dataset(
        np.array(arrays["X"], dtype=float, order="C"),
        _column_as_vector(arrays["y"]).astype(float) if "y" in arrays else None,
        samples=text("samples"),
        variables=text("variables"),
        responses=text("responses"),
        axis=arrays["axis"].ravel().astype(float) if "axis" in arrays else None,
        axis_label="".join(text("axis_label")),
        annotations={name: v.ravel() for name, v in _group(arrays, "annotations").items()},
        extras=_group(arrays, "extras"),
        name="".join(text("name")),
        description="".join(text("description")),
    )


def unfolded_columns(names: Sequence[str], columns: list[int]) -> list[int]:
    """The columns a:1, a:2, b:1, b:2 in which a table holds multiway data, or none."""
    further = _further_modes(names[columns[-1]]) if columns else ()
    if not 1 < prod(further) <= len(columns):
        return []
    suffixes = ["".join(f":{i + 1}" for i in index) for index in np.ndindex(further)]
    pairs = zip(reversed(columns), cycle(reversed(suffixes)))
    count = len(list(takewhile(lambda pair: names[pair[0]].endswith(pair[1]), pairs)))
    return columns[-count:] if count > len(suffixes) and not count % len(suffixes) else []


def folded(data: Dataset) -> Dataset:
    """Multiway data from the columns that :func:`unfolded_columns` found."""
    further = _further_modes(data.variables[-1])
    firsts = data.variables[:: prod(further)]
    variables = [name.removesuffix(":1" * len(further)) for name in firsts]
    axis, axis_label = find_axis(variables)
    X = data.X.reshape(len(data.X), len(variables), *further)
    return replace(data, X=X, variables=tuple(variables), axis=axis, axis_label=axis_label)


def _further_modes(last_name: str) -> tuple[int, ...]:
    match = re.fullmatch(r"[^:]*((?::[1-9]\d{0,5})+)", last_name)
    return tuple(map(int, match[1][1:].split(":"))) if match else ()


def _group(arrays: Mapping[str, NDArray[Any]], group: str) -> dict[str, NDArray[Any]]:
    """A named list from R, or from MATLAB the cell arrays ``names`` and ``values``."""
    prefix = f"{group}."
    members = {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}
    if "names" in members and "values.1" in members:
        names = enumerate(members["names"].flat, start=1)
        return {name: _column_as_vector(members[f"values.{i}"]) for i, name in names}
    return members


def _column_as_vector(values: NDArray[Any]) -> NDArray[Any]:
    return values[:, 0] if values.shape[1:] == (1,) else values
