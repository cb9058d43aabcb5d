"""The scale-error-complexity surface: how much detail, and how complex a model, the data need."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyref.calibration.training import (
    TooManyComponentsError,
    as_calibration_data,
    require_one_response,
)
from pyref.data.checks import DataLike, check_choice
from pyref.data.dataset import Array, Dataset
from pyref.errors import import_extra
from pyref.parallel import run_all
from pyref.preprocessing.pipeline import Preprocess, describe_steps, fit_preprocessing, parse_steps
from pyref.preprocessing.steps import Step
from pyref.preprocessing.transforms import Wavelet
from pyref.resampling.streams import DEFAULT_SEED, Seed
from pyref.result import Result
from pyref.validation.cross_validation import CrossValidation, cross_validate
from pyref.validation.folds import FoldsLike, split_samples
from pyref.validation.selection import standard_errors

SMALLEST_LEAF = 5


@dataclass(frozen=True, eq=False, repr=False)
class ScaleErrorSurface(Result):
    """RMSECV over wavelet scales and complexity: a number of components, or a tree's depth.

    Attributes:
        data: The samples.
        rmsecv: Row s − 1 is for the s coarsest scales, column a for complexity a, (S, A + 1).
            NaN where those scales hold fewer components.
        standard_errors: Of each RMSECV, as sd(errors) / √n, (S, A + 1).
        n_coefficients: How many variables each row's models use, (S,).
        steps: The preprocessing of the last row, ending in the wavelet step.
        options: The settings.
    """

    data: Dataset
    rmsecv: Array
    standard_errors: Array
    n_coefficients: np.ndarray
    steps: tuple[Step, ...]
    options: Mapping[str, Any]

    view = "scale_error"

    @property
    def complexity(self) -> str:
        """What the columns count: ``components``, or the ``levels`` of a tree."""
        return "levels" if self.options["method"] == "TREE" else "components"

    @property
    def best(self) -> tuple[int, int]:
        """The number of scales and the complexity with the least RMSECV."""
        return _first(self.rmsecv <= np.nanmin(self.rmsecv) * (1 + 1e-9))

    @property
    def simplest(self) -> tuple[int, int]:
        """The fewest scales, and then least complexity, within a standard error of the best."""
        return _first(self.rmsecv - self.standard_errors <= np.nanmin(self.rmsecv))

    def preprocess(self, scales: int) -> list[Step]:
        """The value of ``preprocess=`` that keeps this many scales."""
        return _with_scales(self.steps, scales)

    def summary(self) -> str:
        lines = [f"Scale-error-complexity surface of {self.data.responses[0]}"]
        lines.append(f"Cross-validation: {self.options['folds']}")
        for label, (s, a) in {"Least error": self.best, "Simplest": self.simplest}.items():
            lines.append(
                f"{label}: {s} of {len(self.rmsecv)} scales ({self.n_coefficients[s - 1]} "
                f"coefficients), {a} {self.complexity}, RMSECV {self.rmsecv[s - 1, a]:.4g}"
            )
        return "\n".join(lines)

    def tables(self) -> dict[str, pd.DataFrame]:
        row, components = np.nonzero(np.isfinite(self.rmsecv))
        columns = {"scales": row + 1, "coefficients": self.n_coefficients[row]}
        errors = {self.complexity: components, "rmsecv": self.rmsecv[row, components]}
        return {"surface": pd.DataFrame(columns | errors)}

    def settings(self) -> dict[str, Any]:
        return {**self.options, "preprocess": describe_steps(self.steps)}


def scale_error_complexity(
    X: DataLike,
    y: ArrayLike | None = None,
    n_components: int | None = None,
    *,
    wavelet: str = "sym4",
    depth: int | None = None,
    method: str = "pls",
    folds: FoldsLike = None,
    groups: ArrayLike | str | None = None,
    preprocess: Preprocess = None,
    rng: Seed = DEFAULT_SEED,
    n_jobs: int = 1,
) -> ScaleErrorSurface:
    r"""Cross-validate on the coarsest wavelet scale, then add one finer scale at a time.

    .. math:: E_{s,a} = \mathrm{RMSECV}_a\big([\,a_L, d_L, \dots, d_{L-s+2}\,],\; y\big)

    Every row uses the same folds. The last has all the scales, so it equals the cross-validation
    of the spectra themselves. Needs the extra ``wavelets``.

    Args:
        X: Spectra on an even axis, (n, p).
        y: One response, (n,). A Dataset brings its own.
        n_components: A, the most components, or the greatest depth of a tree. The default is
            that of :func:`pyref.cross_validate`.
        wavelet: As in :class:`pyref.preprocessing.transforms.Wavelet`.
        depth: L, how often the spectra are split. The default is the deepest there can be.
        method: ``pls``, ``pcr``, or ``tree`` for :func:`regression_tree`.
        folds: The splits. See :func:`pyref.make_folds`.
        groups: Labels of samples that must be left out together, such as replicates.
        preprocess: Steps that come before the transform.
        rng: The seed of random folds.
        n_jobs: The number of worker processes. It does not change the result.
    """
    data = as_calibration_data(X, y)
    require_one_response(data, "scale_error_complexity")
    check_choice(method, "method", ("pls", "pcr", "tree"))
    model = regression_tree if method == "tree" else method
    transform = Wavelet(wavelet, depth)
    splits = split_samples(data, len(data.X), folds, groups, rng)
    sizes = transform.scale_sizes(fit_preprocessing(data, preprocess).treated.X.shape[1])
    steps = (*parse_steps(preprocess, data), transform)
    validate = partial(cross_validate, data, None, method=model, folds=splits)
    finest = validate(n_components, preprocess=steps)
    coarser = partial(_coarser_row, validate, steps, finest.n_components)
    rows = [*run_all(coarser, range(1, len(sizes)), n_jobs, "Scales"), _errors(finest)]
    rmsecv, spread = np.stack(rows, axis=1)
    options = {"method": method.upper(), **splits.settings()}
    return ScaleErrorSurface(data, rmsecv, spread, np.cumsum(sizes), steps, options)


@dataclass(frozen=True)
class Tree:
    """A regression tree, which predicts from any of its levels."""

    grown: Any
    features: Callable[[Array], Array]
    y_mean: float
    y_range: float

    def predict_all(self, X: Array) -> Array:
        """Row a holds the mean of y in the node, or leaf, that a splits lead to, (A + 1, k)."""
        paths = self.grown.decision_path(self.features(X))
        splits = np.arange(self.grown.max_depth + 1)[:, None]
        nodes = paths.indices[np.minimum(paths.indptr[:-1] + splits, paths.indptr[1:] - 1)]
        return self.y_mean + self.y_range * self.grown.tree_.value[nodes, 0, 0]


def regression_tree(X: Array, y: Array, depth: int, preprocess: Preprocess = None) -> Tree:
    """Split the samples again and again, on the variable and value that lower the RSS the most.

    No leaf has fewer than five samples. A split never depends on later ones, so the top levels of
    one deep tree are the shallower trees. Needs the extra ``sklearn``.

    Source: Breiman, Friedman, Olshen and Stone (1984), Classification and Regression Trees.
    """
    fitted = fit_preprocessing(X, preprocess)
    # scikit-learn works in single precision, with absolute thresholds, so it gets ranges of 1.
    low, spans = fitted.treated.X.min(axis=0), np.ptp(fitted.treated.X, axis=0)
    spans[spans <= 1e-12 * np.abs(fitted.treated.X).max()] = np.inf  # constant but for rounding
    y_mean, y_range = y.mean(), np.ptp(y) or 1
    grown = import_extra("sklearn.tree", "sklearn").DecisionTreeRegressor(
        max_depth=depth, min_samples_leaf=SMALLEST_LEAF, random_state=0
    )
    grown.fit((fitted.treated.X - low) / spans, (y - y_mean) / y_range)
    return Tree(grown, lambda new: (fitted.apply(new) - low) / spans, y_mean, y_range)


def _coarser_row(
    validate: Callable[..., CrossValidation], steps: tuple[Step, ...], count: int, scales: int
) -> Array:
    """:func:`_errors` of the first scales, with NaN for the counts that they cannot hold."""
    row = np.full((2, count + 1), np.nan)
    while count:
        try:
            row[:, : count + 1] = _errors(validate(count, preprocess=_with_scales(steps, scales)))
            break
        except TooManyComponentsError as error:
            count = error.usable
    return row


def _errors(validation: CrossValidation) -> Array:
    """RMSECV and its standard error for each count, (2, A + 1)."""
    errors = validation.errors.reshape(-1, len(validation.rows), 1)
    return np.array([validation.rmsecv.ravel(), standard_errors(errors, validation.rows)])


def _with_scales(steps: tuple[Any, ...], scales: int) -> list[Step]:
    return [*steps[:-1], replace(steps[-1], scales=scales)]


def _first(cells: np.ndarray) -> tuple[int, int]:
    row, components = np.argwhere(cells)[0].tolist()
    return row + 1, components
