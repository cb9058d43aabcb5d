"""Kernel ridge regression and ν-SVR, with their parameters chosen by cross-validation."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from pyref.calibration.training import Training, as_calibration_data, prepare, require_one_response
from pyref.data.checks import DataLike, as_numbers, check_choice, check_memory
from pyref.data.dataset import Array
from pyref.data.units import with_groups
from pyref.errors import InputError
from pyref.preprocessing.pipeline import Preprocess
from pyref.resampling.streams import DEFAULT_SEED, Seed
from pyref.validation.folds import FoldsLike, split_samples
from pyref.validation.kernels import ridge, svr
from pyref.validation.kernels.grid_search import Learner, best_trial, default_gammas, tune
from pyref.validation.kernels.model import KERNELS, KernelModel, kernel_matrix

MAX_SAMPLES = 20_000


def fit_kernel_ridge(
    X: DataLike,
    y: ArrayLike | None = None,
    *,
    penalty: ArrayLike | None = None,
    gamma: ArrayLike | None = None,
    kernel: str = "rbf",
    preprocess: Preprocess = None,
    folds: FoldsLike = None,
    groups: ArrayLike | str | None = None,
    rng: Seed = DEFAULT_SEED,
    n_jobs: int = 1,
) -> KernelModel:
    r"""Kernel ridge regression, with the penalty and the kernel's width of least RMSECV.

    .. math::
        \hat y(x) = b_0 + \sum_i \alpha_i\, e^{-\gamma \|x - x_i\|^2}, \qquad
        \min_{\alpha, b_0} \; \|y - \hat y\|^2 + \lambda\, \alpha^T K \alpha

    Give a parameter as a number to fix it, or as a list to try those values. By default a grid
    is tried that follows the scale of the data. The linear kernel gives ridge regression.

    Args:
        X: Measurements, (n, p), with n up to 20,000.
        y: One response, (n,). A Dataset brings its own.
        penalty: λ.
        gamma: γ, in the units of the preprocessed X, as in scikit-learn and LIBSVM.
        kernel: ``rbf`` for the Gaussian kernel, or ``linear``.
        preprocess: Steps for X, fitted again in each fold.
        folds: The splits for tuning. See :func:`pyref.make_folds`.
        groups: Labels of samples that must be left out together, such as replicates.
        rng: The seed of random folds.
        n_jobs: The number of worker processes. It does not change the result.
    """
    values = {"penalty": _positive(penalty, "penalty")}
    learner = Learner("Kernel ridge regression", ridge.solve, ridge.held_out_errors, values)
    training = prepare(with_groups(as_calibration_data(X, y), groups), None, preprocess)
    return _fit(learner, training, kernel, gamma, (folds, groups, rng), n_jobs)


def fit_svr(
    X: DataLike,
    y: ArrayLike | None = None,
    *,
    cost: ArrayLike | None = None,
    nu: ArrayLike | None = None,
    gamma: ArrayLike | None = None,
    kernel: str = "rbf",
    preprocess: Preprocess = None,
    folds: FoldsLike = None,
    groups: ArrayLike | str | None = None,
    rng: Seed = DEFAULT_SEED,
    n_jobs: int = 1,
) -> KernelModel:
    """ν-support vector regression, with the cost, ν and kernel width of least RMSECV.

    The model has the form of :func:`fit_kernel_ridge`'s, and the other arguments are the same.
    Its loss ignores small errors and grows only linearly with large ones; see
    :func:`pyref.validation.kernels.svr.solve`. Needs the extra ``sklearn``.

    Args:
        cost: C, for y in its own units, as in scikit-learn, or in e1071 with ``scale = FALSE``.
        nu: ν, above 0 and at most 1: the least share of support vectors.
    """
    values = {"cost": _positive(cost, "cost"), "nu": _positive(nu, "nu")}
    if values["nu"] is not None and values["nu"].max() > 1:
        raise InputError(f"nu is a share, so it cannot exceed 1; got {values['nu'].max():g}.")
    learner = Learner("ν-SVR", svr.solve, svr.held_out_errors, values)
    training = prepare(with_groups(as_calibration_data(X, y), groups), None, preprocess)
    return _fit(learner, training, kernel, gamma, (folds, groups, rng), n_jobs)


def _fit(
    learner: Learner,
    training: Training,
    kernel: str,
    gamma: ArrayLike | None,
    splitting: tuple[FoldsLike, Any, Seed],
    n_jobs: int,
) -> KernelModel:
    require_one_response(training.data, learner.name)
    X, y, n = training.X, training.Y[:, 0], len(training.X)
    if n > MAX_SAMPLES:
        raise InputError(f"{learner.name} takes up to {MAX_SAMPLES:,} samples; got {n:,}.")
    check_memory(5 * n**2, f"The kernel matrix of {n:,} samples")
    gammas, tuning, folds = _gammas(training, kernel, gamma), None, None
    fixed = {name: v[0] for name, v in learner.values.items() if v is not None and len(v) == 1}
    if len(gammas) == 1 and len(fixed) == len(learner.values):
        best = {"gamma": gammas[0], **fixed}
    else:
        folds = split_samples(training.data, n, *splitting)
        trials = tune(learner, training, folds, gammas, n_jobs)
        best, tuning = best_trial(trials), pd.DataFrame(trials).dropna(axis=1)
    parameters = {name: float(best[name]) for name in learner.values}
    alpha, intercept = learner.solve(kernel_matrix(X, X, best["gamma"]), y, **parameters)
    return KernelModel(
        method=learner.name,
        dual_coefficients=alpha,
        intercept=intercept + float(training.y_mean[0]),
        parameters=parameters if kernel == "linear" else {"gamma": best["gamma"], **parameters},
        tuning=tuning,
        folds=None if folds is None else folds.description,
        **training.model_fields(),
    )


def _gammas(training: Training, kernel: str, gamma: ArrayLike | None) -> Sequence[Any]:
    if check_choice(kernel, "kernel", KERNELS) == "linear":
        if gamma is not None:
            raise InputError("The linear kernel has no gamma.")
        return [None]
    given = _positive(gamma, "gamma")
    return (default_gammas(training) if given is None else given).tolist()


def _positive(values: ArrayLike | None, name: str) -> Array | None:
    if values is None:
        return None
    numbers = as_numbers(values, name).ravel()
    if numbers.min() <= 0:
        raise InputError(f"{name} must be above zero; got {numbers.min():g}.")
    return numbers
