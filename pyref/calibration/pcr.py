"""Principal component regression."""

import numpy as np
from numpy.typing import ArrayLike

from pyref.calibration.latent import LatentModel, latent_fields, loadings_on
from pyref.calibration.training import prepare
from pyref.data.checks import DataLike
from pyref.decomposition.axes import leading_axes, positive_signs
from pyref.preprocessing.pipeline import Preprocess


def fit_pcr(
    X: DataLike, y: ArrayLike | None = None, n_components: int = 2, *, preprocess: Preprocess = None
) -> LatentModel:
    r"""Regress y on the first principal components of X, for every count at once.

    With the centred :math:`X = U S V^T`,

    .. math:: B_a = \sum_{i \le a} v_i\, u_i^T Y / s_i

    Source: Massy (1965), Journal of the American Statistical Association 60, 234–256.

    Args:
        X: Measurements, (n, p).
        y: One response, (n,), or several, (n, m). A Dataset brings its own.
        n_components: The largest count, at most the rank of the centred X.
        preprocess: Steps for X, as in :func:`pyref.fit_preprocessing`.
    """
    training = prepare(X, y, preprocess)
    count = training.check_components(n_components)
    squares, V = leading_axes(training.X, count)
    training.require_rank(count, np.sqrt(squares))
    V = V * positive_signs(V)
    T = training.X @ V
    terms = V.T[:, :, None] * loadings_on(T, training.Y).T[:, None, :]
    path = np.cumsum([0 * terms[0], *terms], axis=0)
    fields = latent_fields(training, V, V, T)
    return LatentModel(method="PCR", path=path, options={"n_components": count}, **fields)
