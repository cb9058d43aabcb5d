"""The y-permutation test: could chance alone have given so good a model?"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyref.calibration.training import require_one_response
from pyref.data.checks import DataLike, check_count, check_memory
from pyref.data.dataset import Array, Dataset
from pyref.data.units import find_units
from pyref.errors import InputError
from pyref.parallel import run_all
from pyref.preprocessing.pipeline import Preprocess
from pyref.resampling.draws import check_indices
from pyref.resampling.streams import DEFAULT_SEED, Indices, Seed, as_generator, fix_seed
from pyref.result import Result
from pyref.validation.all_folds_at_once import Shortcut
from pyref.validation.cross_validation import CrossValidation, cross_validate, validate_folds
from pyref.validation.folds import Folds, FoldsLike, rows_by_code
from pyref.validation.recipe import Method, Recipe


@dataclass(frozen=True, eq=False, repr=False)
class PermutationTest(Result):
    """The best model of the real y, beside the best models of shuffled ones.

    Attributes:
        data: The samples.
        validation: The cross-validation of the real y.
        n_components: The count, from 1, with the largest Q² for the real y.
        q2: That Q².
        r2: That model's R² on the calibration set.
        permuted_q2: The largest Q² of each shuffled y, (B,).
        permuted_r2: The R² at the count that gave it, (B,).
        correlations: Of each shuffled y with the real one, (B,).
        n_units: How many samples, or sets of rows that stay together, were shuffled.
        seed: The seed of the shuffles, or None if they were given.
    """

    data: Dataset
    validation: CrossValidation
    n_components: int
    q2: float
    r2: float
    permuted_q2: Array
    permuted_r2: Array
    correlations: Array
    n_units: int
    seed: Any

    view = "permutation"

    @property
    def p_value(self) -> float:
        """The share of all B + 1 orders, the real one among them, that reach the real Q²."""
        as_good = np.sum(self.permuted_q2 >= self.q2 - 1e-9)  # A tie must survive rounding.
        return float((1 + as_good) / (1 + len(self.permuted_q2)))

    def summary(self) -> str:
        return (
            f"Permutation test of {self.validation.recipe.name} for {self.data.responses[0]}: "
            f"{len(self.permuted_q2)} shuffles, p = {self.p_value:.3g}\n"
            f"Real y: Q² {self.q2:.3f} and R² {self.r2:.3f}, at count {self.n_components}\n"
            f"Shuffled y: Q² at most {self.permuted_q2.max():.3f}, "
            f"R² at most {self.permuted_r2.max():.3f}\n"
            f"The shuffles are of {len(self.data.X)} rows, as {self.n_units} samples."
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        real = {"components": self.n_components, "q2": self.q2, "r2": self.r2}
        shuffles = {
            "shuffle": np.arange(1, len(self.permuted_q2) + 1),
            "q2": self.permuted_q2,
            "r2": self.permuted_r2,
            "correlation": self.correlations,
        }
        return {
            "permutation": pd.DataFrame([{**real, "p_value": self.p_value}]),
            "shuffles": pd.DataFrame(shuffles),
        }

    def settings(self) -> dict[str, Any]:
        counts = {"n_components": self.validation.n_components, "shuffles": len(self.permuted_q2)}
        return {**self.validation.settings(), **counts, "seed": self.seed}


def permutation_test(
    X: DataLike,
    y: ArrayLike | None = None,
    n_components: int | None = None,
    *,
    method: Method = "pls",
    n_resamples: int = 199,
    folds: FoldsLike = None,
    groups: ArrayLike | str | None = None,
    preprocess: Preprocess = None,
    rng: Seed = DEFAULT_SEED,
    indices: ArrayLike | None = None,
    n_jobs: int = 1,
    **options: Any,
) -> PermutationTest:
    r"""Test whether X predicts y at all, by cross-validating shuffled copies of y.

    Each shuffle also chooses its own best count, so the test allows for that choice:

    .. math:: S = \max_{1 \le a \le A} Q^2_a, \qquad
        p = \frac{1 + \#\{b : S_b \ge S\}}{B + 1}

    Groups, identical rows and repeated scans trade their y as wholes. Where y varies within
    them, they trade only with others of their size, and are shuffled within as well.

    Source: Lindgren and others (1996), Journal of Chemometrics 10, 521–532.

    Args:
        X: Measurements, (n, p), or multiway if the method takes that.
        y: One response, (n,). A Dataset brings its own.
        n_components: A, the largest count. By default, the one that :func:`cross_validate` tries
            for the real y.
        method: As in :func:`pyref.cross_validate`, like ``folds``, ``groups`` and ``preprocess``.
        n_resamples: B, the number of shuffles. The smallest possible p is 1 / (B + 1).
        rng: The seed of the shuffles and of random folds.
        indices: Given shuffles, (B, n), from 0, in place of random ones.
        n_jobs: The number of worker processes. It does not change the result.
        **options: For the fitting function.
    """
    seed, count = fix_seed(rng), check_count(n_resamples, "n_resamples")
    options |= {"method": method, "folds": folds, "groups": groups, "preprocess": preprocess}
    validation = cross_validate(X, y, n_components, rng=seed, **options)
    data = validation.data
    response = require_one_response(data, "permutation_test")
    if np.ptp(response) == 0:
        raise InputError("y is constant, so shuffling it changes nothing.")
    units = find_units(data, groups).of_row if indices is None else np.arange(len(response))
    if indices is None:
        check_memory(3 * count * len(response), f"{count:,} shuffles")
        orders = shuffles(response, units, count, as_generator(seed, 1))
    else:
        orders = check_indices(indices, len(response))
        if np.any(np.sort(orders) != np.arange(len(response))):
            raise InputError("Each row of indices must hold every sample exactly once.")

    recipe = validation.recipe
    work = partial(_best_model, data, recipe, validation.folds, Shortcut.of(recipe, data))
    _, q2, r2 = np.array(list(run_all(work, list(response[orders]), n_jobs, "Shuffles"))).T
    z = (response - response.mean()) / response.std()
    shuffled = z[orders] - z[orders].mean(axis=1, keepdims=True)
    correlations = shuffled @ z / len(z) / shuffled.std(axis=1)
    drawn_by = seed if indices is None else None
    real, n_units = _best(validation), int(units.max()) + 1
    return PermutationTest(data, validation, *real, q2, r2, correlations, n_units, drawn_by)


def shuffles(y: Array, units: Indices, count: int, draws: np.random.Generator) -> Indices:
    """For each of ``count`` shuffles, the row from which each row takes its y, (count, n)."""
    first = np.unique(units, return_index=True)[1]
    if np.all(y == y[first][units]):
        return draws.permuted(np.tile(first, (count, 1)), axis=1)[:, units]
    orders, members = np.empty((count, len(y)), dtype=np.intp), rows_by_code(units)
    for size in sorted({len(rows) for rows in members}):
        block = np.array([rows for rows in members if len(rows) == size])
        traded = block[draws.permuted(np.tile(np.arange(len(block)), (count, 1)), axis=1)]
        orders[:, block] = draws.permuted(traded, axis=2)
    return orders


def _best_model(
    data: Dataset, recipe: Recipe, folds: Folds, shortcut: Shortcut | None, y: Array
) -> tuple[int, float, float]:
    shortcut = shortcut and shortcut.with_y(y[:, None])
    return _best(validate_folds(replace(data, y=y), folds, recipe, shortcut, 1))


def _best(validation: CrossValidation) -> tuple[int, float, float]:
    """The count with the largest Q², that Q², and its R²."""
    q2 = validation.q2.ravel()
    count = 1 + int(np.argmax(q2[1:] >= q2[1:].max() - 1e-12))
    rmsec = validation.rmsec.ravel()
    return count, float(q2[count]), float(1 - (rmsec[count] / rmsec[0]) ** 2)
