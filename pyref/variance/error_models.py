r"""How the variance v of an observation follows its mean μ.

============  ====================================
constant      :math:`v = \sigma^2`
proportional  :math:`v = b^2\mu^2`
combined      :math:`v = \sigma^2 + b^2\mu^2`
power         :math:`v = \sigma^2|\mu|^{2\delta}`
exponential   :math:`v = \sigma^2 e^{2\delta\mu}`
============  ====================================

Each is linear in its coefficients φ, either as v or as log v. Fitting works on φ, shaped (B, q),
with means (B, n). Users see σ, b and δ as ``sigma``, ``cv`` and ``delta``.

Source: Carroll and Ruppert (1988), Transformation and Weighting in Regression.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from pyref.data.checks import as_numbers, check_choice
from pyref.data.dataset import Array
from pyref.errors import InputError
from pyref.variance.optimiser import Mask, Quadratic, Rows, minimise


@dataclass(frozen=True)
class Additive:
    """v is a sum of terms φ·μ^k, with k of 0 or 2 and φ ≥ 0."""

    formula: str
    names: tuple[str, ...]
    powers: tuple[int, ...]

    @property
    def lower(self) -> Array:
        return np.zeros(len(self.powers))

    def expand(self, mean: Array, phi: Array) -> tuple[Array, Array, Array]:
        """v, and the derivatives of log v by φ (B, q, n) and by μ (B, n)."""
        terms = self._terms(mean)
        variance = np.vecmat(phi, terms)
        growth = 2 * phi[:, -1:] * mean if 2 in self.powers else 0
        return variance, terms / variance[:, None], growth / variance

    def guess(self, mean: Array, squares: Array) -> Array:
        terms = self._terms(mean)
        shares = 1 / terms.mean(axis=2)
        return shares * (squares / np.vecmat(shares, terms)).mean(axis=1, keepdims=True)

    def times(self, phi: Array, factor: float) -> Array:
        return phi * factor

    def to_parameters(self, phi: Array) -> Array:
        return np.sqrt(phi)

    def from_parameters(self, parameters: Array) -> Array:
        return parameters**2

    def _terms(self, mean: Array) -> Array:
        return np.array([mean**k for k in self.powers]).swapaxes(0, 1)


@dataclass(frozen=True)
class LogLinear:
    """log v = 2·(φ₀ + φ₁·h(μ)), so that φ = (log σ, δ)."""

    formula: str
    h: Callable[[Array], Array]
    h_slope: Callable[[Array], Array]
    names: tuple[str, ...] = ("sigma", "delta")

    @property
    def lower(self) -> Array:
        return np.full(2, -np.inf)

    def expand(self, mean: Array, phi: Array) -> tuple[Array, Array, Array]:
        """v, and the derivatives of log v by φ (B, 2, n) and by μ (B, n)."""
        terms = 2 * np.stack([np.ones_like(mean), self.h(mean)], axis=1)
        return np.exp(np.vecmat(phi, terms)), terms, 2 * phi[:, 1:] * self.h_slope(mean)

    def guess(self, mean: Array, squares: Array) -> Array:
        return np.log(squares.mean(axis=1, keepdims=True)) * [0.5, 0]

    def times(self, phi: Array, factor: float) -> Array:
        return phi + np.array([np.log(factor) / 2, 0])

    def to_parameters(self, phi: Array) -> Array:
        return np.array([np.exp(phi[0]), phi[1]])

    def from_parameters(self, parameters: Array) -> Array:
        return np.array([np.log(parameters[0]), parameters[1]])


Structure = Additive | LogLinear

STRUCTURES: dict[str, Structure] = {
    "constant": Additive("sigma", ("sigma",), (0,)),
    "proportional": Additive("cv·|μ|", ("cv",), (2,)),
    "combined": Additive("√(sigma² + cv²·μ²)", ("sigma", "cv"), (0, 2)),
    "power": LogLinear("sigma·|μ|^delta", lambda mean: np.log(np.abs(mean)), np.reciprocal),
    "exponential": LogLinear("sigma·exp(delta·μ)", np.positive, np.ones_like),
}
VANISH_AT_ZERO = ("proportional", "power")


@dataclass(frozen=True, eq=False, repr=False)
class ErrorModel:
    """One structure with its numbers.

    Attributes:
        variance: The structure's name.
        coefficients: φ, (q,).
    """

    variance: str
    coefficients: Array

    @property
    def parameters(self) -> dict[str, float]:
        """``sigma``, ``cv`` and ``delta``, as far as the structure has them."""
        structure = STRUCTURES[self.variance]
        with np.errstate(over="ignore"):
            values = structure.to_parameters(self.coefficients)
        return dict(zip(structure.names, values.tolist(), strict=True))

    def sd(self, mean: ArrayLike) -> Array:
        """The standard deviation of an observation at each mean."""
        means = np.asarray(mean, dtype=float)
        with np.errstate(all="ignore"):
            v = STRUCTURES[self.variance].expand(means.reshape(1, -1), self.coefficients[None])[0]
        return np.sqrt(v).reshape(means.shape)

    def __repr__(self) -> str:
        numbers = ", ".join(f"{name} = {value:.4g}" for name, value in self.parameters.items())
        return f"{self.variance}, {numbers} (sd = {STRUCTURES[self.variance].formula})"


def error_model(variance: str, **parameters: float) -> ErrorModel:
    """A known error model, such as ``error_model("combined", sigma=0.1, cv=0.05)``."""
    structure = STRUCTURES[check_choice(variance, "variance", STRUCTURES)]
    if set(parameters) != set(structure.names):
        raise InputError(
            f"The {variance} error model takes {' and '.join(structure.names)}; "
            f"got {', '.join(parameters) or 'nothing'}."
        )
    values = as_numbers([parameters[name] for name in structure.names], "The error model")
    scales = values[np.array(structure.names) != "delta"]
    if (scales < 0).any() or not scales.any():
        raise InputError(f"sigma and cv cannot be negative, or all 0; got {parameters}.")
    return ErrorModel(variance, structure.from_parameters(values))


@dataclass(frozen=True, eq=False)
class Noise:
    """The variance of observation i is v(μᵢ; φ) / weightᵢ, with the structure of its output.

    Attributes:
        variances: The name of each output's structure.
        output: Each observation's output, counted from 0, (n,).
        weights: Known relative weights, (n,).
        known: All coefficients φ (q,) if they are given, None if they are to be estimated.
        known_df: The degrees of freedom behind given coefficients.
    """

    variances: tuple[str, ...]
    output: Rows
    weights: Array
    known: Array | None = None
    known_df: float = np.inf

    @cached_property
    def lower(self) -> Array:
        return np.concatenate([STRUCTURES[name].lower for name in self.variances])

    @property
    def n_estimated(self) -> int:
        return len(self.lower) if self.known is None else 0

    @cached_property
    def fixes_weights(self) -> bool:
        """Whether the relative weights are known before the fit."""
        one_scale = len(self.variances) == 1 or self.known is not None
        return one_scale and set(self.variances) == {"constant"}

    def variance(self, mean: Array, phi: Array) -> Array:
        """(B, n), from means (B, n) and coefficients (B, q)."""
        return self.expand(mean, phi)[0]

    def expand(self, mean: Array, phi: Array) -> tuple[Array, Array, Array]:
        """The variance (B, n), and the derivatives of its log by φ (B, q, n) and by μ (B, n)."""
        variance, by_mean = np.empty_like(mean), np.empty_like(mean)
        by_phi = np.zeros((*phi.shape, mean.shape[1]))
        for structure, rows, own in self._blocks:
            parts = structure.expand(mean[:, rows], phi[:, own])
            variance[:, rows], by_phi[:, own, rows], by_mean[:, rows] = parts
        return variance / self.weights, by_phi, by_mean

    def guess(self, mean: Array, squares: Array) -> Array:
        """Coefficients (B, q) of the right size for these squared residuals."""
        if self.known is not None:
            return np.tile(self.known, (len(mean), 1))
        scaled = squares * self.weights
        return np.hstack([s.guess(mean[:, rows], scaled[:, rows]) for s, rows, _ in self._blocks])

    def models(self, phi: Array, factor: float = 1) -> Iterator[ErrorModel]:
        """Each output's model at coefficients (q,), with its variance times ``factor``."""
        for name, (structure, _, own) in zip(self.variances, self._blocks, strict=True):
            yield ErrorModel(name, structure.times(phi[own], factor))

    @cached_property
    def _blocks(self) -> list[tuple[Structure, Rows | slice, slice]]:
        """Each output's structure, its observations, and its share of φ."""
        blocks, first = [], 0
        for k, name in enumerate(self.variances):
            rows = np.flatnonzero(self.output == k) if len(self.variances) > 1 else slice(None)
            count = len(STRUCTURES[name].names)
            blocks.append((STRUCTURES[name], rows, slice(first, first + count)))
            first += count
        return blocks


