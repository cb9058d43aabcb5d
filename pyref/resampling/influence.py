"""How much each sample moves a statistic, and the acceleration that BCa takes from that."""

from collections.abc import Sequence

import numpy as np

from pyref.data.dataset import Array
from pyref.errors import InputError
from pyref.resampling.streams import Indices


def influence(t: Array, strata: Sequence[Indices]) -> Array:
    r"""Each sample's influence, from jackknife values t, (n, ...), centred on their mean.

    .. math:: L_i = \frac{n_s - 1}{n_s} (\bar t_s - t_{(i)}), \qquad i \text{ in stratum } s
    """
    L = np.empty_like(t)
    for rows in strata:
        gaps = t[rows[0]] - t[rows]  # exactly 0 where all are equal, which a rounded mean is not
        L[rows] = (len(rows) - 1) / len(rows) * (gaps - gaps.mean(axis=0))
    return L


def regression_influence(replicates: Array, indices: Indices, strata: list[Indices]) -> Array:
    """Influence values, (n, ...), as R's boot finds them by default.

    The replicates are regressed on each sample's share of its stratum in the resample.
    """
    B, n = indices.shape
    if n - len(strata) >= B:
        raise InputError(f"boot's BCa needs at least as many resamples as samples; got {B} < {n}.")
    shares = np.array([np.bincount(rows, minlength=n) for rows in indices], dtype=float)
    for rows in strata:
        shares[:, rows] /= len(rows)
    t = replicates.reshape(B, -1)
    # The shortest solution sums to 0 in each stratum, as influence values must.
    L = np.linalg.lstsq(shares - shares.mean(axis=0), t - t.mean(axis=0), rcond=1e-10)[0]
    return L.reshape(n, *replicates.shape[1:])


def acceleration(L: Array) -> Array:
    r"""BCa's acceleration, from influence values L, (n, ...). NaN where they are all 0.

    .. math:: a = \frac{\sum_i L_i^3}{6 (\sum_i L_i^2)^{3/2}}
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        L = L / abs(L).max(axis=0)  # or cubes could overflow
        squares = L * L
        return np.einsum("i...,i...->...", squares, L) / (6 * squares.sum(axis=0) ** 1.5)
