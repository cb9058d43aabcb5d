"""Savitzky-Golay smoothing and derivatives."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial import legendre
from scipy.sparse import csr_array

from pyref.data.checks import check_count
from pyref.data.dataset import Array, Dataset
from pyref.data.matching import has_axis
from pyref.errors import InputError
from pyref.preprocessing.ranges import in_steps, positions_for, range_starts, usual_step
from pyref.preprocessing.steps import Step, learned


@dataclass(frozen=True, eq=False, repr=False)
class SavitzkyGolay(Step):
    """Fit a polynomial in a moving window, and keep its value or a derivative at the centre.

    The polynomials are fitted along the data's axis, which need not be even. No window spans a
    gap or a step back in it. A derivative runs from the first column to the last, and is per
    median step of the axis, divided by ``spacing``. The published filter takes every step as equal;
    for that, pass an array without an axis.

    Attributes:
        window: An odd number of variables.
        order: The polynomial's degree, below ``window``.
        derivative: 0 to smooth, or the derivative's order, at most ``order``.
        spacing: The length of that step, such as 2 for a derivative per nm of spectra taken
            every 2 nm. It is negative for an axis that falls.
        starts: The first column of each unbroken range, from 0.
        positions: The axis, in steps. Empty if it is even.
    """

    window: int = 11
    order: int = 2
    derivative: int = 0
    spacing: float = 1.0
    starts: Array = learned(0)
    positions: Array = learned()

    name = "savgol"
    affine = True

    def __post_init__(self) -> None:
        check_count(self.derivative, "savgol's derivative", 0)
        check_count(self.order, "savgol's order", self.derivative)
        check_count(self.window, "savgol's window", max(3, self.order + 1))
        if self.window % 2 == 0:
            raise InputError(f"savgol's window must be odd; got {self.window}.")
        if not 0 < abs(self.spacing) < np.inf:
            raise InputError(f"savgol's spacing must be a non-zero number; got {self.spacing}.")

    def along(self, axis: Array) -> Self:
        return replace(self, starts=range_starts(axis), positions=in_steps(axis))

    def apply(self, X: Array) -> Array:
        return X @ _filter_matrix(self, X.shape[1]).T

    def pull_back(self, b: Array) -> Array:
        return (_filter_matrix(self, len(b)).T @ b.reshape(len(b), -1)).reshape(b.shape)

    def remark(self, data: Dataset) -> str:
        if not self.derivative:
            return ""
        step, label = 1.0, "column number"
        if has_axis(data):
            step, label = usual_step(np.asarray(data.axis)), data.axis_label
        unit = step / self.spacing
        direction = "rising" if unit > 0 else "falling"
        return f"The derivative is per step of {abs(unit):.4g} in {label}, {direction}."


def savgol_weights(x: Array, window: int, order: int, derivative: int) -> tuple[Array, np.ndarray]:
    r"""For variables at positions x, (p,): each one's weights, (p, window), and where they start.

    1. Give each variable the window that is centred on it. Near an end, that is the end window.
    2. Put the polynomials' values in that window in the columns of V. The least-squares
       polynomial of the window's measurements y has the coefficients :math:`V^+ y`.
    3. With the polynomials' derivatives at the variable in d, its filtered value is
       :math:`d^\top V^+ y`. So its weights are :math:`d^\top V^+`.

    Source: Savitzky and Golay (1964), Analytical Chemistry 36, 1627–1639.
    """
    first = np.clip(np.arange(len(x)) - window // 2, 0, len(x) - window)  # 1
    windows = sliding_window_view(x, window)
    centre, half = (windows[:, -1] + windows[:, 0]) / 2, (windows[:, -1] - windows[:, 0]) / 2
    half = np.where(half, half, 1)

    # 2. Legendre polynomials on −1 to 1 keep V well conditioned. Even windows all share one V.
    even = np.ptp(np.diff(x)) <= 1e-9 * abs(x[1] - x[0])
    distinct = slice(1 if even else None)
    V = legendre.legvander(
        (windows[distinct] - centre[distinct, None]) / half[distinct, None], order
    )
    s = np.linalg.svdvals(V)
    if np.any(s[:, -1] < 1e-6 * s[:, 0]):
        raise InputError(f"savgol's order of {order} is too high to fit accurately on this axis.")
    inverse = np.linalg.pinv(V)

    derivatives = legendre.legder(np.eye(order + 1), derivative)  # 3
    d = legendre.legval((x - centre[first]) / half[first], derivatives) / half[first] ** derivative
    return np.einsum("aj,jaw->jw", d, inverse if even else inverse[first]), first


@lru_cache(maxsize=8)
def _filter_matrix(step: SavitzkyGolay, p: int) -> csr_array:
    """The banded (p, p) matrix whose row j holds the weights of variable j."""
    x, rows, columns = step.spacing * positions_for(step.positions, p, step.name), [], []
    for start, stop in pairwise([*map(int, step.starts), p]):
        if stop - start < step.window:
            gap = f" from column {start + 1}, which a gap or a step back in the axis sets apart"
            raise InputError(
                f"savgol's window of {step.window} is wider than the {stop - start} "
                f"variables{gap if len(step.starts) > 1 else ''}."
            )
        weights, first = savgol_weights(x[start:stop], step.window, step.order, step.derivative)
        rows.append(weights)
        columns.append(start + first[:, None] + np.arange(step.window))
    row_starts = step.window * np.arange(p + 1)
    return csr_array((np.vstack(rows).ravel(), np.vstack(columns).ravel(), row_starts), (p, p))
