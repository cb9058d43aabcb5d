"""The principal axes of a centred matrix: the one decomposition behind PCA and its bootstrap."""

import numpy as np
from scipy.linalg import lapack, qr

from pyref.data.checks import EPSILON
from pyref.data.dataset import Array
from pyref.parallel import one_blas_thread
from pyref.preprocessing.pipeline import Pipeline, carried_rounding
from pyref.preprocessing.steps import check_squares

# Squaring a matrix loses digits in its small components. Down to this share of the first
# eigenvalue at least 12 are left. Smaller ones are found again, with the large ones taken out.
SMALLEST_SQUARED = 1e-4
# Below this share only the slower SVD can tell a component from rounding error.
NEAR_ROUNDING = 1e-12
# Iteration stops when each axis is right to about this many parts in one.
PRECISION = 1e-12


def leading_axes(A: Array, k: int, near: Array | None = None) -> tuple[Array, Array]:
    """The k largest squared singular values of A, (k,), and their right vectors, (p, k).

    ``near`` holds orthonormal rows that nearly span the answer. It only saves time.
    """
    squared = iterate_axes(A, k, near) or cross_product_axes(A, k)
    if squared is None or not squared[0][-1] > NEAR_ROUNDING * squared[0][0]:
        _, s, Vt = np.linalg.svd(A, full_matrices=False)
        return s[:k] ** 2, Vt[:k].T
    squares, V = squared
    if squares[-1] > SMALLEST_SQUARED * squares[0]:
        return squares, V
    # Keep the large components, and find the small ones again in what those leave.
    large = int(np.sum(squares > SMALLEST_SQUARED * squares[0]))
    V = np.linalg.qr(V[:, :large]).Q
    small, W = leading_axes(A - A @ V @ V.T, k - large, near)
    return np.append(squares[:large], small), np.hstack([V, W - V @ (V.T @ W)])


def cross_product_axes(A: Array, k: int) -> tuple[Array, Array] | None:
    """The same from the smaller of AᵀA and AAᵀ, or None if the last is not positive."""
    wide = A.shape[0] < A.shape[1]
    cross = A @ A.T if wide else A.T @ A
    m = len(cross)
    # LAPACK's own routine: on a resample's small matrix, eigh's checks would add much to it.
    with one_blas_thread():
        values, vectors, found, _, failed = lapack.dsyevr(cross.T, range="I", il=m - k + 1, iu=m)
    squares, vectors = values[k - 1 :: -1], vectors[:, ::-1]
    if failed or found < k or not squares[-1] > 0:
        return None
    return squares, A.T @ (vectors / np.sqrt(squares)) if wide else vectors


def iterate_axes(A: Array, k: int, near: Array | None = None) -> tuple[Array, Array] | None:
    r"""The same by block Lanczos iteration, or None where the cross-product would be quicker.

    Each round finds the best k axes v within a small search space, and adds to that space what
    they miss: :math:`A^\top A v - s^2 v`. The space starts as ``near``, or at random.
    """
    short, long = sorted(A.shape)
    # As many as take about as long as forming the cross-product and decomposing it.
    rounds = int(short * (1 + short / long) / (7 * (k + 5)))
    if rounds < (6 if near is None else 4):
        return None
    if near is None:
        near = np.linalg.qr(A.T @ np.random.default_rng(0).standard_normal((len(A), k))).Q.T
    space, scores, error = near, near @ A.T, 1.0
    for left in reversed(range(rounds)):
        if (best := cross_product_axes(scores.T, k)) is None:
            return None
        squares, W = best
        V = W.T @ space
        missed = W.T @ scores @ A - squares[:, None] * V
        # Rounding in the largest component is as near as the small ones can come.
        size = np.linalg.norm(missed, axis=1) / (squares + 16 * EPSILON / PRECISION * squares[0])
        rate, error = min(size.max() / error, 1), size.max()
        if error * rate <= PRECISION:  # Adding what is missed gains as much as the last round did.
            V += (missed - missed @ V.T @ V) / squares[:, None]
            return squares, V.T
        if left < rounds - 3 and error * rate**left > PRECISION:
            break
        for _ in range(2):  # twice, since what is missed may be hardly more than rounding
            missed = np.linalg.qr(missed.T - space.T @ (space @ missed.T)).Q.T
        space, scores = np.vstack([space, missed]), np.vstack([scores, missed @ A.T])
    return None


def rotate_to_row_space(X: Array) -> tuple[Array, Array]:
    """Z, (n, n + 1), and V with orthonormal columns, (p, n + 1), such that X = Z Vᵀ.

    Every resample, centred or scatter-corrected, lies in the span of the rows and of the flat
    spectrum. V spans those, and takes flat to flat, so MSC on Z is MSC on X.
    """
    m = len(X) + 1
    with one_blas_thread():
        V, R = qr(np.vstack([np.ones(X.shape[1]), X]).T, mode="economic", overwrite_a=True)
    to_flat = np.linalg.qr(np.ones((m, 1)), mode="complete").Q
    return R[:, 1:].T @ to_flat.T, V @ to_flat.T


def positive_signs(P: Array) -> Array:
    """The signs, (k,), that make each column's largest element positive.

    Of elements that tie to within rounding the first counts, so that all machines agree.
    """
    size = np.abs(P)
    largest = (size >= (1 - 1e-9) * size.max(axis=0)).argmax(axis=0)
    return np.where(P[largest, np.arange(P.shape[1])] < 0, -1.0, 1.0)


def rounding_floor(centred: Array, mean: Array, preprocessing: Pipeline | None = None) -> float:
    """The squared singular value below which a component is only rounding error.

    One part comes from the decomposition, one from storing values far from zero, and one from
    the preprocessing that gave these data.
    """
    total = float(np.vdot(centred, centred))
    check_squares(total, centred)
    decomposing = max(*centred.shape, 16) ** 2 * total
    storing = 16 * len(centred) * np.sum(mean[centred.any(axis=0)] ** 2)
    floor = EPSILON**2 * (decomposing + storing)
    if preprocessing is not None:
        floor += carried_rounding(preprocessing.steps, preprocessing.data.X).sum()
    return float(floor)