def fit_noise(
    noise: Noise,
    mean: Array,
    squares: Array,
    start: Array,
    precision: float,
    df: Array | float = 1,
) -> tuple[Array, Mask]:
    r"""Fit the coefficients φ (B, q) to squared residuals (B, n), with the means held fixed.

    .. math:: \min_\varphi \sum_i \nu_i \left(\log v_i + r_i^2 / v_i\right),
              \qquad v_i = v(\mu_i; \varphi)

    A squared residual has ν = 1 degree of freedom; the variance of m replicates has m − 1.
    This is the pseudo-likelihood of Davidian and Carroll (1987), JASA 82, 1079.
    """
    if noise.known is not None:
        return start, np.ones(len(start), dtype=bool)

    def expand(phi: Array, rows: Rows) -> Quadratic:
        v, J, _ = noise.expand(mean[rows], phi)  # J holds the derivatives of log v by φ.
        r2 = squares[rows]
        JW = J * (df / 2)
        return deviance(r2, v, df) / 2, np.matvec(JW, r2 / v - 1), JW @ J.mT

    return minimise(expand, start, noise.lower, np.full_like(noise.lower, np.inf), precision)


def deviance(squares: Array, variance: Array, df: Array | float = 1) -> Array:
    """Minus twice the normal log-likelihood, summed over the last axis."""
    return (df * (np.log(2 * np.pi * variance) + squares / variance)).sum(axis=-1)
