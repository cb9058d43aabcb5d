"""PLS1 regression vectors to as many as 1,000 digits, against which to judge the others."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from mpmath import MPContext
from numpy.typing import ArrayLike

from pyref.calibration.linear import count_within
from pyref.calibration.pls.bidiag2 import bidiag2
from pyref.calibration.pls.common import norm, unit
from pyref.calibration.pls.exact import ExactMatrix, Numbers
from pyref.calibration.training import as_calibration_data, require_one_response
from pyref.data.checks import DataLike, check_count
from pyref.data.dataset import Array, Dataset
from pyref.errors import InputError
from pyref.parallel import track
from pyref.result import Result

MAX_DIGITS = 1000
MAX_WORK = 200_000_000  # samples × variables × components
MAX_ATTEMPTS = 5


@dataclass(frozen=True, eq=False, repr=False)
class Referee(Result):
    """Regression vectors that two algorithms agree on.

    Attributes:
        data: X and y, taken as the exact values of their floats.
        precise_coefficients: mpmath numbers, (A + 1, p). Row a is for a components.
        precise_intercepts: mpmath numbers, (A + 1,).
        scores: The orthonormal scores, rounded to floats, (n, A). Zero once y is fitted.
        digits: The digits asked for.
        agreed_digits: The digits to which the two algorithms agree, at their worst count.
    """

    data: Dataset
    precise_coefficients: Numbers
    precise_intercepts: Numbers
    scores: Array
    digits: int
    agreed_digits: int

    view = "referee"

    def coefficients(self, n_components: int | None = None) -> Array:
        """The regression vector rounded to floats, (p,)."""
        return self.precise_coefficients[self._row(n_components)].astype(float)

    def intercept(self, n_components: int | None = None) -> float:
        """The intercept rounded to a float."""
        return float(self.precise_intercepts[self._row(n_components)])

    def error(self, b: ArrayLike, n_components: int | None = None) -> float:
        """The distance of b from the true regression vector, relative to its length."""
        true = self.precise_coefficients[self._row(n_components)]
        return float(norm(true - np.ravel(b)) / (norm(true) or 1))

    def _row(self, n_components: int | None) -> int:
        return count_within(n_components, self.scores.shape[1])

    def summary(self) -> str:
        return (
            f"PLS1 to {self.digits} digits, for up to {self.scores.shape[1]} components\n"
            f"Bidiag2 and conjugate gradients agree to {self.agreed_digits} digits."
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        rows = [
            (variable, a, value.context.nstr(value, self.digits))
            for a, b in enumerate(self.precise_coefficients[1:], start=1)
            for variable, value in zip(self.data.variables, b, strict=True)
        ]
        return {"coefficients": pd.DataFrame(rows, columns=["variable", "components", "digits"])}

    def settings(self) -> dict[str, Any]:
        return {"digits": self.digits}


def precise_pls(
    X: DataLike, y: ArrayLike | None = None, n_components: int = 10, *, digits: int = 50
) -> Referee:
    """PLS1 in high precision.

    X and y are centred exactly. Bidiag2, by the same code that runs on floats, and conjugate
    gradients then run on mpmath's numbers, with spare digits. The spare digits double until the
    two agree to ``digits`` at every component count. They round differently, so agreement shows
    that both have converged.

    Args:
        X: Measurements, (n, p).
        y: One response, (n,).
        n_components: The largest count wanted.
        digits: Correct decimal digits, at most 1,000, relative to each vector's length.
    """
    data = as_calibration_data(X, y)
    count, digits = check_count(n_components, "n_components"), check_count(digits, "digits")
    y = require_one_response(data, "The referee")
    _check_size(data, count, digits)
    for attempt in range(MAX_ATTEMPTS):
        referee = _compare_algorithms(data, y, count, digits, (40 + 4 * count) * 2**attempt)
        if referee.agreed_digits >= digits:
            return referee
    raise InputError(
        f"The referee's two algorithms agree to only {referee.agreed_digits} digits. "
        "Ask for fewer components."
    )


def conjugate_gradients(X: Any, y: Numbers, negligible: Any) -> Iterator[tuple[Numbers, Numbers]]:
    r"""Yield each PLS1 vector, (p,), and its unit score, (n,), until least squares is reached.

    They are the steps of conjugate gradients on :math:`X^T X b = X^T y`. With the residual f,

    .. math::
        s = X^T f, \quad d \leftarrow s + \frac{s^T s}{s_\text{old}^T s_\text{old}}\, d, \quad
        t = X d, \quad \alpha = \frac{s^T s}{t^T t}, \quad
        b \leftarrow b + \alpha d, \quad f \leftarrow f - \alpha t

    Source: Hestenes and Stiefel (1952), Journal of Research of the National Bureau of Standards
    49, 409–436.
    """
    s = d = X.T @ y
    b, f, ss = s * 0, y, s @ s
    while ss > negligible**2:
        t = X @ d
        alpha = ss / (t @ t)
        b, f = b + d * alpha, f - t * alpha
        yield b, unit(t)
        s, ss_old = X.T @ f, ss
        ss = s @ s
        d = s + d * (ss / ss_old)


def _compare_algorithms(data: Dataset, y: Array, count: int, digits: int, spare: int) -> Referee:
    mp = MPContext()
    mp.dps = digits + spare
    X: Any = ExactMatrix.centred(data.X, mp)
    Y = ExactMatrix.centred(y[:, None], mp).numbers()
    size = mp.sqrt((X.integers**2).sum()) / X.denominator * norm(Y[:, 0])
    negligible = size * mp.mpf(10) ** -(digits + spare // 2)

    B = np.full((count + 1, X.shape[1]), mp.zero)
    T, gap = np.zeros((len(Y), count)), mp.eps
    answers = islice(conjugate_gradients(X, Y[:, 0], negligible), count)
    pairs = enumerate(zip(answers, bidiag2(X, Y, False), strict=False), start=1)
    for a, ((b, t), other) in track(pairs, count, "Referee"):
        B[a:], T[:, a - 1] = b, t
        gap = max(gap, norm(other.coefficients[:, 0] - b) / norm(b))

    x_mean = np.array([mp.fsum(column) / len(Y) for column in data.X.T.tolist()])
    y_mean = mp.fsum(y.tolist()) / len(Y)
    return Referee(data, B, -(B @ x_mean) + y_mean, T, digits, int(-mp.log10(gap)))


def _check_size(data: Dataset, count: int, digits: int) -> None:
    n, p = data.X.shape
    if digits > MAX_DIGITS:
        raise InputError(f"digits can be at most {MAX_DIGITS}; got {digits}.")
    if count > min(n - 1, p):
        raise InputError(f"{n} × {p} data support at most {min(n - 1, p)} components; got {count}.")
    if n * p * count > MAX_WORK:
        raise InputError(
            f"The referee takes samples × variables × components up to {MAX_WORK:,}; "
            f"got {n * p * count:,}. Use a part of the data."
        )
