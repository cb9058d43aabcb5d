"""From bootstrap replicates to confidence limits.

In each formula, t is the estimate, :math:`t^*` are its B replicates, :math:`t^*_{[\\alpha]}` is
their quantile, and the interval leaves :math:`\\alpha` in each tail. Source: Davison and Hinkley
(1997), Bootstrap Methods and their Application, chapter 5.
"""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from pyref.data.checks import EPSILON
from pyref.data.dataset import Array
from pyref.errors import PyrefWarning
from pyref.parallel import track
from pyref.resampling.draws import blocks
from pyref.resampling.interval import Interval
from pyref.resampling.quantiles import boot_quantile, linear_quantile

INTERVALS = ("percentile", "basic", "normal", "studentized", "bca")
NO_SKEW = np.array([[-1.0, 1.0]])


@dataclass(frozen=True)
class Convention:
    """The details in which programs differ.

    Attributes:
        quantile: The rule that reads a quantile from sorted replicates.
        tie_weight: How much a replicate equal to the estimate counts as lying below it.
        tie_tolerance: Values this close, relative to their size, are equal.
    """

    quantile: Callable[[Array, Array], Array]
    tie_weight: float
    tie_tolerance: float


CONVENTIONS = {
    "pyref": Convention(boot_quantile, tie_weight=0.5, tie_tolerance=16 * EPSILON),
    "boot": Convention(boot_quantile, tie_weight=0.0, tie_tolerance=0.0),
    "scipy": Convention(linear_quantile, tie_weight=0.5, tie_tolerance=0.0),
}


def percentile(ordered: Array, tails: Array, rule: Convention) -> Array:
    r"""The replicates' own quantiles: :math:`[t^*_{[\alpha]},\ t^*_{[1 - \alpha]}]`."""
    return rule.quantile(ordered, tails)


def basic(t: Array, ordered: Array, tails: Array, rule: Convention) -> Array:
    r"""The quantiles mirrored in t: :math:`[2t - t^*_{[1 - \alpha]},\ 2t - t^*_{[\alpha]}]`."""
    return 2 * t - rule.quantile(ordered, tails[:, ::-1])


def normal(t: Array, replicates: Array, tails: Array) -> Array:
    r"""A normal curve, less the bias: :math:`2t - \bar t^* \pm z_{1 - \alpha}\, s(t^*)`."""
    centre = 2 * t - replicates.mean(axis=1, keepdims=True)
    return centre + ndtri(tails) * replicates.std(axis=1, ddof=1, keepdims=True)


def studentized(
    t: Array, replicates: Array, se: Array, replicate_se: Array, tails: Array, rule: Convention
) -> Array:
    r"""Bootstrap-t limits, from the replicates' errors in units of their own standard errors.

    .. math::

        z^* = \frac{t^* - t}{\text{se}^*}, \qquad
        [t - \text{se}\, z^*_{[1 - \alpha]},\ t - \text{se}\, z^*_{[\alpha]}]
    """
    # A resample without spread has a standard error of 0, whatever rounding leaves of it.
    replicate_se = np.where(replicate_se < 1e-8 * se, 0, replicate_se)
    z = np.where(replicates == t, 0, (replicates - t) / replicate_se)
    return t - se * rule.quantile(np.sort(z), tails[:, ::-1])


def bca(t: Array, ordered: Array, L: Array, tails: Array, rule: Convention) -> tuple[Array, Array]:
    r"""Bias-corrected and accelerated limits, and the probabilities at which they were read.

    With :math:`L_i` the influence of sample i, (m, n),

    .. math::

        z_0 = \Phi^{-1}\left(\frac{\#\{t^* < t\} + \frac12 \#\{t^* = t\}}{B}\right), \qquad
        a = \frac{\sum_i L_i^3}{6 (\sum_i L_i^2)^{3/2}}, \qquad
        \tilde\alpha = \Phi\left(z_0 + \frac{z_0 + z_\alpha}{1 - a (z_0 + z_\alpha)}\right)

    The limits are NaN where the method is undefined. Source: Efron (1987), Journal of the
    American Statistical Association 82, 171–185.
    """
    # 1. The bias correction: how far the estimate lies from the replicates' median.
    slack = rule.tie_tolerance * _size(ordered)
    below, not_above = np.sum(ordered < t - slack, axis=1), np.sum(ordered <= t + slack, axis=1)
    z0 = ndtri((below + rule.tie_weight * (not_above - below)) / ordered.shape[1])[:, None]
    # 2. The acceleration: the skewness of the influence values, scaled so that no cube overflows.
    L = L / abs(L).max(axis=1, keepdims=True)
    a = (np.vecdot(L * L, L) / (6 * np.vecdot(L, L) ** 1.5))[:, None]
    # 3. The adjusted tails, and the quantiles there.
    z = z0 + ndtri(tails)
    adjusted = np.where(np.isfinite(z0) & (a * z < 1), ndtr(z0 + z / (1 - a * z)), np.nan)
    limits = rule.quantile(ordered, np.nan_to_num(adjusted))
    return np.where(np.isnan(adjusted), np.nan, limits), adjusted


