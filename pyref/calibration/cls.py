"""Classical least squares: a spectrum as a mixture of pure spectra."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyref.calibration.linear import LinearModel, long_table
from pyref.calibration.training import prepare
from pyref.data.checks import EPSILON, DataLike, as_dataset
from pyref.data.dataset import Array
from pyref.decomposition.distances import Subspace
from pyref.errors import InputError, listing
from pyref.preprocessing.pipeline import Preprocess, parse_steps


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MixtureModel(LinearModel):
    """A linear model whose predictions can be held within bounds.

    Attributes:
        pure_spectra: K, after preprocessing, (m, p).
        bounds: The least and the greatest amount of each constituent, (2, m).
    """

    pure_spectra: Array
    bounds: Array

    @property
    def applies_to(self) -> str:
        caveat = ", for samples that reach no bound" if np.isfinite(self.bounds).any() else ""
        return super().applies_to + caveat

    @cached_property
    def subspace(self) -> Subspace | None:
        """None for pure spectra alone, which say nothing of the mixtures or the noise to expect."""
        return None if len(self.data.X) == len(self.pure_spectra) else super().subspace

    def predict(self, X: DataLike, n_components: int | None = None) -> Array:
        """The amounts that fit each spectrum best within the bounds, (k,) or (k, m)."""
        return self.predict_all(X)[self.check_count(n_components)]

    def predict_all(self, X: DataLike | None) -> Array:
        C = self.treat(X) @ self.path[1]
        lower, upper = self.bounds
        outside = np.any((lower > C) | (upper < C), axis=1)
        if outside.any():
            C[outside] = bounded_amounts(C[outside], self.pure_spectra, lower, upper)
        return self.like_y(np.array([0 * C, C]))

    def tables(self) -> dict[str, pd.DataFrame]:
        pure = long_table("variable", self.treated_variables, self.data, value=self.pure_spectra.T)
        return {**super().tables(), "pure_spectra": pure}


def fit_cls(
    X: DataLike,
    y: ArrayLike | None = None,
    *,
    nonnegative: bool = False,
    bounds: tuple[ArrayLike, ArrayLike] = (-np.inf, np.inf),
    preprocess: Preprocess = None,
) -> MixtureModel:
    r"""Classical least squares, from pure spectra or from mixtures of known composition.

    Beer's law makes spectra :math:`X = C K`, with amounts C and pure spectra K. Then

    .. math:: K = C^+ X, \qquad \hat c = x K^+, \qquad B = K^T (K K^T)^{-1}

    Nothing is centred. Every absorbing constituent must be among the pure spectra.

    Source: Haaland and Thomas (1988), Analytical Chemistry 60, 1193–1202.

    Args:
        X: Without y, the pure spectra at unit amount, (m, p). With y, mixtures, (n, p).
        y: The amounts in the mixtures, (n, m). A Dataset brings its own.
        nonnegative: Whether predicted amounts must be at least 0.
        bounds: The least and the greatest predicted amount, each a number or (m,).
        preprocess: Steps that keep Beer's law, such as ``savgol``.
    """
    data = as_dataset(X, y)
    if data.y is None:
        data = replace(data, y=np.eye(len(data.X)), responses=data.samples)
    for step in parse_steps(preprocess):
        if step.learns or not step.affine:
            raise InputError(f"After {step.name}, spectra are no longer sums of pure spectra.")
    training = prepare(data, None, preprocess, center=False)
    names = data.responses
    K = independent_inverse(training.Y.T, names, "The amounts").T @ training.X
    B = independent_inverse(K, names, "The pure spectra")
    limits = _check_bounds(bounds, nonnegative, len(names))
    return MixtureModel(
        method="CLS",
        path=np.array([0 * B, B]),
        pure_spectra=K,
        bounds=limits,
        options={"bounds": ", ".join(f"{low:g} to {high:g}" for low, high in limits.T)},
        count_label="model",
        **training.model_fields(),
    )


def bounded_amounts(C: Array, K: Array, lower: Array, upper: Array) -> Array:
    """The best amounts within the bounds, (k, m), given the best without them.

    With Kᵀ = QR, the misfit exceeds its minimum by ‖R (c − ĉ)‖², so each problem is only m × m.
    """
    from scipy.optimize import lsq_linear, nnls

    lengths = np.linalg.norm(K, axis=1)
    R = np.linalg.qr(K.T / lengths).R
    C, low, high = C * lengths, lower * lengths, upper * lengths
    # Targets of size 1 keep the solvers' absolute tolerances relative to the data.
    sizes = np.sum(np.abs(C) + np.abs(C.clip(low, high)), axis=1, keepdims=True)
    if np.isfinite(low).all() and np.isinf(high).all():
        best = low + sizes * [nnls(R, target)[0] for target in (C - low) @ R.T / sizes]
    else:
        problems = zip(C @ R.T / sizes, low / sizes, high / sizes, strict=True)
        best = sizes * [lsq_linear(R, target, ends, "bvls", 1e-14).x for target, *ends in problems]
    return np.clip(best / lengths, lower, upper)


def independent_inverse(K: Array, names: tuple[str, ...], subject: str) -> Array:
    """The pseudoinverse, (p, m), of the rows of K, or an error that names the dependent ones."""
    lengths = np.linalg.norm(K, axis=1)
    U, s, Vt = np.linalg.svd(K / np.where(lengths, lengths, 1)[:, None], full_matrices=False)
    kept = s > 16 * max(K.shape) * EPSILON * s[0]
    if kept.sum() < len(K):
        alone = np.sum(U[:, kept] ** 2, axis=1) > 1 - 1e-8
        culprits = listing(np.array(names)[~alone].tolist(), most=20)
        raise InputError(
            f"{subject} have rank {kept.sum()} for {len(K)} constituents, so these cannot be told "
            f"apart: {culprits}."
        )
    return Vt.T / s @ U.T / lengths


def _check_bounds(bounds: tuple[ArrayLike, ArrayLike], nonnegative: bool, m: int) -> Array:
    try:
        lower, upper = (np.broadcast_to(np.asarray(side, dtype=float), m) for side in bounds)
    except (TypeError, ValueError):
        raise InputError(f"bounds must be (lower, upper), each a number or {m} of them.") from None
    lower = np.maximum(lower, 0) if nonnegative else lower
    if not np.all(lower < upper):
        raise InputError("Each lower bound must be below its upper bound.")
    return np.array([lower, upper])
