"""The facts about numbers from which a file's layout is decided. They hold in any language.

An axis is ordered, and often out of scale with what lies beside it. Spectra are smooth along it.
A counter counts. A summary row is a function of other rows. A statistic of gaps or of a constant
is NaN, which fails every comparison.
"""

from math import isclose
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyref.data.dataset import Array

FEW, ENOUGH, MANY, LONG = 5, 10, 30, 100  # values: from a pattern that is a hint to a sure one
SMOOTH = 1  # the roughness that lies midway between a spectrum's and that of random order
_MOST_SUMMARY_ROWS, _MOST_SUMMED = 10, 5000
_DIGITS_BEYOND_CHANCE = 4


def some(lines: Any, most: int = 20) -> Any:
    """A few of these rows, spread over all."""
    return lines[:: 1 + len(lines) // most]


def is_ordered(values: Array, least: int = 2) -> bool:
    """Whether there are enough values, and they rise or fall throughout."""
    later, earlier = values[1:], values[:-1]
    return len(values) >= least and bool((later > earlier).all() or (later < earlier).all())


def is_axis(values: Array, least: int = FEW) -> bool:
    """Ordered in like steps, unlike sorted measurements. A long one may overlap, or be rounded."""
    if len(values) < max(least, 3):
        return False
    steps = np.diff(values) * np.sign(values[-1] - values[0])
    alike = abs(np.diff(steps)) <= np.maximum(steps[1:], steps[:-1]) / 2
    goes_one_way = np.mean(steps > 0) > 0.95 and steps.sum() > 0.75 * abs(steps).sum()
    is_rounded = len(values) >= LONG and is_even(some(values, most=50))
    return is_rounded or bool(goes_one_way and alike.mean() > 0.75)


def is_even(axis: Array, within: float = 1.1) -> bool:
    """Whether nearly all steps go one way, and are equal within that factor."""
    steps = np.diff(axis) * np.sign(axis[-1] - axis[0]) if len(axis) > 2 else [0]
    return bool(0 < np.quantile(steps, 0.9) < within * np.quantile(steps, 0.1))


def is_sweep(values: Array) -> bool:
    """Even steps up and down again, as the potential of a cyclic voltammogram takes."""
    is_slow = len(values) >= LONG and roughness(values[None]) < 0.1
    return is_slow and is_even(np.cumsum(abs(np.diff(values))), within=1.5)


def starts_at_origin(axis: Array) -> bool:
    """As 0, 1, 2 and 5, 10, 15 do: times, doses and numberings, but no wavelengths."""
    return len(axis) > 1 and axis[1] > axis[0] and (axis[0] == 0 or isclose(axis[1], 2 * axis[0]))


def repeats_an_axis(values: Array) -> bool:
    """As in 900, 902, ..., 900, 902, ... or 900, 900, ..., 902, 902, ... Doses may do that too."""
    values = values[np.isfinite(values)]
    if len(values) < 2 * ENOUGH:
        return False
    again, other = int(np.argmax(values[1:] == values[0])) + 1, int(np.argmax(values != values[0]))
    axis = values[::other] if other > 1 else values[:again]
    grid = axis.repeat(other) if other > 1 else np.tile(axis, 2)
    is_long = len(axis) >= (MANY if starts_at_origin(axis) else ENOUGH)
    return is_long and np.array_equal(values[: len(grid)], grid) and is_axis(axis)


def is_out_of_scale(values: Array, others: Array) -> bool:
    """Ten times larger or smaller than nearly all of the others."""
    small, large = np.nanquantile(abs(others), [0.05, 0.95]) if others.size else (0, 0)
    size = np.nanmedian(abs(values))
    return bool(size > 10 * large > 0 or 0 < size < small / 10)


def roughness(lines: Array) -> float:
    """Von Neumann's ratio along the rows, mean((x[i+1] − x[i])²) / var(x), for a typical row.

    It is about 2 for values in random order, and far below 1 for a spectrum. It is NaN if the
    rows are too short to tell.
    """
    if lines.shape[1] < ENOUGH or not len(lines):
        return np.nan
    lines = some(lines)
    return float(np.nanmedian(np.nanmean(np.diff(lines) ** 2, axis=1) / np.nanvar(lines, axis=1)))


def count_cut_off(X: Array) -> int:
    """How many of the first ten columns a jump sets apart from the spectra after them."""
    if (margin := min(10, X.shape[1] // 4)) < 2:
        return 0
    jumps = np.median(abs(np.diff(np.nan_to_num(X, posinf=0, neginf=0))), axis=0)
    is_far = is_out_of_scale(X[:, 0], X[:, margin : 2 * margin])
    allowed = 3 * jumps[margin : 2 * margin] if is_far else 10 * jumps[margin:-margin]
    return int(np.flatnonzero(jumps[:margin] > allowed.max()).max(initial=-1)) + 1


def share_a_scale(lines: Array) -> bool:
    """Whether the rows could be in one unit. A blank or two may lie among them."""
    sizes = np.sort(np.nanmax(abs(some(lines)), axis=1))
    return bool(sizes[-1 - len(sizes) // 4] < 20 * sizes[len(sizes) // 4])


def share_a_shape(lines: Array) -> bool:
    """Whether the rows rise and fall together, as the spectra of like samples do."""
    correlations = pd.DataFrame(some(lines).T).corr().to_numpy()
    return share_a_scale(lines) and bool(np.nanmedian(correlations) > 0.9)


def are_spectra(lines: Array) -> bool:
    """With no axis to go by: very smooth but not sorted, and long or of one shape."""
    length = lines.shape[1]
    most = 0.2 if length >= MANY and share_a_shape(lines) else 0.1 if length >= LONG else 0
    return roughness(lines) < most and abs(np.diff(lines[0])).sum() > 1.001 * np.ptp(lines[0])


def rows_are_variables(X: Array) -> bool:
    """Whether the rows differ in size, by a factor of 3, and more than the columns do."""
    logs = np.log10(np.where(X != 0, abs(X), np.nan))
    rows, columns = (np.ptp(np.nanquantile(np.nanmedian(logs, k), [0.25, 0.75])) for k in (1, 0))
    return len(X) >= FEW and X.shape[1] >= 3 and bool(rows > max(0.5, columns))


def is_axis_row(row: Array, others: Array) -> bool | None:
    """Whether ``row`` is the axis of the rows ``others``, (n, p). None means perhaps."""
    finite = others[np.isfinite(others)]
    if len(row) < 2 or not finite.size or not np.isfinite(row).all():
        return False
    largest, smallest = np.fmax.reduce(abs(others)), np.fmin.reduce(abs(others))
    far_above = (abs(row) > 10 * largest) & (largest > 0)
    far_below = (row != 0) & (10 * abs(row) < smallest) & (largest < 2 * smallest)
    apart = np.mean(far_above | far_below) > 0.5
    if not is_ordered(row):
        return None if apart else False
    ordered = list(filter(is_ordered, others))
    even = is_even(row, 1.05) and not any(is_even(line, 1.05) for line in ordered)
    alone = len(row) >= 8 and not ordered
    whole = not (row % 1).any() and np.mean(finite % 1 == 0) < 0.5
    if apart and len(row) >= 3 and (is_even(row, within=3) or whole or len(row) >= 8):
        return True
    if (even and len(row) >= FEW) or (alone and is_axis(row) and is_even(row, within=3)):
        return True
    return None if apart or even or alone or whole else False


def is_counter(values: Array, least: int = FEW) -> bool:
    """Whole numbers that go up by one. A long run may have holes, and be shuffled."""
    values = values[np.isfinite(values)]
    if len(values) < least or (values[:MANY] % 1).any():
        return False
    if len(values) < ENOUGH:
        return bool((np.diff(values) == 1).all())
    steps = np.diff(np.sort(values))
    return bool(np.mean(steps == 1) > 0.75 and np.mean(steps == 0) < 0.05)


def are_serial_numbers(values: Array) -> bool:
    """Many distinct whole numbers that mostly rise, as codes do within each batch."""
    distinct = len(values) >= MANY and not (values % 1).any() and len({*values}) == len(values)
    return distinct and bool(np.mean(np.diff(values) > 0) > 0.75)


def labels_rows(values: Array) -> bool:
    """A counter, dates written as 20240131, or a clock: large whole numbers that creep up."""
    values = values[np.isfinite(values)]
    if len(values) < 3 or (values[:MANY] % 1).any() or values.min() < 30_000:  # a sheet's 1982
        return is_counter(values, ENOUGH)
    days = pd.to_datetime([f"{x:.0f}"[:8] for x in some(values)], format="%Y%m%d", errors="coerce")
    if values.min() > 1e7 and ((days.year > 1950) & (days.year < 2100)).mean() > 0.75:
        return True
    creeps = bool((np.diff(values) >= 0).all() and np.ptp(values) < values[0] / 10)
    return is_counter(values, ENOUGH) or (creeps and len(values) >= ENOUGH and len({*values}) > 4)


def summary_rows(X: Array) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The rows that are statistics of others, and all rows of the blocks that hold them, each (n,).

    A block lies under all the samples, above them, or under each run of repeated scans.
    """
    n, X, rows = len(X), some(X.T, most=30).T, np.arange(len(X))
    for size in range(min(_MOST_SUMMARY_ROWS, n - 3) if n <= _MOST_SUMMED else 0, 0, -1):
        runs = [rows.reshape(-1, k) for k in range(size + 2, 14) if size <= 3 and not n % k]
        for run in [rows[None], rows[None, ::-1], *runs]:
            each = (_statistics_among(X[r[-size:]], X[r[:-size]]) for r in run[[0, -1]])
            if (found := next(each)).any() and (found := found & next(each)).any():
                return np.isin(rows, run[:, -size:][:, found]), np.isin(rows, run[:, -size:])
    return np.zeros(n, dtype=bool), np.zeros(n, dtype=bool)


def _statistics_among(block: Array, samples: Array) -> NDArray[np.bool_]:
    """Which rows of the block are statistics of the samples, if one is so beyond chance."""
    n, written = len(samples), np.isfinite(block)
    mean, sd = np.nanmean(samples, axis=0), np.nanstd(samples, axis=0, ddof=1)
    scales = 10.0 ** np.arange(13)[:, None, None]
    last_digit = np.max((np.rint(block * scales) / scales == block) / scales, axis=0)
    last_digit = np.where(block == 0, last_digit.min(axis=1, keepdims=True), last_digit)
    rounding = np.maximum(last_digit, 1e-6 * abs(block))

    def equal(statistic: Array, slack: Array) -> NDArray[np.bool_]:
        return ((abs(block - statistic) <= slack) & written).sum(1) > 0.9 * written.sum(1)

    sure = equal(mean, rounding) | equal(sd, rounding)
    sure |= equal(np.nansum(samples, axis=0), rounding * n**0.5)
    # An extreme or a median takes its cells from several rows, unlike a repeat or a row of zeros.
    ties = block[:, None] == samples
    picked = equal(samples.min(axis=0), 0 * rounding) | equal(samples.max(axis=0), 0 * rounding)
    picked |= equal(np.median(samples, axis=0), 0.51 * rounding)
    picked &= n >= FEW and picked.all() and max(ties.mean(axis=2).max(), 2 * ties.mean()) < 0.9
    if not (sure := sure | picked).any():
        return sure
    low, *quartiles, high = np.nanquantile(samples, [0, 0.25, 0.5, 0.75, 1], axis=0)
    # A design's centre point is its mean, and a repeated row may equal a sum with zeros.
    telling = (n == 2) | ~np.isclose(mean - low, high - mean, atol=0)
    telling = telling & (ties.sum(axis=1) <= picked[:, None])
    digits = np.log10(np.fmax(sd / rounding, 1))[sure[:, None] & telling].sum()
    if digits < _DIGITS_BEYOND_CHANCE:
        return np.zeros(len(block), dtype=bool)
    spreads = [sd * (1 - 1 / n) ** 0.5, sd**2, sd / n**0.5, sd / mean, 100 * sd / mean]
    for statistic in [low, *quartiles, high, high - low, np.full_like(sd, n)]:
        sure |= equal(statistic, rounding)
    for statistic in spreads:  # these magnify the rounding of the samples
        sure |= equal(statistic, rounding + abs(statistic) / 100)
    return sure
