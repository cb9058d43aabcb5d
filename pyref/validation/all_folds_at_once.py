r"""The short cut of cross-validation and the bootstrap: fit all folds or resamples together.

A fold or a resample takes row i of X :math:`c_i` times, and its PLS model depends on the rows only
through :math:`X^T C X` and :math:`X^T C Y`, with :math:`C = \mathrm{diag}(c)`. So one pass of the
kernel algorithm serves every set of counts. Its models are those of fitting each subset by itself.
Where rounding could make them differ, the subset is marked, and the caller fits it by itself.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pyref.calibration.pls.kernel import kernel_steps
from pyref.calibration.training import centred, response_matrix
from pyref.data.checks import EPSILON
from pyref.data.dataset import Array, Dataset
from pyref.decomposition.axes import rotate_to_row_space
from pyref.parallel import run_all
from pyref.preprocessing.pipeline import fit_steps, naming_samples, split_steps
from pyref.preprocessing.steps import Autoscale, Center
from pyref.resampling.draws import blocks
from pyref.resampling.streams import Indices
from pyref.validation.recipe import Recipe

DEFAULT_OPTIONS = {"algorithm": "nipals", "reorthogonalize": True}
WEAKEST = 1e-12  # The least share of X's sum of squares that a component may have.
LARGEST_ERROR = 1e-9  # The relative error that rounding may cause.
# Forming XᵀX takes as long as one product Xᵀ(X r) for about every so many columns of X.
COLUMNS_PER_PRODUCT = 8
RUN_SIZE = 2**20  # The numbers that one run of fits holds; more would overflow the cache.


class SubsetModels(NamedTuple):
    """F models ŷ = y_mean + (x − x_mean) Rᵀ Q, for rows x of a :class:`Shortcut`'s X.

    Attributes:
        R: Each component's weights, (F, A, p).
        Q: Its loadings of Y, (F, A, m).
        x_mean: (F, p).
        y_mean: (F, m).
        accurate: Which of the models can be relied on, (F,).
    """

    R: Array
    Q: Array
    x_mean: Array
    y_mean: Array
    accurate: NDArray[np.bool_]


@dataclass(frozen=True)
class Shortcut:
    """A calibration set that is prepared once for many fits of PLS.

    Attributes:
        X: The centred data, (n, p). Wide data become coordinates in ``basis``, (n, n + 1).
        Y: The centred responses, (n, m).
        basis: Orthonormal columns that span the rows of wide data, (p, n + 1), or None.
        squares: Each column's sum of squares.
        noise: The squared size of the rounding that X came with.
    """

    n_components: int
    autoscale: bool
    X: Array
    Y: Array
    x_mean: Array
    y_mean: Array
    basis: Array | None
    squares: Array
    noise: float

    @classmethod
    def of(cls, recipe: Recipe, data: Dataset) -> Self | None:
        """None for other methods and algorithms, and for steps that must learn, such as MSC."""
        fixed, learning = split_steps(recipe.steps)
        kinds, count = {type(step) for step in learning}, recipe.n_components
        if (
            recipe.method != "pls"
            or {**DEFAULT_OPTIONS, **recipe.options} != DEFAULT_OPTIONS
            or kinds - {Center, Autoscale}
        ):
            return None
        with naming_samples(data.samples):
            X, x_mean = centred(fit_steps(fixed, data.X)[1])
        if count > min(len(X) - 1, X.shape[1]):
            return None
        (Y, y_mean), scaled, basis = centred(response_matrix(data)), Autoscale in kinds, None
        offsets = x_mean * Autoscale().fit(X).weight if scaled else x_mean
        noise = len(X) * float(offsets @ offsets) * (64 * EPSILON) ** 2
        if X.shape[1] > len(X) + 1 and not scaled:  # Fewer columns, and the same predictions.
            X, basis = rotate_to_row_space(X)
        squares = np.einsum("ij,ij->j", X, X)
        return cls(count, scaled, X, Y, x_mean, y_mean, basis, squares, noise)

    def with_y(self, Y: Array) -> Self:
        """The same X, and other responses, (n, m)."""
        Y, y_mean = centred(Y)
        return replace(self, Y=Y, y_mean=y_mean)

    def runs(self, n_subsets: int, rows_each: int = 0) -> list[slice]:
        """Runs of subsets to fit together. Each holds a copy of ``rows_each`` rows, or counts."""
        (n, p), m = self.X.shape, self.Y.shape[1]
        held = rows_each * p or (3 + m) * n
        return blocks(n_subsets, 3 * self.n_components * p + held, RUN_SIZE)

    def fit_counts(self, counts: Array) -> SubsetModels:
        """The models that take each row as often as ``counts``, (F, n), says."""
        X, n = self.X, counts.sum(axis=1, keepdims=True)
        x_mean, y_mean = counts @ X / n, counts @ self.Y / n
        XY = np.tensordot(counts[:, None, :] * (self.Y.T - y_mean[:, :, None]), X, 1).mT
        squares = counts @ X**2 - n * x_mean**2 if self.autoscale else None

        def times_xx(r: Array) -> Array:
            t = counts * (r @ X.T - np.vecdot(r, x_mean)[:, None])
            return t @ X - t.sum(axis=1, keepdims=True) * x_mean

        return self._pls(times_xx, XY, x_mean, y_mean, squares)

    def fit_without(self, folds: Sequence[Indices], XX: Array, XY: Array) -> SubsetModels:
        """PLS from XᵀX and XᵀY of all the rows, less the products of each fold's own rows."""
        sizes = np.array([len(rows) for rows in folds])
        filled = np.arange(sizes.max()) < sizes[:, None]
        rows = np.zeros(filled.shape, dtype=np.intp)
        rows[filled] = np.concatenate(folds)
        X_out, Y_out = self.X[rows], self.Y[rows]
        X_out[~filled] = Y_out[~filled] = 0  # Rows of zeros pad the shorter folds.
        # X and Y are centred, so the rows that are kept sum to minus those left out.
        n = len(self.X) - sizes[:, None]
        x_mean, y_mean = (-np.vecmat(1.0 * filled, Z) / n for Z in (X_out, Y_out))
        XY = XY - X_out.mT @ Y_out - (n * x_mean)[:, :, None] * y_mean[:, None, :]
        squares = (
            self.squares - np.sum(X_out**2, axis=1) - n * x_mean**2 if self.autoscale else None
        )

        def times_xx(r: Array) -> Array:
            left_out = np.vecmat(np.matvec(X_out, r), X_out)
            return r @ XX - left_out - n * np.vecdot(r, x_mean)[:, None] * x_mean

        return self._pls(times_xx, XY, x_mean, y_mean, squares, from_xx=True)

    def _pls(
        self,
        times_xx: Callable[[Array], Array],
        XY: Array,
        x_mean: Array,
        y_mean: Array,
        squares: Array | None,
        from_xx: bool = False,
    ) -> SubsetModels:
        d, total, scalable = np.ones((1, 1)), float(self.squares.sum()), np.True_
        if squares is not None:  # Autoscaling gives each subset its own column weights d.
            # A column that hardly varies among the rows kept has lost its digits in subtraction.
            varies = squares > 1e-4 * self.squares
            scalable = np.all(varies | (self.squares == 0), axis=1)
            d, total = np.where(varies, squares, np.inf) ** -0.5, squares.shape[1]
        XY = d[..., None] * XY
        with np.errstate(all="ignore"):
            steps = kernel_steps(lambda r: d * times_xx(d * r), XY, self.n_components)
            _, r, q, tt = zip(*steps, strict=True)
            R, Q, least = np.stack(r, axis=1), np.stack(q, axis=1), np.min(tt, axis=0)
            xy_size, b_size = (np.linalg.norm(Z, axis=(1, 2)) for Z in (XY, Q.mT @ R))
            accurate = scalable & (least > WEAKEST * total + self.noise)
            # The rounding in XᵀY ends up in b, divided by the least tᵀt.
            accurate &= EPSILON * xy_size / least <= LARGEST_ERROR * b_size
            if from_xx:  # The rounding in XᵀX b ends up in ŷ, divided by the length of that t.
                y_error = EPSILON * total * b_size / np.sqrt(least)
                accurate &= y_error <= LARGEST_ERROR * np.linalg.norm(self.Y)
        return SubsetModels(R * d[:, None], Q, x_mean, y_mean, accurate)


