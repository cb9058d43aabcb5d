"""The curves from which the number of components is judged."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc

from pyref.data.dataset import Array
from pyref.decomposition.axes import leading_axes
from pyref.parallel import track
from pyref.preprocessing.pipeline import fit_steps
from pyref.preprocessing.steps import Step, centre


def malinowski(squares: Array, r: int) -> dict[str, Array]:
    r"""Malinowski's real error, indicator function and F-test, for k = 0 to c − 1, each (c,).

    ``squares`` are the c squared singular values :math:`\lambda_j` of a matrix whose longer side
    is r. With :math:`w_j = (r - j + 1)(c - j + 1)`,

    .. math::

        \mathrm{RE}_k = \sqrt{\frac{\sum_{j>k} \lambda_j}{r (c - k)}}, \qquad
        \mathrm{IND}_k = \frac{\mathrm{RE}_k}{(c - k)^2}, \qquad
        F_k = \frac{\lambda_k / w_k}{\sum_{j>k} \lambda_j / \sum_{j>k} w_j}.

    RE estimates the noise's standard deviation. F has 1 and c − k degrees of freedom, and is NaN
    for k = 0.

    Source, for RE and IND: Malinowski (1977), Analytical Chemistry 49, 612–617.
    """
    c = len(squares)
    k = np.arange(c)
    weights = (r - k) * (c - k)
    squares_left, weights_left = (np.cumsum(v[::-1])[::-1] for v in (squares, weights))
    real_error = np.sqrt(squares_left / (r * (c - k)))
    f = np.append(np.nan, (squares / weights)[:-1] / (squares_left / weights_left)[1:])
    return {
        "real_error": real_error,
        "indicator": real_error / (c - k) ** 2,
        "f": f,
        "p_value": fdtrc(1, c - k, f),
    }


def shuffles(
    centred: Array, groups: NDArray[np.intp], n_resamples: int, rng: np.random.Generator
) -> Iterator[Array]:
    """The data (n, p) again and again, with each column in a random order of its own.

    That keeps each variable's distribution and destroys the correlations. Replicates, which share
    a number from 0 in ``groups``, stay alike: their means are shuffled apart from their spread.
    """
    counts = np.bincount(groups)
    means = np.zeros((len(counts), centred.shape[1]), order="F")
    np.add.at(means, groups, centred / counts[groups, None])
    spread = centred - means[groups] if counts.max() > 1 else None
    for _ in track(range(n_resamples), n_resamples, "Shuffling"):
        shuffled = rng.permuted(means, axis=0, out=means)
        if spread is not None:
            shuffled = shuffled[groups] + rng.permuted(spread, axis=0)
            shuffled -= shuffled.mean(axis=0)
        yield shuffled


def parallel_limits(shuffled: Iterable[Array], k: int, level: float) -> Array:
    r"""Parallel analysis: what each of the k leading squared singular values must exceed, (k,).

    Among B shuffles the limit is the m-th largest, :math:`m = \lfloor (1 - \text{level})(B + 1)
    \rfloor`. Independent variables pass the first limit with probability m / (B + 1).

    Source: Buja and Eyuboglu (1992), Multivariate Behavioral Research 27, 509–540.
    """
    crosses = (A.T @ A if A.shape[1] < A.shape[0] else A @ A.T for A in shuffled)
    squares = np.array([np.linalg.eigvalsh(cross)[::-1][:k] for cross in crosses])
    m = int((1 - level) * (len(squares) + 1) + 1e-9)
    return np.sort(squares, axis=0)[-m]


def cross_validated_press(
    X: Array, k: int, folds: NDArray[np.intp], steps: Sequence[Step] = (), floor: float = 0
) -> Array:
    r"""The squared error of predicting every value of X (n, p) with 0 to k components, (k + 1,).

    The preprocessing, the mean and the loadings P come from the other folds. Each value of a
    held-out sample is then predicted from that sample's other values alone. No refit is needed
    for that: with the sample's ordinary residual :math:`e = x - P P^T x`,

    .. math:: x_j - \hat x_{j \mid -j} = \frac{e_j}{1 - h_j}, \qquad h_j = \sum_a P_{ja}^2 .

    A component whose squared singular value is under ``floor`` is rounding error, and is not used.

    Source: the "eigenvector" method of Bro, Kjeldahl, Smilde and Kiers (2008), Analytical and
    Bioanalytical Chemistry 390, 1241–1251.
    """
    press = np.zeros(k + 1)
    for fold in np.unique(folds):
        treated = fit_steps(steps, X, folds != fold)[1]
        centred, mean = centre(treated[folds != fold])
        E = treated[folds == fold] - mean
        squares, P = leading_axes(centred, k)
        P = P * (squares > floor)
        T, spare = E @ P, np.ones(len(P))
        press[0] += np.vdot(E, E)
        for a in range(k):
            E -= np.outer(T[:, a], P[:, a])
            spare -= P[:, a] ** 2
            # A variable that is a component by itself cannot be predicted from the others.
            alone = spare.min() < 1e-12
            press[a + 1] += np.inf if alone else np.einsum("ij,ij->j", E, E) @ spare**-2
    return press
