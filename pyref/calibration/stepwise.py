"""Stepwise regression: least squares on variables that are chosen one at a time."""

import warnings
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyref.calibration.linear import LinearModel
from pyref.calibration.stepwise_search import COLLINEAR, Move, f_test_rule, penalty_rule, search
from pyref.calibration.training import Training, prepare, require_one_response
from pyref.data.checks import (
    EPSILON,
    DataLike,
    check_choice,
    check_count,
    check_level,
    check_memory,
)
from pyref.data.dataset import Array
from pyref.errors import InputError, PyrefWarning
from pyref.preprocessing.pipeline import Preprocess

CRITERIA = ("ebic", "bic", "aic", "f-test")
DIRECTIONS = ("both", "forward", "backward")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class StepwiseModel(LinearModel):
    """Least-squares models along a search. Count a is the model after a steps.

    Count 0 predicts the mean, also in a backward search. Counts after the search has stopped
    repeat its last model.

    Attributes:
        moves: What each step added or dropped, with columns counted from 0.
        selected: The columns of the last model, from 0, in ascending order.
    """

    moves: tuple[Move, ...]
    selected: np.ndarray

    view = "stepwise"

    def summary(self) -> str:
        names = [self.treated_variables[j] for j in self.selected]
        chosen = f"{len(names)} chosen in {len(self.moves)} steps: {', '.join(names) or 'none'}"
        return f"{super().summary()}\n{chosen}"

    def tables(self) -> dict[str, pd.DataFrame]:
        names, n = self.treated_variables, len(self.data.X)
        steps = [
            (number, move.action, names[move.column], np.sqrt(move.rss / n))
            for number, move in enumerate(self.moves, start=1)
        ]
        columns = ["step", "action", "variable", "rmsec"]
        return {**super().tables(), "steps": pd.DataFrame(steps, columns=columns)}


def fit_stepwise(
    X: DataLike,
    y: ArrayLike | None = None,
    max_steps: int | None = None,
    *,
    criterion: str = "ebic",
    direction: str = "both",
    p_enter: float = 0.05,
    p_remove: float = 0.10,
    preprocess: Preprocess = None,
) -> StepwiseModel:
    r"""Add and drop variables for as long as that improves a criterion.

    With k of the p variables in the model, the search lowers

    .. math:: n \ln(\mathrm{RSS} / n) + c\, k

    where c is 2 for ``aic``, :math:`\ln n` for ``bic``, and :math:`\ln n + 2 \ln p` for ``ebic``.
    Only the last charges for having had p variables to choose from; among many variables the
    others go on to fit noise. R's ``step(..., k = c)`` takes the same steps. Efroymson's own rule
    is ``criterion="f-test"``.

    Sources: Efroymson (1960), in Mathematical Methods for Digital Computers; for ``ebic``, Wang
    (2009), Journal of the American Statistical Association 104, 1512–1524.

    Args:
        X: Measurements, (n, p).
        y: One response, (n,). A Dataset brings its own.
        max_steps: Stop after this many steps. The default is no limit.
        criterion: ``ebic``, ``bic``, ``aic``, or ``f-test`` for partial F-tests.
        direction: ``both`` and ``forward`` start from no variables, ``backward`` from all.
        p_enter: For ``f-test``, a variable enters below this p-value.
        p_remove: For ``f-test``, a variable leaves above this one.
        preprocess: Steps for X, as in :func:`pyref.fit_preprocessing`.
    """
    check_choice(direction, "direction", DIRECTIONS)
    limit = None if max_steps is None else check_count(max_steps, "max_steps")
    training = prepare(X, y, preprocess)
    require_one_response(training.data, "Stepwise regression")
    Z, lengths = _unit_columns(training)
    (n, p), response = Z.shape, training.Y[:, 0]
    options: dict[str, object] = {"criterion": criterion, "direction": direction}
    if check_choice(criterion, "criterion", CRITERIA) == "f-test":
        if check_level(p_enter, "p_enter") > check_level(p_remove, "p_remove"):
            raise InputError("p_enter cannot exceed p_remove, or the search could go in circles.")
        rule = f_test_rule(p_enter, p_remove)
        options |= {"p_enter": p_enter, "p_remove": p_remove}
    else:
        choices = max(1, np.isfinite(lengths).sum())
        rule = penalty_rule({"aic": 2, "bic": np.log(n), "ebic": np.log(n * choices**2)}[criterion])

    if limit:
        check_memory(limit * p, f"The coefficients of {limit:,} steps")
    chosen = _all_columns(Z) if direction == "backward" else []
    moves = tuple(islice(search(Z, response, chosen.copy(), rule, direction), limit))
    path = np.zeros((max(limit or len(moves), 1) + 1, p, 1))
    for a, move in enumerate(moves or [None], start=1):
        if move is not None:
            (chosen.append if move.action == "add" else chosen.remove)(move.column)
        path[a, chosen, 0] = np.linalg.lstsq(Z[:, chosen], response)[0] / lengths[chosen]
    path[a:] = path[a]
    if 0 < len(chosen) == n - 2 < p:
        warnings.warn(
            f"The search ran out of samples: {len(chosen)} variables fit {n} samples, noise and "
            "all. Use criterion='ebic', or choose max_steps by cross-validation.",
            PyrefWarning,
            stacklevel=2,
        )
    return StepwiseModel(
        method="Stepwise regression",
        path=path,
        moves=moves,
        selected=np.array(sorted(chosen), dtype=np.intp),
        options=options | ({"max_steps": limit} if limit else {}),
        count_label="steps",
        **training.model_fields(),
    )


def _unit_columns(training: Training) -> tuple[Array, Array]:
    """X with columns of length 1, and their lengths. A constant column becomes zero."""
    lengths = np.linalg.norm(training.X, axis=0)
    lengths[lengths <= 4 * EPSILON * training.removed_lengths] = np.inf
    return training.X / lengths, lengths


def _all_columns(Z: Array) -> list[int]:
    """The start of a backward search, which must be a model that least squares can fit."""
    columns = np.flatnonzero(Z.any(axis=0))
    if len(columns) > len(Z) - 2:
        raise InputError(
            f"A backward search of {len(columns)} variables needs {len(columns) + 2} samples; "
            f"got {len(Z)}. Use direction='both'."
        )
    dependent = np.abs(np.diag(np.linalg.qr(Z[:, columns], mode="r"))) <= COLLINEAR
    if dependent.any():
        raise InputError(
            f"Column {columns[dependent.argmax()] + 1} is a combination of earlier columns, so a "
            "backward search cannot start from them all. Leave it out, or use direction='both'."
        )
    return columns.tolist()