def confidence_interval(
    kind: str,
    estimate: ArrayLike,
    replicates: Array,
    level: ArrayLike = 0.95,
    *,
    influence: Array | None = None,
    standard_error: ArrayLike | None = None,
    replicate_errors: Array | None = None,
    convention: str = "pyref",
) -> Interval:
    """Limits of one kind for every element of an estimate.

    Args:
        kind: One of ``INTERVALS``.
        estimate: The statistic of the data, of any shape.
        replicates: Its finite replicates, (B, ...).
        level: The confidence level, or one for each element.
        influence: For ``bca``, each sample's influence, (n, ...). Without it, a is 0.
        standard_error: For ``studentized``; by default the replicates' standard deviation.
        replicate_errors: For ``studentized``, each replicate's standard error, (B, ...).
        convention: A key of ``CONVENTIONS``.
    """
    shape, B, rule = np.shape(estimate), len(replicates), CONVENTIONS[convention]

    def per_element(values: ArrayLike) -> Array:
        return np.broadcast_to(np.asarray(values, dtype=float), shape).reshape(-1, 1)

    def by_element(values: Array) -> Array:
        return np.moveaxis(values, 0, -1).reshape(-1, len(values))

    t, drawn = per_element(estimate), by_element(replicates)
    ordered = np.array(drawn, order="C")
    ordered.sort()
    tails = read_at = (1 + per_element(level) * [-1, 1]) / 2
    with np.errstate(divide="ignore", invalid="ignore"):
        if kind == "basic":
            limits = basic(t, ordered, tails, rule)
        elif kind == "normal":
            limits = normal(t, ordered, tails)
        elif kind == "studentized":
            se = drawn.std(axis=1, ddof=1, keepdims=True)
            se = se if standard_error is None else per_element(standard_error)
            replicate_se = by_element(np.asarray(replicate_errors))
            limits = studentized(t, drawn, se, replicate_se, tails, rule)
        elif kind == "bca":
            L = NO_SKEW if influence is None else by_element(influence)
            limits, read_at = bca(t, ordered, L, tails, rule)
        else:
            limits = percentile(ordered, tails, rule)

    degenerate = ordered[:, -1] - ordered[:, 0] <= 16 * EPSILON * _size(ordered)[:, 0]
    replaced = degenerate | ~np.isfinite(limits).all(axis=1)
    if replaced.any():
        limits[replaced] = percentile(ordered[replaced], tails[replaced], rule)
    beyond = (np.minimum(read_at, 1 - read_at) * (B + 1) < 1 - 1e-9).any(axis=1)
    extreme = beyond & ~replaced & (kind != "normal")

    def shaped(values: np.ndarray) -> np.ndarray:
        return values.reshape(shape).copy()[()]

    return Interval(
        estimate=shaped(t),
        lower=shaped(limits[:, 0]),
        upper=shaped(limits[:, 1]),
        kind=kind,
        level=float(np.min(level)),
        degenerate=shaped(degenerate),
        undefined=shaped(replaced & ~degenerate),
        extreme=shaped(extreme),
    )


def in_blocks(limits_of: Callable[[slice], Interval], n_rows: int, numbers_each: int) -> Interval:
    """The limits of all rows of a statistic, found a few rows at a time to bound the memory."""
    runs = blocks(n_rows, numbers_each)
    return Interval.join([limits_of(rows) for rows in track(runs, len(runs), "Limits")])


def warn_if_too_few(n_resamples: int, level: float, kind: str) -> None:
    """Warn when the tails that a level asks for lie beyond the most extreme replicates."""
    needed = math.ceil(2 / (1 - level) - 1 - 1e-9)
    if n_resamples < needed and kind != "normal":
        warnings.warn(
            f"{n_resamples} resamples are too few for {100 * level:g}% limits, which need at "
            f"least {needed}. These limits are too narrow.",
            PyrefWarning,
            stacklevel=3,
        )


def _size(ordered: Array) -> Array:
    return np.maximum(abs(ordered[:, :1]), abs(ordered[:, -1:]))