def all_folds_at_once(
    shortcut: Shortcut, folds: Sequence[Indices], n_jobs: int
) -> dict[int, Array]:
    """By fold, the predictions of its rows with 0 to A components, (A + 1, rows, m).

    Folds that cannot be fitted accurately in this way are missing.
    """
    (n, p), X, found = shortcut.X.shape, shortcut.X, {}

    def attempt(fit: Callable[[list[Indices]], SubsetModels], rows_each: int) -> None:
        missing = [k for k in range(len(folds)) if k not in found]
        runs = [
            {k: folds[k] for k in missing[run]} for run in shortcut.runs(len(missing), rows_each)
        ]
        for part in run_all(partial(_predict, shortcut, fit), runs, n_jobs, "Cross-validation"):
            found.update(part)

    many_products = len(folds) * shortcut.n_components > p / COLUMNS_PER_PRODUCT
    if p <= n + 1 and many_products:
        # XᵀX saves going through the training rows, at the price of squaring the condition.
        fit = partial(shortcut.fit_without, XX=X.T @ X, XY=X.T @ shortcut.Y)
        attempt(fit, max(map(len, folds)))
    attempt(lambda some: shortcut.fit_counts(counts_without(some, n)), 0)
    return found


def counts_without(folds: Sequence[Indices], n: int) -> Array:
    """For each fold, 0 for the rows that it leaves out and 1 for the others, (F, n)."""
    counts = np.ones((len(folds), n))
    for kept, rows in zip(counts, folds, strict=True):
        kept[rows] = 0
    return counts


def _predict(
    shortcut: Shortcut, fit: Callable[[list[Indices]], SubsetModels], folds: dict[int, Indices]
) -> dict[int, Array]:
    models, predictions = fit(list(folds.values())), {}
    for (k, rows), R, Q, x_mean, y_mean, accurate in zip(folds.items(), *models, strict=True):
        if accurate:
            T = R @ shortcut.X[rows].T - (R @ x_mean)[:, None]
            each = np.zeros((len(T) + 1, len(rows), len(y_mean)))
            np.cumsum(T[:, :, None] * Q[:, None, :], axis=0, out=each[1:])
            predictions[k] = each + (shortcut.y_mean + y_mean)
    return predictions
