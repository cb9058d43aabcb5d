"""The estimators of a curve: yᵢ = μᵢ(θ) + εᵢ, with independent errors of variance v(μᵢ; φ).

Each fits B data sets y (B, n) from B starts θ (B, p) side by side, which makes a bootstrap quick.
On a first reading, take B as 1. ``precision`` is how near to the optimum a fit must end, in
standard errors.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from pyref.data.checks import EPSILON
from pyref.data.dataset import Array
from pyref.variance.error_models import Noise, deviance, fit_noise
from pyref.variance.optimiser import Mask, Quadratic, Rows, minimise
from pyref.variance.user_functions import differentiate

METHODS = {
    "ols": "ordinary least squares",
    "wls": "weighted least squares",
    "irls": "iteratively reweighted least squares",
    "ml": "joint maximum likelihood",
}
MAX_ROUNDS = 100
# In standard errors. Rounding alone moves a reweighted curve by nearly this much.
LEAST_MOVE = 3e-7
# Stands in for the rounding of a y that is exactly 0.
LEAST_SQUARE = 1e-200


@dataclass(frozen=True, eq=False)
class CurveProblem:
    """Everything about a fit but the observed values.

    Attributes:
        curve: Maps parameters (B, p) to predictions (B, n).
        noise: The variance of the n observations.
        names: The parameters' names.
        lower: Their bounds, (p,).
        upper: Likewise.
        swappable: The positions of two parameters that can swap without changing the curve.
    """

    curve: Callable[[Array], Array]
    noise: Noise
    names: tuple[str, ...]
    lower: Array
    upper: Array
    swappable: tuple[int, int] | None = None

    @property
    def bounds(self) -> tuple[Array, Array]:
        return self.lower, self.upper

    def linearise(self, theta: Array) -> tuple[Array, Array]:
        """Predictions (B, n) and their derivatives (B, p, n)."""
        return differentiate(self.curve, theta, *self.bounds)

    def keep(self, used: Mask) -> Self:
        """The problem for some of the observations."""
        if used.all():
            return self
        noise = replace(
            self.noise, output=self.noise.output[used], weights=self.noise.weights[used]
        )
        return replace(self, curve=lambda theta: self.curve(theta)[:, used], noise=noise)

    def break_tie(self, theta: Array) -> Array:
        """Move equal swappable parameters apart: by symmetry, no slope would ever do so."""
        if self.swappable is None:
            return theta
        parted = theta.copy()
        parted[np.flatnonzero(self._tied(theta, 1e-2))[:, None], self.swappable] *= [1.1, 0.9]
        return np.clip(parted, *self.bounds)

    def larger_first(self, theta: Array) -> Array:
        """Order swappable parameters where the bounds allow, and make a near tie exact."""
        if self.swappable is None:
            return theta
        ordered, pair = theta.copy(), theta[:, self.swappable]
        tied = self._tied(theta, 1e-4)[:, None]
        ordered[:, self.swappable] = np.where(tied, pair.mean(axis=1)[:, None], -np.sort(-pair))
        allowed = ((self.lower <= ordered) & (ordered <= self.upper)).all(axis=1, keepdims=True)
        return np.where(allowed, ordered, theta)

    def _tied(self, theta: Array, within: float) -> Mask:
        first, second = theta[:, self.swappable].T
        return np.abs(first - second) <= within * (first + second)


class Estimates(NamedTuple):
    """Curve parameters θ (B, p), error coefficients φ (B, q), and which fits converged (B,)."""

    theta: Array
    phi: Array
    converged: Mask


def estimate(
    problem: CurveProblem, y: Array, start: Array, method: str, precision: float
) -> Estimates:
    """Fit by one of the ``METHODS``. With fixed weights, all four are least squares."""
    noise = problem.noise
    if not noise.fixes_weights:
        estimator = maximum_likelihood if method == "ml" else reweighted_least_squares
        return estimator(problem, y, start, precision)
    w = noise.weights if noise.known is None else noise.weights / noise.known[noise.output]
    theta, converged = least_squares(problem, y, start, np.broadcast_to(w, y.shape), precision)
    mean = problem.curve(theta)
    return Estimates(theta, noise.guess(mean, squared_residuals(y, mean)), converged)


def least_squares(
    problem: CurveProblem, y: Array, start: Array, weights: Array, precision: float
) -> tuple[Array, Mask]:
    r"""θ (B, p) for weights (B, n), and which fits converged. Equal weights are ordinary ones.

    .. math:: \min_\theta S, \qquad S = \sum_i w_i \, (y_i - \mu_i(\theta))^2

    The optimiser is given the negative log-likelihood, (n/2) log S. It has the same minimum, and
    measures each step in standard errors, whatever the units of y.
    """
    n = y.shape[1]
    # Exact data would make S zero. A constant does not move the minimum.
    least = 1e-14 * np.vecdot(weights * y, y) + LEAST_SQUARE

    def expand(theta: Array, b: Rows) -> Quadratic:
        mean, J = problem.linearise(theta)
        r, w = y[b] - mean, weights[b]
        S = np.vecdot(w * r, r) + least[b]
        JW = J * (w * n / S[:, None])[:, None]
        return n / 2 * np.log(S / n), np.matvec(JW, r), JW @ J.mT

    theta, converged = minimise(expand, problem.break_tie(start), *problem.bounds, precision)
    return problem.larger_first(theta), converged


def reweighted_least_squares(
    problem: CurveProblem, y: Array, start: Array, precision: float
) -> Estimates:
    r"""Iteratively reweighted least squares, the estimator of R's ``gnls``.

    1. Fit the error model to the residuals of the curve, and take the weights 1/v from it.
    2. Fit the curve again, with those weights held fixed.
    3. Repeat until the curve no longer moves. Then

    .. math:: \sum_i \frac{y_i - \mu_i}{v_i} \, \frac{\partial\mu_i}{\partial\theta} = 0.

    The true θ solves this on average whatever v is. So a wrong error model makes θ less precise,
    but more data still lead to the truth.
    Source: Carroll and Ruppert (1988), Transformation and Weighting in Regression.
    """
    noise, theta, mean = problem.noise, start.copy(), problem.curve(start)
    phi = noise.guess(mean, squared_residuals(y, mean))
    close = max(precision, LEAST_MOVE)
    rough = 30 * close  # enough within a round, since the next goes on from there
    converged, stride, last_move = np.zeros(len(y), dtype=bool), np.ones(len(y)), np.zeros_like(y)
    b = np.arange(len(y))  # the data sets whose curves still move
    for _ in range(MAX_ROUNDS):
        # 1. Weights
        squares = squared_residuals(y[b], mean[b])
        phi[b], noise_fitted = fit_noise(noise, mean[b], squares, phi[b], rough)
        weights = 1 / noise.variance(mean[b], phi[b])

        # 2. Fit
        theta[b], curve_fitted = least_squares(problem, y[b], theta[b], weights, rough)
        move = problem.curve(theta[b]) - mean[b]

        # 3. Repeat, from the new curve or part of the way to it
        stride[b] = _next_stride(stride[b], move, last_move[b], weights)
        mean[b] += stride[b, None] * move
        last_move[b] = move
        fitted = noise_fitted & curve_fitted
        converged[b] = fitted & (np.vecdot(weights * move, move) < close**2)
        b = b[fitted & ~converged[b]]
        if b.size == 0:
            break
    return Estimates(theta, phi, converged)


def _next_stride(stride: Array, move: Array, last_move: Array, weights: Array) -> Array:
    """The share of each move to take: 1, or less where it undoes the last and the curve swings."""
    last = weights * last_move
    ratio = np.vecdot(last, move) / np.maximum(np.vecdot(last, last_move), 1e-300)
    return (stride / np.maximum(1 - ratio, 0.5)).clip(0.05, 1)


def maximum_likelihood(
    problem: CurveProblem, y: Array, start: Array, precision: float
) -> Estimates:
    r"""Joint maximum likelihood for normal errors, also called extended least squares.

    .. math:: \min_{\theta, \varphi} \sum_i \left(\log v_i + \frac{(y_i - \mu_i)^2}{v_i}\right)

    Since v depends on μ, the size of the scatter now also says something about θ. That gains
    precision if the error model is right, and biases θ if it is wrong.
    """
    noise, p, q = problem.noise, start.shape[1], problem.noise.n_estimated
    start = problem.break_tie(start)
    mean = problem.curve(start)
    squares = squared_residuals(y, mean)
    phi, _ = fit_noise(noise, mean, squares, noise.guess(mean, squares), precision=0.1)

    def split(point: Array, b: Rows) -> tuple[Array, Array]:
        """θ and φ. A known φ is no part of the search."""
        return point[:, :p], point[:, p:] if q else phi[b]

    def expand(point: Array, b: Rows) -> Quadratic:
        mean, v, J = joint_slopes(problem, *split(point, b))
        r = y[b] - mean
        # Each value has two residuals: its distance from the mean, and its square's from v.
        z = np.hstack([r / np.sqrt(v), (r**2 / v - 1) / np.sqrt(2)])
        return deviance(r**2, v) / 2, np.matvec(J, z), J @ J.mT

    lower, upper = np.r_[problem.lower, noise.lower[:q]], np.r_[problem.upper, np.full(q, np.inf)]
    point, converged = minimise(expand, np.hstack([start, phi[:, :q]]), lower, upper, precision)
    theta, phi = split(point, np.arange(len(y)))
    return Estimates(problem.larger_first(theta), phi, converged)


def joint_slopes(problem: CurveProblem, theta: Array, phi: Array) -> tuple[Array, Array, Array]:
    r"""Means, variances, and J (B, p + q, 2n) such that JJᵀ is Fisher's information.

    .. math:: J = \left[\frac{\nabla\mu}{\sqrt v},\; \frac{\nabla\log v}{\sqrt 2}\right]
    """
    mean, slopes = problem.linearise(theta)
    v, by_phi, by_mean = problem.noise.expand(mean, phi)
    (B, p, n), q = slopes.shape, problem.noise.n_estimated
    J = np.zeros((B, p + q, 2 * n))
    J[:, :p, :n] = slopes / np.sqrt(v)[:, None]
    J[:, :p, n:] = slopes * by_mean[:, None] / np.sqrt(2)
    J[:, p:, n:] = by_phi[:, :q] / np.sqrt(2)
    return mean, v, J


def squared_residuals(y: Array, mean: Array) -> Array:
    """Never below the rounding of y, so that exact data keep a variance above 0."""
    return (y - mean) ** 2 + (EPSILON * y) ** 2 + LEAST_SQUARE
