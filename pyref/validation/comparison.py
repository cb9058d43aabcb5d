"""Is one model better than another? Repeated splits that both share, and a test of the gap."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from pyref.calibration.training import as_calibration_data, require_one_response
from pyref.data.checks import EPSILON, DataLike, check_choice, check_count, check_level
from pyref.data.dataset import Array, Dataset
from pyref.data.units import find_units, with_groups
from pyref.errors import InputError
from pyref.parallel import run_all
from pyref.resampling.streams import DEFAULT_SEED, Seed, fix_seed
from pyref.result import Result
from pyref.validation.candidates import Candidate, Models, as_candidates, describe_models
from pyref.validation.folds import Folds, FoldsLike, split_samples
from pyref.validation.nested import Tuner

# Errors that differ by less than this share of y's spread differ only by rounding.
SAME = 1e-9
# How many times each correction counts the overlap between splits.
CORRECTIONS = {"conservative": 2, "nadeau-bengio": 1}


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """Two models' errors on the same splits. A negative difference favours the first.

    Attributes:
        data: The samples.
        folds: The splits.
        names: The two models.
        rmsep: Each split's RMSEP for each model, (J, 2).
        n_components: The count that each used, (J, 2).
        correction: ``conservative`` or ``nadeau-bengio``.
        level: The confidence level of ``interval``.
        options: The models' settings.
    """

    data: Dataset
    folds: Folds
    names: tuple[str, ...]
    rmsep: Array
    n_components: np.ndarray
    correction: str
    level: float
    options: Mapping[str, Any]

    view = "comparison"

    @property
    def differences(self) -> Array:
        """The first model's RMSEP less the second's, (J,)."""
        d, y = self.rmsep[:, 0] - self.rmsep[:, 1], np.asarray(self.data.y)
        return np.where(np.abs(d) > SAME * y.std() + 16 * EPSILON * np.abs(y).max(), d, 0.0)

    @property
    def difference(self) -> float:
        """The mean difference."""
        return float(self.differences.mean())

    @property
    def standard_error(self) -> float:
        r"""That of the mean difference, allowing for the overlap of the J splits.

        .. math:: \mathrm{se}^2 = (1/J + c\, n_\text{test} / n_\text{train})\, s_d^2
        """
        n_test = np.mean([len(rows) for rows in self.folds.left_out])
        overlap = CORRECTIONS[self.correction] * n_test / (self.folds.n_samples - n_test)
        return float(np.sqrt((1 / len(self.folds) + overlap) * self.differences.var(ddof=1)))

    @property
    def p_value(self) -> float:
        """Two-sided, from Student's t with J − 1 degrees of freedom."""
        if self.standard_error == 0:
            return float(self.difference == 0)
        return float(2 * stdtr(len(self.folds) - 1, -abs(self.difference) / self.standard_error))

    @property
    def interval(self) -> tuple[float, float]:
        """Confidence limits for the difference."""
        margin = float(stdtrit(len(self.folds) - 1, (1 + self.level) / 2)) * self.standard_error
        return self.difference - margin, self.difference + margin

    @property
    def better(self) -> str | None:
        """The name of the better model, or None if the interval holds zero."""
        return self.names[self.difference > 0] if self.p_value < 1 - self.level else None

    def summary(self) -> str:
        (first, second), (lower, upper) = self.names, self.interval
        lines = [f"{first} against {second}: {self.folds.description}"]
        for name, errors, counts in zip(self.names, self.rmsep.T, self.n_components.T, strict=True):
            used = counts[0] if np.ptp(counts) == 0 else f"{counts.min()} to {counts.max()}"
            lines.append(f"{name}: mean RMSEP {errors.mean():.4g}, at count {used}")
        lines.append(
            f"Difference {self.difference:.3g}, {100 * self.level:g}% interval {lower:.3g} to "
            f"{upper:.3g}, p = {self.p_value:.2g} ({self.correction} correction)"
        )
        no_verdict = "These samples do not show that either is better."
        return "\n".join(
            [*lines, no_verdict if self.better is None else f"{self.better} is better."]
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        verdict = {
            "first": self.names[0],
            "second": self.names[1],
            "difference": self.difference,
            "standard_error": self.standard_error,
            **dict(zip(("lower", "upper"), self.interval, strict=True)),
            "p_value": self.p_value,
        }
        splits = {
            "split": np.arange(1, len(self.folds) + 1),
            "rmsep_first": self.rmsep[:, 0],
            "rmsep_second": self.rmsep[:, 1],
            "difference": self.differences,
            "components_first": self.n_components[:, 0],
            "components_second": self.n_components[:, 1],
        }
        return {"comparison": pd.DataFrame([verdict]), "splits": pd.DataFrame(splits)}

    def settings(self) -> dict[str, Any]:
        own = {"correction": self.correction, "level": self.level}
        return {**self.options, **self.folds.settings(), **own}


def compare_models(
    X: DataLike,
    y: ArrayLike | None = None,
    *,
    models: Models,
    n_splits: int = 100,
    test_fraction: float = 0.2,
    folds: FoldsLike = None,
    groups: ArrayLike | str | None = None,
    correction: str = "conservative",
    level: float = 0.95,
    rng: Seed = DEFAULT_SEED,
    n_jobs: int = 1,
    **shared: Any,
) -> Comparison:
    r"""Fit two models on the same random splits, and test the mean difference in RMSEP.

    .. math:: d_j = \mathrm{RMSEP}_{1j} - \mathrm{RMSEP}_{2j}, \qquad
        t = \bar d \Big/ \sqrt{(1/J + c\, n_\text{test} / n_\text{train})\, s_d^2}

    The splits reuse the same samples, so more of them cannot make up for few samples. The second
    term allows for that; without it, any two models come to differ "significantly".

    The published test has c = 1. It raises too many false alarms between models that fit much
    noise, because two samples then affect the result twice: each helps to predict the other. The
    default, which is ours, allows for that with c = 2, at a cost in power.

    Source, for c = 1: Nadeau and Bengio (2003), Machine Learning 52, 239–281.

    Args:
        X: Measurements, (n, p), or multiway if the methods take that.
        y: One response, (n,). A Dataset brings its own.
        models: Two names, each with its settings. These are ``method``, ``preprocess`` and the
            method's options, as in :func:`pyref.cross_validate`; ``variables``, as names,
            positions from 0, a slice or a mask; and ``n_components`` and ``rule``, as in
            :func:`pyref.calibrate`. The rule is ``fixed`` where ``n_components`` is given, and
            else ``minimum``, applied within each training set.
        n_splits: J, the number of random splits.
        test_fraction: The share that each leaves out.
        folds: Other splits in place of those. See :func:`pyref.make_folds`.
        groups: Labels of samples that must be left out together, such as replicates.
        correction: ``conservative`` for c = 2, or ``nadeau-bengio`` for c = 1.
        level: The confidence level.
        rng: The seed of the splits.
        n_jobs: The number of worker processes. It does not change the result.
        **shared: Settings for both models.
    """
    data = with_groups(as_calibration_data(X, y, multiway=True), groups)
    level, seed = check_level(level), fix_seed(rng)
    check_choice(correction, "correction", CORRECTIONS)
    response = require_one_response(data, "compare_models")
    candidates, units = as_candidates(data, models, shared), find_units(data, groups).of_row
    if len(candidates) != 2:
        raise InputError(f"compare_models takes two models; got {len(candidates)}.")
    if folds is None:
        folds = f"monte-carlo:{check_count(n_splits, 'n_splits', 2)}"
        groups = units if units.max() + 1 < len(units) else None
    splits = split_samples(data, len(data.X), folds, groups, seed, test_fraction)
    if len(splits) < 2:
        raise InputError("A comparison needs at least 2 splits; got 1.")
    rmsep, counts = np.empty((len(splits), 2)), np.empty((len(splits), 2), dtype=int)
    for j, candidate in enumerate(candidates):
        tuner = Tuner([candidate], units, None, seed)
        counts[:, j], predictions = _predict_splits(candidate, tuner, splits, n_jobs)
        for k, (rows, predicted) in enumerate(zip(splits.left_out, predictions, strict=True)):
            rmsep[k, j] = np.sqrt(np.mean((predicted.ravel() - response[rows]) ** 2))
    described = describe_models({name: {**shared, **own} for name, own in models.items()})
    names = tuple(candidate.name for candidate in candidates)
    return Comparison(data, splits, names, rmsep, counts, correction, level, described)


def _predict_splits(
    candidate: Candidate, tuner: Tuner, splits: Folds, n_jobs: int
) -> tuple[Any, list[Array]]:
    """The count used in each split, and the predictions of the rows that it leaves out."""
    if candidate.rule != "fixed":
        work = partial(tuner.predict_fold, splits)
        outcomes = list(run_all(work, range(len(splits)), n_jobs, "Splits"))
        return [choice.n_components for choice, _ in outcomes], [each for _, each in outcomes]
    validation = candidate.cross_validate(folds=splits, n_jobs=n_jobs)
    # Cross-validation sorts its predictions by sample, keeping the order of the splits.
    by_split = np.argsort(np.argsort(np.concatenate(splits.left_out), kind="stable"))
    ends = np.cumsum([len(rows) for rows in splits.left_out])
    return validation.n_components, np.split(validation.predictions[-1][by_split], ends[:-1])
