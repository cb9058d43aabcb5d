"""Bias against variance: what each gain in fit costs in the size of the regression vector."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyref.calibration.pcr import fit_pcr
from pyref.calibration.pls.fit import fit_pls
from pyref.calibration.ridge import fit_ridge
from pyref.calibration.training import prepare, require_one_response
from pyref.data.checks import DataLike, check_count
from pyref.data.dataset import Array, Dataset
from pyref.errors import InputError
from pyref.preprocessing.pipeline import Preprocess, describe_steps
from pyref.result import Result

DEFAULT_COMPONENTS = 20
N_PENALTIES = 80


@dataclass(frozen=True, eq=False)
class Curve:
    """One method's models, from the one that predicts the mean to the most flexible.

    Attributes:
        settings: Each model's number of components, or for ridge its penalty, (K,).
        norms: The length of each regression vector, for the preprocessed variables, (K,).
        rmsec: Each model's error of fit, (K,).
        corner: The position of the model at the corner.
    """

    settings: Array
    norms: Array
    rmsec: Array
    corner: int


@dataclass(frozen=True, eq=False, repr=False)
class BiasVariance(Result):
    """The L-curves of three methods.

    Attributes:
        data: The calibration set.
        curves: A :class:`Curve` under each of ``pcr``, ``pls`` and ``ridge``.
        options: The settings.
    """

    data: Dataset
    curves: Mapping[str, Curve]
    options: Mapping[str, Any]

    view = "bias_variance"

    @property
    def corners(self) -> dict[str, Any]:
        """Each method's number of components, or penalty, at its corner."""
        return {name: curve.settings[curve.corner].item() for name, curve in self.curves.items()}

    def describe_corner(self, method: str) -> str:
        """A method's corner in words."""
        setting = self.corners[method]
        if method == "ridge":
            return f"Ridge, penalty {setting:.3g}"
        return f"{method.upper()}, {setting} component{'s' * (setting != 1)}"

    def summary(self) -> str:
        lines = [f"Bias against variance for {self.data.responses[0]}: the corners"]
        for method, curve in self.curves.items():
            error, size = curve.rmsec[curve.corner], curve.norms[curve.corner]
            lines.append(f"{self.describe_corner(method)}: RMSEC {error:.4g}, ‖b‖ {size:.4g}")
        return "\n".join(lines)

    def tables(self) -> dict[str, pd.DataFrame]:
        rows = [
            (method, curve.settings[k], curve.norms[k], curve.rmsec[k], k == curve.corner)
            for method, curve in self.curves.items()
            for k in np.flatnonzero(np.isfinite(curve.settings))
        ]
        columns = ["method", "setting", "norm", "rmsec", "corner"]
        return {"curves": pd.DataFrame(rows, columns=columns)}

    def settings(self) -> dict[str, Any]:
        return dict(self.options)


def bias_variance(
    X: DataLike,
    y: ArrayLike | None = None,
    n_components: int | None = None,
    *,
    preprocess: Preprocess = None,
) -> BiasVariance:
    r"""Set the error of fit against the size of the regression vector, for PCR, PLS and ridge.

    Independent noise of size σ in a new spectrum adds :math:`\sigma^2 \|b\|^2` to the variance of
    its prediction, and the error of fit e stands for the bias. Each curve is shaped like an L.
    Its corner is the model nearest the origin, once both axes are scaled to the range that PLS
    covers from 0 to A components:

    .. math:: \min \; \Big(\frac{\|b\|}{\|b_A\|}\Big)^2 + \Big(\frac{e - e_A}{e_0 - e_A}\Big)^2

    The corner therefore does not depend on the units, but it does depend on A.

    Source, for the trade-off: Kalivas and Palmer (2014), Journal of Chemometrics 28, 347–357. The
    rule for the corner is pyref's own.

    Args:
        X: Measurements, (n, p).
        y: One response, (n,). A Dataset brings its own.
        n_components: A. The default is 20, or the rank of the centred X if that is less.
        preprocess: Steps for X, as in :func:`pyref.fit_preprocessing`.
    """
    training = prepare(X, y, preprocess)
    require_one_response(training.data, "bias_variance")
    U, s, _ = training.svd()
    count = max(1, min(DEFAULT_COMPONENTS, len(s))) if n_components is None else n_components
    training.require_rank(check_count(count, "n_components"), s)
    # On the principal axes, lengths and errors are the same and there are fewer columns.
    T, response = U * s, training.Y[:, 0]
    penalties = np.geomspace(100 * s[0] ** 2, s[count - 1] ** 2 / 10, N_PENALTIES)
    models = {
        "pcr": (np.arange(count + 1), fit_pcr(T, response, count)),
        "pls": (np.arange(count + 1), fit_pls(T, response, count)),
        "ridge": (np.append(np.inf, penalties), fit_ridge(T, response, penalties)),
    }
    pls = models["pls"][1]
    longest, errors = np.linalg.norm(pls.path[-1]), pls.rmsec
    if errors[0] - errors[-1] <= 1e-12 * errors[0]:
        raise InputError("X explains none of y, so there is no fit to trade for variance.")
    curves = {}
    for method, (settings, model) in models.items():
        norms, rmsec = np.linalg.norm(model.path[:, :, 0], axis=1), model.rmsec
        distances = np.hypot(norms / longest, (rmsec - errors[-1]) / (errors[0] - errors[-1]))
        # The mean is one end of the curve, never its corner.
        corner = 1 + int(np.argmax(distances[1:] <= distances[1:].min() + 1e-9))
        curves[method] = Curve(settings, norms, rmsec, corner)
    options = {"n_components": count, "preprocess": describe_steps(training.steps)}
    return BiasVariance(training.data, curves, options)
