"""Nested cross-validation: the error of a model together with the choices that made it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyref.calibration.linear import long_table
from pyref.calibration.training import as_calibration_data, response_matrix
from pyref.data.checks import DataLike, as_new_samples
from pyref.data.dataset import Array, Dataset
from pyref.data.units import find_units, with_groups
from pyref.errors import InputError, naming
from pyref.parallel import run_all
from pyref.resampling.streams import DEFAULT_SEED, Indices, Seed, fix_seed
from pyref.result import Result
from pyref.validation.candidates import Candidate, Models, as_candidates, describe_models
from pyref.validation.cross_validation import CrossValidation
from pyref.validation.folds import Folds, FoldsLike, split_samples


class Choice(NamedTuple):
    """What cross-validation chose: a model's name and its count, with their RMSECV."""

    model: str
    n_components: int
    rmsecv: Any


@dataclass(frozen=True)
class Tuner:
    """Chooses a candidate and its count by cross-validation within some rows."""

    candidates: Sequence[Candidate]
    units: Indices
    folds: str | int | None
    seed: Any

    def choose(self, rows: Indices) -> tuple[Candidate, CrossValidation, int]:
        """Each candidate takes its count by its rule; the least RMSECV among those wins."""
        data, units = self.candidates[0].data, self.units[rows]
        groups = units if len(np.unique(units)) < len(rows) else None
        folds = split_samples(None, len(rows), self.folds, groups, self.seed)
        Y = response_matrix(data)[rows]
        variances = np.var(Y - Y[0], axis=0)
        weights = 1 / np.where(variances > 0, variances, np.inf)
        tried = []
        for candidate in self.candidates:
            validation = candidate.cross_validate(rows, folds=folds)
            tried.append((candidate, validation, validation.select(candidate.rule)))
        errors = np.array([np.sum(weights * cv.press[count]) for _, cv, count in tried])
        return tried[np.argmax(errors <= errors.min() * (1 + 1e-9))]

    def predict_fold(self, folds: Folds, k: int) -> tuple[Choice, Array]:
        """Choose and fit without fold k, and predict it."""
        with naming(f"In outer split {k + 1}"):
            candidate, validation, count = self.choose(folds.training_rows(k))
            predicted = candidate.predict(validation, count, candidate.data.X[folds.left_out[k]])
        return Choice(candidate.name, count, validation.rmsecv[count]), predicted


