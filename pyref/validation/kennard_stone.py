"""Kennard and Stone's choice of a calibration set that covers the data evenly."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyref.calibration.training import centred
from pyref.data.checks import DataLike, as_dataset, check_count
from pyref.data.dataset import Array, Dataset
from pyref.data.units import Units, find_units
from pyref.errors import InputError
from pyref.preprocessing.pipeline import Preprocess, fit_preprocessing
from pyref.resampling.draws import blocks
from pyref.resampling.streams import Indices
from pyref.result import Result
from pyref.validation.folds import rows_by_code

MAX_SAMPLES = 100_000
MOST_FOR_ALL_DISTANCES = 4000
TIE = 1 - 1e-10  # Of distances this close, the first row's wins, so that all machines agree.


@dataclass(frozen=True, eq=False, repr=False)
class Split(Result):
    """Samples divided in two.

    Attributes:
        data: All the samples.
        selected: The calibration rows, from 0, in the order in which they were chosen.
        remaining: The other rows, in ascending order.
        units: The rows that were kept together as one sample.
    """

    data: Dataset
    selected: Indices
    remaining: Indices
    units: Units

    view = "split"

    @property
    def calibration(self) -> Dataset:
        return self.data.take(np.sort(self.selected))

    @property
    def test(self) -> Dataset:
        return self.data.take(self.remaining)

    def summary(self) -> str:
        return (
            f"Kennard-Stone split: {len(self.selected)} rows for calibration, "
            f"{len(self.remaining)} for testing, of {self.units}"
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        rows = np.concatenate([self.selected, self.remaining])
        sets = np.repeat(["calibration", "test"], [len(self.selected), len(self.remaining)])
        samples = np.array(self.data.samples)[rows]
        return {"split": pd.DataFrame({"sample": samples, "row": rows + 1, "set": sets})}

    def settings(self) -> dict[str, Any]:
        return {"selected": len(self.selected)}


def kennard_stone(
    X: DataLike,
    n_selected: int,
    *,
    groups: ArrayLike | str | None = None,
    preprocess: Preprocess = None,
) -> Split:
    r"""Start with the two most distant samples, then keep adding the one farthest from the rest.

    .. math:: \text{next} = \arg\max_i \min_{j\ \text{selected}} \|x_i - x_j\|

    Repeated scans, and the members of a group, are chosen together by their mean, so a few more
    than ``n_selected`` may be taken. Source: Kennard and Stone (1969), Technometrics 11, 137–148.

    Args:
        X: Measurements, (n, p).
        n_selected: The size of the calibration set.
        groups: A label per sample, or the name of a Dataset's column.
        preprocess: Steps to apply before distances are measured.
    """
    data = as_dataset(X)
    n, count = len(data.X), check_count(n_selected, "n_selected", 2)
    if count > n:
        raise InputError(f"Cannot select {count} of {n} samples.")
    if n > MAX_SAMPLES:
        raise InputError(f"Kennard-Stone compares all pairs, of up to {MAX_SAMPLES:,} samples.")
    points = fit_preprocessing(data, preprocess).treated.X if preprocess else data.X
    units = find_units(data, groups)
    members = rows_by_code(units.of_row)
    selected: list[int] = []
    for unit in kennard_stone_order(centred(units.means(points))[0]):
        selected.extend(members[unit])
        if len(selected) >= count:
            break
    return Split(data, np.array(selected), np.delete(np.arange(n), selected), units)


def kennard_stone_order(X: Array) -> Iterator[int]:
    """All rows of centred X, (n, p), in Kennard and Stone's order."""
    n, squares = len(X), np.vecdot(X, X)
    products = X @ X.T if n <= MOST_FOR_ALL_DISTANCES else None

    def squared_distances(rows: Any) -> Array:
        inner = X[rows] @ X.T if products is None else products[rows]
        return squares[rows, None] + squares - 2 * inner

    def first_largest(values: Array) -> int:
        return int(np.argmax(values >= min(TIE * values.max(), values.max())))

    reach = [squared_distances(run).max(axis=1) for run in blocks(n, n, max(2**18, 128 * n))]
    row, nearest = first_largest(np.concatenate(reach)), np.full(n, np.inf)
    for _ in range(n):
        yield row
        nearest = np.minimum(nearest, squared_distances(row))
        nearest[row] = -np.inf
        row = first_largest(nearest)
