"""Linear models that go through scores, PLS and PCR, and their diagnostics."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyref.calibration.linear import LinearModel
from pyref.calibration.training import Training
from pyref.data.checks import EPSILON, DataLike, check_level
from pyref.data.dataset import Array
from pyref.decomposition.distances import OUTLIER_LEVEL, Projection, Subspace, squared_residuals


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LatentModel(LinearModel):
    r"""A linear model of the form :math:`X = T P^T + E`, :math:`Y = T Q^T + F`.

    X is preprocessed and centred. Whatever the algorithm, the matrices follow NIPALS' convention:
    the weights have length 1 and the scores carry the size. PLS components that come after
    least squares is reached are zero.

    Attributes:
        weights: W, orthonormal, (p, A).
        rotations: R, with :math:`T = X R`, (p, A).
        loadings: P, (p, A).
        y_loadings: Q, (m, A).
        scores: T, with orthogonal columns, (n, A).
        explained_x: The share of X's sum of squares that each component takes, (A,).
        explained_y: The same for Y, (A,).
        saved_q: In a loaded model, which has no samples, their Q for each count, (A + 1, n).
    """

    weights: Array
    rotations: Array
    loadings: Array
    y_loadings: Array
    scores: Array
    explained_x: Array
    explained_y: Array
    saved_q: Array | None = None

    def transform(self, X: DataLike | None = None, n_components: int | None = None) -> Array:
        """The scores of new samples, or of the calibration set, (k, a)."""
        a = self.check_count(n_components)
        return self.scores[:, :a] if X is None else self.treat(X) @ self.rotations[:, :a]

    def subspace_of(self, n_components: int | None = None) -> Subspace:
        """The plane of the first components, with the calibration set's distances."""
        a = self.check_count(n_components)
        R, P, T = self.rotations[:, :a], self.loadings[:, :a], self.scores[:, :a]
        # A model that spans X leaves only rounding, which must not mark anyone as an outlier.
        floor = EPSILON * float(np.mean(T**2, axis=0) @ np.sum(P**2, axis=0))
        saved = self.saved_q
        q = squared_residuals(self.treated, T, P, floor) if saved is None else saved[a]
        return Subspace.of(np.zeros(len(P)), R, P, T, q, self.n_samples, floor)

    @cached_property
    def subspace(self) -> Subspace:
        """What new samples are judged against: the plane of all the model's components."""
        return self.subspace_of()

    @property
    def t2(self) -> Array:
        r"""Hotelling's :math:`T^2 = \sum_a t_a^2 / s_a^2` of each calibration sample, (n,)."""
        return self.subspace.t2

    @property
    def q(self) -> Array:
        r""":math:`Q = \|x - P t\|^2` of each calibration sample, (n,)."""
        return self.subspace.q

    def project(self, X: DataLike | None = None, n_components: int | None = None) -> Projection:
        """The ``scores``, ``t2`` and ``q`` of new samples, or of the calibration set."""
        subspace = self.subspace_of(n_components)
        if X is None:
            return Projection(self.transform(None, n_components), subspace.t2, subspace.q)
        return subspace.project(self.treat(X))

    def leverage(self, X: DataLike | None = None, n_components: int | None = None) -> Array:
        r"""The leverage :math:`h = 1/n + t^T (T^T T)^{-1} t`, (k,)."""
        n = len(self.scores)
        return 1 / n + self.project(X, n_components).t2 / (n - 1)

    def limits(
        self, n_components: int | None = None, level: float = OUTLIER_LEVEL
    ) -> tuple[float, float]:
        """The T² and the Q that a new sample like the others passes with chance 1 − level."""
        return self.subspace_of(n_components).limits(check_level(level))

    def vip(self, n_components: int | None = None) -> Array:
        r"""Variable importance in projection, (p,). Its mean square is 1.

        .. math:: \mathrm{VIP}_j^2 = p \sum_a w_{ja}^2 \mathit{SSY}_a \big/ \sum_a \mathit{SSY}_a
        """
        a = self.check_count(n_components)
        shares = self.explained_y[:a] / (self.explained_y[:a].sum() or 1)
        return np.sqrt(len(self.weights) * self.weights[:, :a] ** 2 @ shares)

    def tables(self) -> dict[str, pd.DataFrame]:
        numbers = range(1, self.n_components + 1)
        shares = {"explained_x": self.explained_x, "explained_y": self.explained_y}
        tables = {**super().tables(), "components": pd.DataFrame({"component": numbers, **shares})}
        if len(self.data.X):
            distances = {"leverage": self.leverage(), "t2": self.t2, "q": self.q}
            scores = {f"score_{a}": t for a, t in zip(numbers, self.scores.T, strict=True)}
            tables["scores"] = pd.DataFrame({"sample": self.data.samples, **distances, **scores})
        return tables


def latent_fields(training: Training, W: Array, R: Array, T: Array) -> dict[str, Any]:
    """The fields of a model with these weights, rotations and scores."""
    tt = np.vecdot(T.T, T.T)
    P, Q = loadings_on(T, training.X), loadings_on(T, training.Y)
    matrices = {"weights": W, "rotations": R, "loadings": P, "y_loadings": Q, "scores": T}
    return {
        **training.model_fields(),
        **matrices,
        "explained_x": tt * np.sum(P**2, axis=0) / training.x_norm**2,
        "explained_y": tt * np.sum(Q**2, axis=0) / (np.sum(training.Y**2) or 1),
    }


def loadings_on(T: Array, Z: Array) -> Array:
    """The regression of Z, (n, k), on orthogonal scores, (n, A), as (k, A)."""
    # Least squares, not Zᵀ t / tᵀt: a trace of a large score would swamp a small one's loading.
    products = T.T @ T
    lengths = np.sqrt(products.diagonal())
    unused = lengths == 0
    lengths[unused] = 1
    cosines = products / np.outer(lengths, lengths) + np.diag(unused)
    return np.linalg.solve(cosines, T.T @ Z / lengths[:, None]).T / lengths
