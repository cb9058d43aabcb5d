"""What every calibration does first: check, preprocess and centre."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyref.data.checks import EPSILON, DataLike, as_dataset, as_numbers, check_count
from pyref.data.dataset import Array, Dataset
from pyref.decomposition.axes import rounding_floor
from pyref.errors import InputError
from pyref.preprocessing.pipeline import (
    Preprocess,
    carried_rounding,
    fit_steps,
    naming_samples,
    parse_steps,
)
from pyref.preprocessing.steps import Step, centre

WIDEST_RANGE = 1e50  # PLS forms fourth powers, which must stay within floating point.


class TooManyComponentsError(InputError):
    """The data hold fewer components than were asked for."""

    def __init__(self, asked: int, usable: int, subject: str = "X") -> None:
        super().__init__(asked, usable, subject)
        self.asked, self.usable, self.subject = asked, usable, subject

    def __str__(self) -> str:
        return (
            f"{self.subject} has rank {self.usable} after preprocessing and centring, so at most "
            f"{self.usable} components can be used; {self.asked} were asked for."
        )


@dataclass(frozen=True, eq=False)
class Training:
    """A calibration set that is ready to fit.

    Attributes:
        data: What the user gave, with its labels.
        steps: The fitted preprocessing.
        X: The preprocessed measurements less ``x_mean``, (n, p).
        Y: The responses less ``y_mean``, (n, m).
    """

    data: Dataset
    steps: tuple[Step, ...]
    X: Array
    Y: Array
    x_mean: Array
    y_mean: Array

    def model_fields(self) -> dict[str, Any]:
        """The fields of a :class:`~pyref.calibration.model.Model`, but for its name."""
        shared = {name: getattr(self, name) for name in ("data", "steps", "x_mean", "y_mean")}
        return {**shared, "treated": self.X}

    @cached_property
    def x_norm(self) -> float:
        """The Frobenius norm of the centred X."""
        return float(np.linalg.norm(self.X))

    @cached_property
    def _carried(self) -> Array:
        return carried_rounding(self.steps, self.data.X)

    @property
    def removed_lengths(self) -> Array:
        """What preprocessing and centring took from each column, whose rounding stays, (p,)."""
        return np.sqrt(len(self.X) * self.x_mean**2 + self._carried / (8 * EPSILON) ** 2)

    @cached_property
    def noise(self) -> float:
        """The size below which a direction of X is only rounding error."""
        return float(np.sqrt(rounding_floor(self.X, self.x_mean) + self._carried.sum()))

    def svd(self) -> tuple[Array, Array, Array]:
        """U, s and V of X = U S Vᵀ, without the directions that are only rounding."""
        U, s, Vt = np.linalg.svd(self.X, full_matrices=False)
        rank = int(np.sum(s > self.noise))
        return U[:, :rank], s[:rank], Vt[:rank].T

    def check_components(self, n_components: object) -> int:
        """A count that the shape of X allows."""
        count = check_count(n_components, "n_components")
        if count > min(self.X.shape[0] - 1, self.X.shape[1]):
            self.require_rank(count)
        return count

    def require_rank(self, count: int, singular_values: Array | None = None) -> int:
        """The number of X's directions above its rounding errors, which must reach ``count``."""
        s = np.linalg.svdvals(self.X) if singular_values is None else singular_values
        rank = int(np.sum(s > self.noise))
        if count > rank:
            raise TooManyComponentsError(count, rank)
        return rank


def prepare(
    X: DataLike, y: ArrayLike | None, preprocess: Preprocess, *, center: bool = True
) -> Training:
    """Check X, (n, p), and y, fit the preprocessing to X, and centre both."""
    data = as_calibration_data(X, y)
    with naming_samples(data.samples):
        steps, treated = fit_steps(parse_steps(preprocess, data), data.X)
    Y = response_matrix(data)
    if not center:
        for values in (treated, Y):
            _check_range(np.abs(values).max())
        origins = np.zeros(treated.shape[1]), np.zeros(Y.shape[1])
        return Training(data, steps, treated.copy(), Y, *origins)
    if len(Y) < 2:
        raise InputError("A calibration needs at least 2 samples; got 1.")
    (treated, x_mean), (Y, y_mean) = centred(treated), centred(Y)
    return Training(data, steps, treated, Y, x_mean, y_mean)


def as_calibration_data(X: DataLike, y: ArrayLike | None, *, multiway: bool = False) -> Dataset:
    """X and y as a checked Dataset that has a response."""
    if y is not None and np.isscalar(y):
        raise InputError(
            f"y must have one value per sample; got {y!r}. With a Dataset's own y, "
            "give the count by name, as in n_components=5."
        )
    data = as_dataset(X, y, multiway=multiway)
    if data.y is None:
        beside = f" Beside X there are: {', '.join(data.annotations)}." if data.annotations else ""
        raise InputError(
            f"A calibration needs a response. Give y, or name its column with --y.{beside}"
        )
    if y is None:
        as_numbers(data.y, "y", data.samples, data.responses)
    if data.y.ndim > 2:
        raise InputError(f"y must be a vector or a matrix; got shape {data.y.shape}.")
    # A model works out its errors when asked, by when the caller may have changed the array.
    return replace(data, y=data.y.copy())


def response_matrix(data: Dataset) -> Array:
    """The responses as columns, (n, m)."""
    return np.asarray(data.y, dtype=float).reshape(len(data.X), len(data.responses))


def require_one_response(data: Dataset, method: str) -> Array:
    """The data's only response, (n,)."""
    if len(data.responses) != 1:
        raise InputError(
            f"{method} takes one response; got {len(data.responses)} "
            f"({', '.join(data.responses)}). Pass one of them as y."
        )
    return np.asarray(data.y, dtype=float).ravel()


def centred(X: Array) -> tuple[Array, Array]:
    """X less its column means, and the means, if its size allows a calibration's products."""
    deviations, means = centre(X)
    _check_range(deviations.max())
    return deviations, means


def _check_range(size: float) -> None:
    if size > WIDEST_RANGE or 0 < size < 1 / WIDEST_RANGE:
        raise InputError(f"Values that vary by {size:.0e} cannot be multiplied out. Change units.")
