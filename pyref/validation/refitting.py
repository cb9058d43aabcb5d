"""The intercept and coefficients of a model, fitted again on many folds or resamples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pyref.calibration.linear import LinearModel
from pyref.calibration.training import TooManyComponentsError
from pyref.data.checks import check_memory
from pyref.data.dataset import Array, Dataset
from pyref.errors import InputError
from pyref.parallel import run_all
from pyref.preprocessing.pipeline import apply_steps, pull_back, split_steps
from pyref.resampling.draws import blocks
from pyref.resampling.streams import Indices
from pyref.validation.all_folds_at_once import Shortcut, SubsetModels, counts_without
from pyref.validation.recipe import Recipe


def terms_of(model: LinearModel) -> Array:
    """The intercept above the coefficients, (p + 1, m)."""
    intercept = np.ravel(model.intercept())
    return np.vstack([intercept, np.reshape(model.coefficients(), (-1, len(intercept)))])


@dataclass(frozen=True)
class SubsetTerms:
    """Gives :func:`terms_of` the model of each of F subsets of the samples, (F, p + 1, m).

    Attributes:
        recipe: The method and its settings.
        model: The model of all the samples.
        shortcut: Those samples, prepared for fitting many subsets at once, if the recipe allows.
    """

    recipe: Recipe
    model: LinearModel
    shortcut: Shortcut | None
    n_jobs: int

    @classmethod
    def of(cls, recipe: Recipe, data: Dataset, n_jobs: int) -> Self:
        model = recipe.fit(data)
        if not isinstance(model, LinearModel):
            raise InputError(f"{recipe.name} has no regression vector to put limits on.")
        return cls(recipe, model, Shortcut.of(recipe, data), n_jobs)

    def without(self, folds: Sequence[Indices]) -> Array:
        """Refit without each fold's rows."""
        n = len(self.model.data.X)
        return self._refit(lambda run: counts_without(folds[run], n), len(folds), drawn=False)

    def resampled(self, draws: Indices, unit_of: Indices) -> Array:
        """Refit on each row of drawn units. A resample of too low a rank gives NaN."""

        def counts(run: slice) -> Array:
            times = [np.bincount(units, minlength=len(units)) for units in draws[run]]
            return np.array(times, dtype=float)[:, unit_of]

        return self._refit(counts, len(draws), drawn=True)

    def _refit(self, counts_of: Callable[[slice], Array], count: int, drawn: bool) -> Array:
        """Each subset takes each row as often as its row of counts, (F, n), says."""
        data, shape = self.model.data, terms_of(self.model).shape
        check_memory(2 * count * np.prod(shape, dtype=float), f"{count:,} regression vectors")

        def fit(run: slice) -> Array:
            counts = counts_of(run)
            terms = np.full((len(counts), *shape), np.nan)
            if self.shortcut:
                models = self.shortcut.fit_counts(counts)
                terms[models.accurate] = self._terms(self.shortcut, models)[models.accurate]
            for k in np.flatnonzero(np.isnan(terms[:, 0, 0])):
                rows = np.repeat(np.arange(len(data.X)), counts[k].astype(int))
                subject = "A resample" if drawn else f"The training set of fold {run.start + k + 1}"
                try:
                    terms[k] = terms_of(self.recipe.fit_rows(data, rows, subject))
                except TooManyComponentsError:
                    if not drawn:
                        raise
            return terms

        runs = self.shortcut.runs(count) if self.shortcut else blocks(count, 1, 1 + count // 40)
        return np.concatenate(list(run_all(fit, runs, self.n_jobs, "Refitting")))

    @np.errstate(all="ignore")
    def _terms(self, shortcut: Shortcut, models: SubsetModels) -> Array:
        """Back through the short cut's rotation, and then through the linear steps before it."""
        (F, _, m), p = models.Q.shape, len(terms_of(self.model)) - 1
        B = models.Q.mT @ models.R
        intercepts = shortcut.y_mean + models.y_mean - np.matvec(B, models.x_mean)
        B = B.reshape(F * m, -1).T
        B = B if shortcut.basis is None else shortcut.basis @ B
        steps = split_steps(self.model.steps)[0][len(self.model.nonlinear_steps) :]
        origin = apply_steps(steps, np.zeros((1, p))) - shortcut.x_mean
        terms = np.vstack([intercepts.ravel() + origin @ B, pull_back(steps, B)])
        return terms.reshape(p + 1, F, m).swapaxes(0, 1)
