"""Cross-validation: predict each sample from a model that has not seen it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyref.calibration.linear import long_table
from pyref.calibration.training import TooManyComponentsError, as_calibration_data, response_matrix
from pyref.data.checks import DataLike, check_choice, check_count, check_level, check_memory
from pyref.data.dataset import Array, Dataset
from pyref.data.units import with_groups
from pyref.errors import naming
from pyref.parallel import run_all
from pyref.preprocessing.pipeline import Preprocess, parse_steps
from pyref.resampling.streams import DEFAULT_SEED, Indices, Seed, as_generator
from pyref.result import Result
from pyref.validation import selection
from pyref.validation.all_folds_at_once import Shortcut, all_folds_at_once
from pyref.validation.folds import Folds, FoldsLike, split_samples
from pyref.validation.recipe import Method, Recipe

FIRST_TRIED = 20


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Result):
    """Out-of-fold predictions, and the figures that follow from them.

    Element a of every figure is for a components; 0 predicts each fold's training mean. Figures
    have a last axis of responses unless y was a vector.

    Attributes:
        data: The samples.
        folds: The splits.
        recipe: The method and its settings.
        predictions: (A + 1, N) or (A + 1, N, m). N is n unless samples are left out repeatedly.
        rows: The sample behind each of the N predictions, in ascending order.
    """

    data: Dataset
    folds: Folds
    recipe: Recipe
    predictions: Array
    rows: Indices

    view = "cross_validation"

    @property
    def n_components(self) -> int:
        """The largest count that was tried."""
        return len(self.predictions) - 1

    @property
    def errors(self) -> Array:
        """Predicted less measured, shaped like ``predictions``."""
        return self.predictions - np.asarray(self.data.y)[self.rows]

    @property
    def press(self) -> Array:
        """The sum of squared errors."""
        return np.sum(self.errors**2, axis=1)

    @property
    def rmsecv(self) -> Array:
        """√(PRESS / N), pooled over the folds."""
        return np.sqrt(self.press / len(self.rows))

    @property
    def bias(self) -> Array:
        """The mean error."""
        return self.errors.mean(axis=1)

    @property
    def q2(self) -> Array:
        """1 − PRESS / (sum of squares of y about its overall mean). NaN for a constant y."""
        y = np.asarray(self.data.y) - np.asarray(self.data.y)[0]
        total = np.sum((y[self.rows] - y.mean(axis=0)) ** 2, axis=0)
        return 1 - self.press / np.where(total > 0, total, np.nan)

    @cached_property
    def model(self) -> Any:
        """The model of all the samples, fitted on first use."""
        if callable(self.recipe.method):
            return self.recipe.fit(self.data.X, self.data.y)
        return self.recipe.fit(self.data)

    @cached_property
    def rmsec(self) -> Array:
        """√(RSS / n) of the model of all the samples."""
        Y = response_matrix(self.data)
        fitted = predict_counts(self.model, self.data.X, Y.mean(axis=0), self.n_components)
        return np.sqrt(np.mean((fitted - Y) ** 2, axis=1)).reshape(self.press.shape)

    def select(
        self,
        rule: str = "one-sigma",
        *,
        alpha: float = 0.01,
        n_resamples: int = 999,
        rng: Seed = DEFAULT_SEED,
    ) -> int:
        """The number of components to use. Several responses count by their relative errors.

        Args:
            rule: ``minimum`` takes the least RMSECV. ``one-sigma`` takes the smallest model
                within a standard error of that. ``randomization`` takes the smallest that a
                sign-flip test does not find worse. ``fixed`` takes the largest.
            alpha: The p-value at or below which that test calls a model worse.
            n_resamples: Its number of random sign patterns.
            rng: Their seed.
        """
        if check_choice(rule, "rule", selection.RULES) == "fixed":
            return self.n_components
        spread = np.std(response_matrix(self.data) - response_matrix(self.data)[0], axis=0)
        errors = self.errors.reshape(*self.predictions.shape[:2], -1)
        errors = errors / np.where(spread > 0, spread, np.inf)
        if rule == "minimum":
            return selection.minimum(errors)
        if rule == "one-sigma":
            return selection.one_sigma(errors, self.rows)
        # The scans of a sample change sign together.
        samples = self.rows if self.folds.unit_of is None else self.folds.unit_of[self.rows]
        count = check_count(n_resamples, "n_resamples")
        flips = selection.random_flips(samples.max() + 1, count, as_generator(rng))
        p_values = selection.randomization_p_values(errors, samples, flips)
        return selection.randomization(p_values, check_level(alpha, "alpha"))

    def summary(self) -> str:
        table = self.to_frame().to_string(index=False, float_format="{:.4g}".format, max_rows=44)
        return (
            f"Cross-validation of {self.recipe.name}: {self.folds.description}\n{table}\n"
            f"Least RMSECV at {self.select('minimum')}; the one-sigma rule takes {self.select()}."
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        figures = {name: getattr(self, name) for name in ("rmsec", "rmsecv", "press", "q2", "bias")}
        counts = np.arange(self.n_components + 1)
        return {"cross_validation": long_table("components", counts, self.data, **figures)}

    def settings(self) -> dict[str, Any]:
        return {**self.recipe.settings(), **self.folds.settings()}


def cross_validate(
    X: DataLike,
    y: ArrayLike | None = None,
    n_components: int | None = None,
    *,
    method: Method = "pls",
    folds: FoldsLike = None,
    groups: ArrayLike | str | None = None,
    preprocess: Preprocess = None,
    rng: Seed = DEFAULT_SEED,
    n_jobs: int = 1,
    **options: Any,
) -> CrossValidation:
    r"""Estimate the prediction error of every component count.

    Centring and all preprocessing are fitted again in each fold, on its training rows alone.

    .. math:: \mathrm{PRESS}_a = \sum_i (\hat y_{(i),a} - y_i)^2, \qquad
        \mathrm{RMSECV}_a = \sqrt{\mathrm{PRESS}_a / n}

    Source: Stone (1974), Journal of the Royal Statistical Society B 36, 111–147.

    Args:
        X: Measurements, (n, p), or multiway if the method takes that.
        y: One response, (n,), or several, (n, m). A Dataset brings its own.
        n_components: The largest count. Without it, the count doubles from 20 until the error has
            clearly stopped falling, or the folds support no more.
        method: ``pls``, ``pcr``, ``ridge``, ``mlr``, ``cls``, or any function
            ``(X, y, n_components, preprocess=)`` whose model has ``predict(X, a)``.
        folds: ``"loo"``, a count, a scheme, or labels. See :func:`pyref.make_folds`.
        groups: Labels of samples that must be left out together, such as replicates.
        preprocess: Steps for X, as in :func:`pyref.fit_preprocessing`.
        rng: The seed of random folds.
        n_jobs: The number of worker processes. It does not change the result.
        **options: For the fitting function, such as ``algorithm`` or ridge's ``penalty``.
    """
    data = with_groups(as_calibration_data(X, y, multiway=callable(method)), groups)
    splits = split_samples(data, len(data.X), folds, groups, rng)
    steps = parse_steps(preprocess, data)
    if n_components is not None:
        return _run(data, splits, Recipe.of(method, n_components, steps, options), n_jobs)
    fewest_rows = len(data.X) - max(map(len, splits.left_out))
    most = max(1, min(fewest_rows - 1, data.X[0].size))
    count = FIRST_TRIED
    while True:
        count = min(count, most)
        try:
            result = _run(data, splits, Recipe.of(method, count, steps, options), n_jobs)
        except TooManyComponentsError as error:
            if not 0 < error.usable < count:
                raise
            most = error.usable
            continue
        at_end = count == most or not result.recipe.has_components
        if at_end or not selection.may_still_fall(result.select(), count):
            return result
        count *= 2


def _run(data: Dataset, folds: Folds, recipe: Recipe, n_jobs: int) -> CrossValidation:
    counts, N = min(recipe.n_components, len(data.X)) + 1, sum(map(len, folds.left_out))
    check_memory(3 * counts * N * len(data.responses), "The predictions")
    if (shortcut := Shortcut.of(recipe, data)) is None:
        recipe.check_spectra(data)
    return validate_folds(data, folds, recipe, shortcut, n_jobs)


def validate_folds(
    data: Dataset, folds: Folds, recipe: Recipe, shortcut: Shortcut | None, n_jobs: int
) -> CrossValidation:
    """The loop over the folds. ``shortcut`` gives the same predictions sooner, where it can."""
    X, Y = data.X, response_matrix(data)

    def predict_fold(k: int) -> Array:
        # 1. Split.
        kept, left_out = folds.training_rows(k), folds.left_out[k]
        # 2. Fit the preprocessing, and then the model, to the training rows alone.
        model = recipe.fit_rows(data, kept, f"The training set of fold {k + 1}")
        # 3. Preprocess and predict the rows left out, with 0 to A components.
        with naming(f"Counting the rows that fold {k + 1} leaves out"):
            return predict_counts(model, X[left_out], Y[kept].mean(axis=0), recipe.n_components)

    by_fold = all_folds_at_once(shortcut, folds.left_out, n_jobs) if shortcut else {}
    missing = [k for k in range(len(folds)) if k not in by_fold]
    by_fold.update(zip(missing, run_all(predict_fold, missing, n_jobs, "Folds"), strict=True))

    # 4. Put the predictions in the order of the samples.
    predictions = np.concatenate([by_fold[k] for k in range(len(folds))], axis=1)
    rows = np.concatenate(folds.left_out)
    order = np.argsort(rows, kind="stable")
    shape = len(predictions), len(rows), *np.asarray(data.y).shape[1:]
    return CrossValidation(data, folds, recipe, predictions[:, order].reshape(shape), rows[order])


def predict_counts(model: Any, X: Array, mean: Array, count: int) -> Array:
    """Predictions with 0 to ``count`` components, (count + 1, k, m), from any kind of model."""
    if hasattr(model, "predict_all"):
        each = model.predict_all(X)[1 : count + 1]
    else:
        each = [model.predict(X, a) for a in range(1, count + 1)]
    shape = len(X), len(mean)
    return np.concatenate([np.broadcast_to(mean, (1, *shape)), np.reshape(each, (count, *shape))])
