"""The search for a kernel method's parameters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from pyref.calibration.training import Training, centred
from pyref.data.dataset import Array
from pyref.parallel import run_all
from pyref.preprocessing.pipeline import apply_steps, fit_steps, split_steps
from pyref.preprocessing.steps import Center
from pyref.validation.folds import Folds
from pyref.validation.kernels.model import kernel_matrix, kernel_variance

Setting: TypeAlias = dict[str, Any]

# The default grids are relative to the data, so the choice does not depend on their units.
GAMMAS = 4.0 ** np.arange(-5, 2)  # over the mean squared distance between samples
PENALTIES = 10.0 ** np.arange(3, -8.5, -0.5)  # times the kernel's variance
COSTS = np.array([0.1, 1, 10])  # times the standard deviation of y, over the kernel's variance
# The SVR solver's time grows in step with the cost. So other values of ν are tried only at the
# best point of the grid, and the cost is raised tenfold only while that helps.
FIRST_NU, OTHER_NUS = 0.5, (0.25, 0.75)
COST_RISES = 2


@dataclass(frozen=True)
class Learner:
    """A kernel method, with the values to try for each parameter. None means the default."""

    name: str
    solve: Callable[..., tuple[Array, float]]
    held_out_errors: Callable[..., Array]
    values: Mapping[str, Array | None]

    def grid(self, K: Array, y: Array) -> list[Setting]:
        """Every combination of the values, for this kernel matrix."""
        size, spread = kernel_variance(K), y.std() or 1.0
        defaults = {"penalty": PENALTIES * size, "cost": COSTS * spread / size, "nu": [FIRST_NU]}
        lists: list[Any] = [defaults[name] if v is None else v for name, v in self.values.items()]
        return [dict(zip(self.values, map(float, row), strict=True)) for row in product(*lists)]


def default_gammas(training: Training) -> Array:
    """Kernels from almost linear to narrower than the distance between two samples."""
    return GAMMAS / (2 * training.x_norm**2 / (len(training.X) - 1) or 1)


def tune(
    learner: Learner, training: Training, folds: Folds, gammas: Sequence[Any], n_jobs: int
) -> list[Setting]:
    """The settings that were tried, each with its ``rmsecv``."""
    attempt = partial(_attempt, learner, training, folds)
    trials = [trial for part in run_all(attempt, gammas, n_jobs, "Tuning") for trial in part]
    by_default = [name for name, values in learner.values.items() if values is None]
    if "nu" in by_default:
        best = best_trial(trials)
        trials += attempt(best["gamma"], [{"cost": best["cost"], "nu": nu} for nu in OTHER_NUS])
    for _ in range(COST_RISES if "cost" in by_default else 0):
        best = best_trial(trials)
        if best["cost"] < _highest_cost(trials, best["gamma"]):
            break
        # A higher cost often suits a narrower kernel, so the next gamma rises with it.
        for gamma in gammas[gammas.index(best["gamma"]) :][:2]:
            cost = _highest_cost(trials, gamma) * 10
            trials += attempt(gamma, [{"cost": cost, "nu": best["nu"]}])
    return trials


def best_trial(trials: Sequence[Setting]) -> Setting:
    """The first, and so the smoothest, of those with the least RMSECV to within rounding."""
    enough = min(trial["rmsecv"] for trial in trials) * (1 + 1e-9)
    return next(trial for trial in trials if trial["rmsecv"] <= enough)


def _highest_cost(trials: Sequence[Setting], gamma: float | None) -> float:
    return max(trial["cost"] for trial in trials if trial["gamma"] == gamma)


def _attempt(
    learner: Learner,
    training: Training,
    folds: Folds,
    gamma: float | None,
    grid: list[Setting] | None = None,
) -> list[Setting]:
    y, K = training.Y[:, 0], kernel_matrix(training.X, training.X, gamma)
    grid = grid or learner.grid(K, y)
    # A last centring changes no prediction. Any other step that learns must be fitted again.
    if not all(isinstance(step, Center) for step in split_steps(training.steps)[1]):
        each, raw = [], training.data.X
        for kept, left_out in folds:
            X = centred(apply_steps(fit_steps(training.steps, raw[kept])[0], raw))[0]
            each.append(learner.held_out_errors(kernel_matrix(X, X, gamma), y, grid, [left_out]))
        errors = np.hstack(each)
    else:
        errors = learner.held_out_errors(K, y, grid, folds.left_out)
    rmsecv = np.sqrt(np.mean(errors**2, axis=1))
    return [{"gamma": gamma, **row, "rmsecv": e} for row, e in zip(grid, rmsecv, strict=True)]
