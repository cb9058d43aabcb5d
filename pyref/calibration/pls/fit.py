"""Fit PLS with any of the algorithms."""

from numpy.typing import ArrayLike

from pyref.calibration.latent import LatentModel, latent_fields
from pyref.calibration.pls.algorithms import ALGORITHMS
from pyref.calibration.pls.drift import checked
from pyref.calibration.pls.standard_form import coefficient_path, standard_form
from pyref.calibration.training import prepare
from pyref.data.checks import DataLike, check_choice
from pyref.errors import InputError
from pyref.preprocessing.pipeline import Preprocess


def fit_pls(
    X: DataLike,
    y: ArrayLike | None = None,
    n_components: int = 2,
    *,
    algorithm: str = "nipals",
    reorthogonalize: bool = True,
    preprocess: Preprocess = None,
) -> LatentModel:
    """Partial least squares regression, for every count up to ``n_components`` at once.

    Each score t = X r is orthogonal to the earlier scores and, for the length of its r, has the
    largest covariance with y. X and y are centred, and X is scaled only if asked.

    Args:
        X: Measurements, (n, p).
        y: One response, (n,), or several, (n, m). A Dataset brings its own.
        n_components: The largest count, at most the rank of the centred X.
        algorithm: ``nipals``, ``simpls``, ``kernel`` or ``direct-scores``, or for one response
            also ``martens``, ``bidiag2``, ``plsf``, ``krylov`` or ``plspls``.
        reorthogonalize: Whether to restore the orthogonality that rounding erodes. False gives
            each algorithm as first published. Without it, or on nearly singular data, the result
            is compared with NIPALS, and refused if it has lost more than half of its digits.
        preprocess: Steps for X, as in :func:`pyref.fit_preprocessing`.
    """
    chosen = ALGORITHMS[check_choice(algorithm, "algorithm", ALGORITHMS)]
    training = prepare(X, y, preprocess)
    count = training.check_components(n_components)
    if training.Y.shape[1] > 1 and not chosen.several_responses:
        able = ", ".join(name for name, other in ALGORITHMS.items() if other.several_responses)
        raise InputError(f"{algorithm} takes one response. For several, use one of {able}.")

    reorthogonalize = reorthogonalize and chosen.reorthogonalizes
    components = chosen.run(training.X, training.Y, count, reorthogonalize)
    components = checked(training, components, count, algorithm, reorthogonalize)
    return LatentModel(
        method="PLS",
        path=coefficient_path(training, components, count),
        options={"n_components": count, "algorithm": algorithm, "reorthogonalize": reorthogonalize},
        **latent_fields(training, *standard_form(training, components, count)),
    )
