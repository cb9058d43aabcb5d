"""Principal component analysis."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyref.data.checks import DataLike, check_count, check_level
from pyref.data.dataset import Array, Dataset
from pyref.data.scales import units_note
from pyref.data.units import find_units, with_groups
from pyref.decomposition import distances
from pyref.decomposition.axes import leading_axes, positive_signs, rounding_floor
from pyref.decomposition.distances import OUTLIER_LEVEL, Distances, Projection, Subspace
from pyref.decomposition.robust import outlier_map
from pyref.errors import InputError, listing
from pyref.preprocessing.pipeline import Pipeline, Preprocess, describe_steps, fit_preprocessing
from pyref.preprocessing.steps import centre
from pyref.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class PCA(Result):
    """A fitted PCA model.

    Attributes:
        scores: T, (n, k).
        loadings: P, with orthonormal columns, (p, k).
        eigenvalues: The variance of each score, with divisor n − 1, (k,).
        explained: Each component's share of the total variance, from 0 to 1, (k,).
        mean: The mean of the preprocessed data, (p,).
        centred: The preprocessed data less that mean, (n, p).
        floor: The sum of squares below which a component or a residual is rounding error.
        preprocessing: The fitted steps.
        data: The data. A loaded model has their labels but no samples, and so no scores.
        saved_subspace: In a loaded model, its ``subspace``.
        saved_eigenvalues: In a loaded model, its ``all_eigenvalues``.
    """

    scores: Array
    loadings: Array
    eigenvalues: Array
    explained: Array
    mean: Array
    centred: Array
    floor: float
    preprocessing: Pipeline
    data: Dataset
    saved_subspace: Subspace | None = None
    saved_eigenvalues: Array | None = None

    view = "pca"

    @property
    def n_components(self) -> int:
        return len(self.eigenvalues)

    @property
    def residuals(self) -> Array:
        """E, (n, p)."""
        return self.centred - self.scores @ self.loadings.T

    @property
    def t2(self) -> Array:
        """Hotelling's T² of each sample, (n,)."""
        return self.subspace.t2

    @property
    def q(self) -> Array:
        """The sum of each sample's squared residuals, (n,)."""
        return self.subspace.q

    @cached_property
    def all_eigenvalues(self) -> Array:
        """Every eigenvalue that is more than rounding error, as many as the rank."""
        if self.saved_eigenvalues is not None:
            return self.saved_eigenvalues
        n, p = self.centred.shape
        tall = self.centred if n > p else self.centred.T  # which is the faster way round
        squares = np.linalg.svdvals(tall) ** 2
        return squares[squares > self.floor] / (n - 1)

    @cached_property
    def subspace(self) -> Subspace:
        """What new samples are judged against."""
        if self.saved_subspace is not None:
            return self.saved_subspace
        T, P = self.scores, self.loadings
        q = distances.squared_residuals(self.centred, T, P, self.floor)
        return Subspace.of(self.mean, P, P, T, q, find_units(self.data, fewest=1).count, self.floor)

    def project(self, X: DataLike) -> Projection:
        """Preprocess and centre new samples, (m, p), as the model's were, and project them."""
        return self.subspace.project(self.preprocessing.apply(X))

    def t2_limit(self, level: float = 0.95, *, new_samples: bool = False) -> float:
        """The T² that this share of the model's own samples, or of new ones, should stay below."""
        return distances.t2_limit(len(self.t2), self.n_components, check_level(level), new_samples)

    def q_limit(self, level: float = 0.95, *, new_samples: bool = False) -> float:
        """The Q that this share of the model's own samples, or of new ones, should stay below."""
        if new_samples:
            return self.subspace.limits(check_level(level))[1]
        return distances.q_limit(self.all_eigenvalues[self.n_components :], check_level(level))

    def outliers(self, level: float = OUTLIER_LEVEL, *, cutoffs: str = "empirical") -> Distances:
        """The T² and Q of the model's own samples in a robust PCA, where outliers cannot hide.

        Args:
            level: The share of ordinary samples that should stay below each limit.
            cutoffs: ``empirical``, which is ours, or ``normal``, as in R's rrcov.
        """
        if not len(self.centred):
            raise InputError("A saved model does not keep its samples.")
        if (level, cutoffs) == (OUTLIER_LEVEL, "empirical"):
            return self._usual_outliers
        return outlier_map(self.centred, self.n_components, level, cutoffs, self.floor)

    @cached_property
    def _usual_outliers(self) -> Distances:
        """Kept, since the summary, the tables and each score plot all ask for them."""
        return outlier_map(self.centred, self.n_components, OUTLIER_LEVEL, "empirical", self.floor)

    @property
    def unusual(self) -> np.ndarray:
        """Which of the model's own samples pass a 99% limit of ``outliers``, (n,)."""
        return self.outliers().unusual

    def summary(self) -> str:
        n, (p, k) = len(self.t2), self.loadings.shape
        lines = [f"PCA of {self.data.name or 'the data'}: {n} samples × {p} variables, k = {k}"]
        for a, (value, share) in enumerate(zip(self.eigenvalues, self.explained, strict=True), 1):
            lines.append(f"PC{a}: eigenvalue {value:.5g}, {share:.2%} of the variance")
        if len(self.centred) and self.unusual.any():
            lines.append(f"Unusual: {name_some(self.data, self.unusual)}")
        return "\n".join([*lines, *units_note(self.centred, self.preprocessing.treated)])

    def tables(self) -> dict[str, pd.DataFrame]:
        variables, samples = self.preprocessing.treated.variables, self.data.samples
        components = np.arange(1, self.n_components + 1)
        tables = {
            "loadings": component_table("variable", variables, estimate=self.loadings),
            "scores": component_table("sample", samples, estimate=self.scores),
            "eigenvalues": pd.DataFrame(
                {"component": components, "estimate": self.eigenvalues, "explained": self.explained}
            ),
        }
        if samples:
            own = {"sample": samples, "t2": self.t2, "q": self.q, "unusual": self.unusual}
            tables["distances"] = pd.DataFrame(own)
        return tables

    def settings(self) -> dict[str, Any]:
        steps = describe_steps(self.preprocessing.steps)
        return {"components": self.n_components, "preprocess": steps}


