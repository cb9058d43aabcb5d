"""A whole calibration: validate, choose the model, put limits on it, and test it."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyref.calibration.linear import LinearModel
from pyref.calibration.training import as_calibration_data
from pyref.data.checks import DataLike, check_choice, check_level
from pyref.data.dataset import Array, Dataset
from pyref.data.groups import group_codes
from pyref.data.units import find_units
from pyref.errors import InputError, PyrefWarning, naming
from pyref.preprocessing.pipeline import Preprocess
from pyref.resampling.streams import DEFAULT_SEED, Indices, Seed, fix_seed
from pyref.validation.calibration_result import Calibration
from pyref.validation.cross_validation import CrossValidation, cross_validate
from pyref.validation.folds import FoldsLike
from pyref.validation.held_out import SPLITS, divide, leak_notes, set_aside, split_scan_notes
from pyref.validation.prediction import predict_samples, with_responses_of
from pyref.validation.recipe import METHODS, WITH_COMPONENTS
from pyref.validation.selection import RULES
from pyref.validation.uncertainty import (
    BOOTSTRAP_INTERVALS,
    ModelUncertainty,
    bootstrap_model,
    jackknife_model,
)


def calibrate(
    X: DataLike,
    y: ArrayLike | None = None,
    n_components: int | None = None,
    *,
    method: str = "pls",
    preprocess: Preprocess = None,
    folds: FoldsLike = None,
    groups: ArrayLike | str | None = None,
    rule: str = "one-sigma",
    test: DataLike | None = None,
    test_y: ArrayLike | None = None,
    test_fraction: float | None = None,
    split: str = "random",
    interval: str = "jackknife",
    level: float = 0.95,
    n_resamples: int = 1999,
    rng: Seed = DEFAULT_SEED,
    n_jobs: int = 1,
) -> Calibration:
    """Cross-validate, choose the number of components, fit, and test.

    Args:
        X: Measurements, (n, p).
        y: One response, (n,), or several, (n, m). A Dataset brings its own.
        n_components: The most to try. Without it, the search goes on until the error has clearly
            stopped falling.
        method: ``pls``, ``pcr``, ``ridge``, ``mlr`` or ``cls``.
        preprocess: Steps for X, as in :func:`pyref.fit_preprocessing`.
        folds: See :func:`pyref.make_folds`.
        groups: Labels of samples that must stay together, such as replicates.
        rule: ``one-sigma``, ``minimum``, ``randomization``, or ``fixed`` for ``n_components``.
        test: Further samples, to be predicted only.
        test_y: Their reference values, unless ``test`` is a Dataset that has them.
        test_fraction: In place of ``test``, the share of X to set aside.
        split: How: ``random``, evenly along the first response, or ``kennard-stone``, which keeps
            the extreme samples for calibration and so tends to understate RMSEP.
        interval: The coefficients' limits: ``jackknife``, or one of :func:`pyref.bootstrap_model`.
        level: The confidence level of all limits.
        n_resamples: The size of the bootstrap, if ``interval`` asks for one.
        rng: The seed of the split, random folds, the randomisation test and the bootstrap.
        n_jobs: The number of worker processes. It does not change the result.
    """
    check_choice(method, "method", METHODS)
    check_choice(rule, "rule", RULES)
    check_choice(interval, "interval", ("jackknife", *BOOTSTRAP_INTERVALS))
    _check_combination(method, n_components, rule, test, test_fraction, split)
    data, level, seed = as_calibration_data(X, y), check_level(level), fix_seed(rng)
    group_of = None if groups is None else group_codes(groups, data, len(data.X))

    # 1. Set the test samples aside. They have no part in steps 2 and 3.
    test_groups = None
    if test_fraction is not None:
        if group_of is None:  # Scans show more clearly in all the rows than in either part.
            data = replace(data, sample_of=find_units(data).of_row)
        is_test = set_aside(data, test_fraction, split, group_of, preprocess, seed)
        data, test = divide(data, is_test)
        if group_of is not None:
            group_of, test_groups = group_of[~is_test], group_of[is_test]
    test_set = _test_set(test, test_y, data)

    # 2. Cross-validate, and choose the number of components.
    shared: dict[str, Any] = {"method": method, "preprocess": preprocess, "n_jobs": n_jobs}
    cv = cross_validate(data, None, n_components, folds=folds, groups=group_of, rng=seed, **shared)
    wanted = cv.select(rule, rng=seed)
    count = max(wanted, 1)

    # 3. Fit that model to the whole calibration set, with limits for its coefficients.
    shared |= {"n_components": count, "level": level, "rng": seed}
    limits = _coefficient_limits(cv, interval, n_resamples, group_of, shared)
    model = limits.model
    model = replace(model, error_sd=_error_sd(model, cv, count), counted_samples=model.n_samples)

    # 4. Predict the test samples.
    tested = None if test_set is None else predict_samples(model, test_set, level=level)
    if tested and isinstance(groups, str):
        test_groups = tested.data.annotations.get(groups)
    if tested and test_groups is None:
        test_groups = find_units(tested.data, fewest=1).of_row

    notes = list(_choice_notes(cv, wanted, capped=n_components is not None and rule != "fixed"))
    if not (folds is None or isinstance(folds, str | Integral)):  # Schemes keep scans together.
        notes += split_scan_notes(data, cv.folds, find_units(data, group_of, fewest=1))
    notes += leak_notes(data, tested, groups) if tested else ()
    for note in notes:
        warnings.warn(note, PyrefWarning, stacklevel=2)
    record = {"folds": cv.folds.description, "most tried": cv.n_components, "rule": rule}
    record["seed"] = str(seed)
    if tested:
        record |= {"test samples": len(tested.data.X), "test SHA-256": tested.data.digest}
    if test_fraction is not None:
        record |= {"test_fraction": test_fraction, "split": split}
    return Calibration(model, count, cv, limits, tested, test_groups, tuple(notes), record)


def _check_combination(
    method: str, count: int | None, rule: str, test: object, share: float | None, split: str
) -> None:
    if rule == "fixed" and count is None and method in WITH_COMPONENTS:
        raise InputError("The rule 'fixed' needs the number of components: n_components (-k).")
    if test is not None and share is not None:
        raise InputError("Give a test set or a test_fraction, not both.")
    if check_choice(split, "split", SPLITS) != "random" and share is None:
        raise InputError("split needs test_fraction (--test-fraction), the share to set aside.")


def _test_set(test: DataLike | None, test_y: ArrayLike | None, data: Dataset) -> Dataset | None:
    if test is None:
        if test_y is not None:
            raise InputError("test_y needs test, the samples that it belongs to.")
        return None
    with naming("In the test set"):
        given = as_calibration_data(test, test_y)
    return with_responses_of(data, given)


def _coefficient_limits(
    cv: CrossValidation,
    interval: str,
    n_resamples: int,
    group_of: Indices | None,
    settings: dict[str, Any],
) -> ModelUncertainty:
    if interval == "jackknife":
        # Fewer folds would leave too few degrees of freedom, so the default ones stand in.
        folds = cv.folds if cv.folds.is_partition and len(cv.folds) >= 5 else None
        return jackknife_model(cv.data, folds=folds, groups=group_of, **settings)
    settings = {**settings, "interval": interval, "n_resamples": n_resamples}
    return bootstrap_model(cv.data, groups=group_of, **settings)


def _error_sd(model: LinearModel, cv: CrossValidation, count: int) -> Array:
    """The cross-validation error, less the part that is due to each sample's leverage."""
    errors = cv.errors[count].reshape(len(cv.rows), -1)
    subspace = model.subspace
    leverage = subspace.leverage(subspace.t2)[cv.rows, None] if subspace else 0
    return np.sqrt(np.mean(errors**2 * np.maximum(1 - leverage, 0), axis=0))


def _choice_notes(cv: CrossValidation, wanted: int, capped: bool) -> Iterator[str]:
    (n, p), tried = cv.data.X.shape, cv.n_components
    if wanted == 0:
        yield (
            "No model predicts clearly better than the mean of y. The simplest is shown; "
            "do not rely on it without more samples."
        )
    elif capped and 1 < cv.select("minimum") == tried < min(p, n // 2) and 2 * wanted > tried:
        yield f"The error is still falling at {tried} components. Try more, or give no number."