@dataclass(frozen=True, eq=False, repr=False)
class NestedValidation(Result):
    """Predictions of samples that had no say in any choice.

    Attributes:
        data: The samples.
        folds: The outer splits.
        predictions: (N,) or (N, m). N is n unless samples are left out repeatedly.
        rows: The sample behind each prediction, in ascending order.
        choices: What was chosen inside each outer split.
        final: What the same search chooses on all the samples. Its RMSECV is the flattered one.
        winner: The chosen model's settings.
        validation: Its cross-validation on all the samples.
        options: The settings of the search.
    """

    data: Dataset
    folds: Folds
    predictions: Array
    rows: Indices
    choices: tuple[Choice, ...]
    final: Choice
    winner: Candidate
    validation: CrossValidation
    options: Mapping[str, Any]

    view = "nested"

    @property
    def rmsep(self) -> Any:
        """√(PRESS / N) over the outer splits: the error to report. A number, or (m,)."""
        errors = self.predictions - np.asarray(self.data.y)[self.rows]
        return np.sqrt(np.mean(errors**2, axis=0))

    def predict(self, X: DataLike) -> Array:
        """Predict raw samples with the final choice, fitted on all the samples."""
        chosen = as_new_samples(X, self.data).X[:, self.winner.columns]
        return self.winner.predict(self.validation, self.final.n_components, chosen)

    def summary(self) -> str:
        nested, plain = (
            ", ".join(f"{e:.4g}" for e in np.ravel(errors))
            for errors in (self.rmsep, self.final.rmsecv)
        )
        return (
            f"Nested cross-validation of {', '.join(self.data.responses)}: "
            f"{self.folds.description}\n"
            f"On all samples the search chooses {self.final.model} at count "
            f"{self.final.n_components}, whose own RMSECV is {plain}.\n"
            f"RMSEP with the search repeated in every split: {nested}"
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        errors = {"nested_rmsep": self.rmsep, "tuned_rmsecv": self.final.rmsecv}
        choices = [(k, c.model, c.n_components) for k, c in enumerate(self.choices, start=1)]
        names = [self.data.samples[i] for i in self.rows]
        values = {"measured": response_matrix(self.data)[self.rows], "predicted": self.predictions}
        return {
            "errors": pd.DataFrame({"response": self.data.responses, **errors}),
            "choices": pd.DataFrame(choices, columns=["split", "model", "components"]),
            "predictions": long_table("sample", names, self.data, **values),
        }

    def settings(self) -> dict[str, Any]:
        return {**self.options, **self.folds.settings()}


def nested_cross_validate(
    X: DataLike,
    y: ArrayLike | None = None,
    n_components: int | None = None,
    *,
    models: Models | None = None,
    rule: str = "one-sigma",
    folds: FoldsLike = None,
    inner_folds: str | int | None = None,
    groups: ArrayLike | str | None = None,
    rng: Seed = DEFAULT_SEED,
    n_jobs: int = 1,
    **shared: Any,
) -> NestedValidation:
    r"""Estimate the error of a model whose settings are themselves chosen by cross-validation.

    The least of many RMSECVs is partly luck. Here the whole search is repeated inside each outer
    training set, and only its winner :math:`\hat\theta_k` meets the samples left out:

    .. math:: \mathrm{RMSEP}^2 = \frac1n \sum_k \sum_{i \in \text{fold } k}
        \big(\hat y_{-k}(x_i;\, \hat\theta_k) - y_i\big)^2

    Source: Varma and Simon (2006), BMC Bioinformatics 7, 91.

    Args:
        X: Measurements, (n, p), or multiway if the method takes that.
        y: One response, (n,), or several, (n, m). A Dataset brings its own.
        n_components: The largest count to try. The default is that of :func:`cross_validate`.
        models: Named settings to choose among, as in :func:`pyref.compare_models`. The default
            is one model, so that only its count is chosen.
        rule: How each model's count is chosen: ``one-sigma``, ``minimum``, ``randomization``,
            or ``fixed`` for ``n_components``.
        folds: The outer splits. See :func:`pyref.make_folds`.
        inner_folds: The splits of each training set: ``"loo"``, a count or a scheme.
        groups: Labels of samples that must be left out together, inner and outer.
        rng: The seed of random folds.
        n_jobs: The number of worker processes. It does not change the result.
        **shared: Settings for every model, such as ``method`` or ``preprocess``.
    """
    data, seed = with_groups(as_calibration_data(X, y, multiway=True), groups), fix_seed(rng)
    if np.iterable(inner_folds) and not isinstance(inner_folds, str):
        raise InputError("inner_folds must be 'loo', a count, or a scheme such as 'random:5'.")
    shared = {**shared, "rule": rule} | (
        {} if n_components is None else {"n_components": n_components}
    )
    if models is None:
        method = shared.get("method", "pls")
        models = {getattr(method, "__name__", str(method).upper()): {}}
    candidates, n = as_candidates(data, models, shared), len(data.X)
    tuner = Tuner(candidates, find_units(data, groups).of_row, inner_folds, seed)
    splits = split_samples(data, n, folds, groups, seed)
    winner, validation, count = tuner.choose(np.arange(n))
    work = partial(tuner.predict_fold, splits)
    choices, parts = zip(*run_all(work, range(len(splits)), n_jobs, "Outer folds"), strict=True)
    rows = np.concatenate(splits.left_out)
    order = np.argsort(rows, kind="stable")
    described = describe_models({name: {**shared, **own} for name, own in models.items()})
    return NestedValidation(
        data=data,
        folds=splits,
        predictions=np.concatenate(parts)[order],
        rows=rows[order],
        choices=choices,
        final=Choice(winner.name, count, validation.rmsecv[count]),
        winner=winner,
        validation=validation,
        options={**described, "inner_folds": validation.folds.description},
    )