def fit_pca(
    X: DataLike,
    n_components: int,
    *,
    preprocess: Preprocess = None,
    groups: ArrayLike | str | None = None,
) -> PCA:
    r"""Find the directions in which the samples vary most.

    1. Preprocess X and subtract its column means. Call the result A, (n, p).
    2. Take the first k terms of the singular value decomposition :math:`A = U S V^\top`.
       U, (n, k), and V, (p, k), have orthonormal columns, and S is diagonal.
    3. A column of V is as good as its negative, so make its largest element positive.
    4. The loadings are P = V and the scores are T = U S, so that :math:`A = T P^\top + E`.
       The variance of score a is the eigenvalue :math:`\lambda_a = s_a^2 / (n - 1)`.

    Source: Wold, Esbensen and Geladi (1987), Chemometrics and Intelligent Laboratory Systems 2,
    37–52.

    Args:
        X: Samples in rows, (n, p).
        n_components: k, at most the rank of the centred data.
        preprocess: Steps such as ``["msc"]``; see :func:`~pyref.fit_preprocessing`.
        groups: Each row's sample. It bears only on the limits for new samples.
    """
    k = check_count(n_components, "n_components")

    # 1. Preprocess and centre.
    preprocessing = fit_preprocessing(X, preprocess)
    A, mean = centre(preprocessing.treated.X)
    n, p = A.shape
    floor = rounding_floor(A, mean, preprocessing)  # a smaller s² is only rounding error

    # 2. A = U S Vᵀ. leading_axes gives the first s² and V of np.linalg.svd(A), and skips the rest.
    s_squared, V = leading_axes(A, min(k, n, p))
    _check_rank(k, int(np.sum(s_squared > floor)), A.shape)

    # 3. Fix the signs. A constant variable loads exactly 0.
    V = V * positive_signs(V) * np.any(A, axis=0, keepdims=True).T

    # 4. Since VᵀV = I, the scores U S are A V.
    return PCA(
        scores=A @ V,
        loadings=V,
        eigenvalues=s_squared / (n - 1),
        explained=s_squared / np.vdot(A, A),
        mean=mean,
        centred=A,
        floor=floor,
        preprocessing=preprocessing,
        data=with_groups(preprocessing.data, groups),
    )


def name_some(data: Dataset, marked: np.ndarray) -> str:
    """The names of the marked samples, cut short if there are many."""
    names = np.array(data.samples)[marked].tolist()
    if len(set(data.samples)) < len(data.samples):
        rows = np.flatnonzero(marked) + 1
        names = [f"{name} (row {row})" for name, row in zip(names, rows, strict=True)]
    # With no noun, the name 15 would read as a count.
    return f"{'sample' if len(names) == 1 else 'samples'} {listing(names)}"


def component_table(label: str, names: Sequence[str], **columns: Array) -> pd.DataFrame:
    """(rows, k) arrays as one long table, component after component."""
    k = next(iter(columns.values())).shape[1]
    keys = {label: list(names) * k, "component": np.repeat(np.arange(1, k + 1), len(names))}
    return pd.DataFrame({**keys, **{name: values.T.ravel() for name, values in columns.items()}})


def _check_rank(k: int, rank: int, shape: tuple[int, ...]) -> None:
    if k > rank:
        raise InputError(
            f"{k} component{'s were' if k > 1 else ' was'} asked for, but the centred data "
            f"({shape[0]} samples × {shape[1]} variables) have rank {rank}. "
            + (f"Use at most {rank}." if rank else "The samples do not differ.")
        )
