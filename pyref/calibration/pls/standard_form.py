"""One set of matrices from the components of any PLS algorithm."""

import numpy as np

from pyref.calibration.pls.common import Component, unit
from pyref.calibration.training import Training
from pyref.data.dataset import Array
from pyref.decomposition.axes import positive_signs


def score_rows(training: Training, components: list[Component]) -> Array:
    """The orthogonal scores as rows, (a, n)."""
    if components[0].score is None:
        return standard_form(training, components, len(components))[2].T
    return np.array([component.score for component in components])


def standard_form(training: Training, components: list[Component], count: int) -> list[Array]:
    """W, R and T in NIPALS' convention, from the QR decomposition X W = T U.

    Each has ``count`` columns. Those after the last component are zero.
    """
    n, p = training.X.shape
    if not components:
        return [np.zeros((rows, count)) for rows in (p, p, n)]
    W = np.linalg.qr(np.array([component.weight for component in components]).T).Q
    T, U = np.linalg.qr((W.T @ training.X.T).T)
    sizes = np.diag(U)
    R = W @ np.linalg.inv(np.triu(U, 1) / np.where(sizes, sizes, 1)[:, None] + np.eye(len(U)))
    if components[0].score is not None:
        own = unit(np.array([component.score for component in components]))
        T = own.T * np.where(np.vecdot(own, T.T) < 0, -1, 1)
    T = T * sizes
    signs = positive_signs(training.Y.T @ T)
    return [M @ (signs[:, None] * np.eye(len(signs), count)) for M in (W, R, T)]


def coefficient_path(training: Training, components: list[Component], count: int) -> Array:
    """B for 0 to ``count`` components. After the last component it stays as it is."""
    path = np.zeros((count + 1, training.X.shape[1], training.Y.shape[1]))
    for a, component in enumerate(components, start=1):
        path[a] = component.coefficients
    path[len(components) :] = path[len(components)]
    return path
