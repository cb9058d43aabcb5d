"""How fast the error of one-sided bootstrap limits falls as the sample grows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammainc, gammaincc

from pyref.data.checks import check_choice, check_count, check_level, check_memory
from pyref.data.dataset import Array
from pyref.errors import InputError
from pyref.resampling.bootstrap import bootstrap
from pyref.resampling.intervals import INTERVALS
from pyref.resampling.streams import DEFAULT_SEED, ForeignSeed, Seed, as_generator, fix_seed
from pyref.result import Result
from pyref.studies.checkpoint import run_resumably


@dataclass(frozen=True, eq=False, repr=False)
class Convergence(Result):
    """The error of one-sided limits for a mean, by sample size.

    Attributes:
        table: A row per interval and n. ``below`` and ``above`` are the chances that the true
            mean lies below or above the limits, each with its Monte Carlo error. ``excess`` is
            the distance of each from the chance that was promised, averaged over the two sides.
        level: The two-sided confidence level.
        n_datasets: The data sets of each size.
        n_resamples: The resamples of each data set.
        seed: The seed.
    """

    table: pd.DataFrame
    level: float
    n_datasets: int
    n_resamples: int
    seed: int | ForeignSeed

    view = "convergence"

    @property
    def slopes(self) -> dict[str, float]:
        """Each interval's fitted power of n: −0.5 is first-order accurate, −1 second-order."""
        return {
            str(kind): float(np.polyfit(np.log(rows["n"]), np.log(rows["excess"]), 1)[0])
            for kind, rows in self.table.groupby("interval", sort=False)
        }

    def summary(self) -> str:
        title = f"One-sided error of {100 * self.level:g}% limits for an exponential mean"
        rates = [f"{kind}: falls as n^{slope:.2f}" for kind, slope in self.slopes.items()]
        return "\n".join([title, *rates])

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"convergence": self.table.copy()}

    def settings(self) -> dict[str, Any]:
        counts = {"data sets": self.n_datasets, "resamples": self.n_resamples}
        return counts | {"level": self.level, "seed": str(self.seed)}


def _misses(n: int, kinds: Sequence[str], level: float, B: int, seed: Seed, sets: range) -> Array:
    """:func:`miss_chances` of each of these numbered data sets of size n."""
    streams = (as_generator(seed, n, number) for number in sets)
    samples = ((rng.standard_exponential(n), rng) for rng in streams)
    return np.array([miss_chances(x, kinds, level, n_resamples=B, rng=rng) for x, rng in samples])


def miss_chances(
    x: Array, intervals: Sequence[str], level: float, **draws: Any
) -> list[tuple[Array, Array]]:
    """Per interval, the chances that the true mean is below and above, for the shape of x."""
    n, b = len(x), bootstrap(x / x.mean(), np.mean, standard_error=_mean_error, **draws)
    return [
        (gammaincc(n, n / np.maximum(limits.lower, 1e-300)), gammainc(n, n / limits.upper))
        for limits in (b.interval(kind, level) for kind in intervals)
    ]


def convergence_study(
    sizes: Sequence[int] = (20, 40, 80, 160, 320),
    *,
    interval: str | Sequence[str] = ("percentile", "bca", "studentized"),
    n_datasets: int = 1000,
    n_resamples: int = 999,
    level: float = 0.95,
    rng: Seed = DEFAULT_SEED,
    n_jobs: int = 1,
    checkpoint: str | Path | None = None,
) -> Convergence:
    r"""Measure the one-sided error of limits for the mean of skewed data, as n grows.

    In theory it falls as :math:`1 / \sqrt n` for percentile limits, and as :math:`1 / n` for BCa
    and studentized ones (Hall 1988, Annals of Statistics 16, 927–953).

    Counting misses would take millions of data sets to show that. But an exponential sample's
    mean is independent of its shape :math:`x / \bar x`, and the limits scale with the data. So
    each simulated shape, with upper limit u, gives an exact chance of a miss:

    .. math:: P(u \bar x < \mu) = P(G_n < n / u), \qquad G_n \sim \text{Gamma}(n)

    Args:
        sizes: Two or more sample sizes.
        interval: One or more kinds, as in :meth:`Bootstrap.interval`.
        n_datasets: The data sets of each size.
        n_resamples: The resamples of each data set.
        level: The two-sided confidence level.
        rng: The seed.
        n_jobs: The number of joblib workers. It does not change the result.
        checkpoint: A folder for finished parts. The same call then goes on where it stopped.
    """
    named = [interval] if isinstance(interval, str) else interval
    kinds = tuple(check_choice(kind, "interval", INTERVALS) for kind in named)
    ordered = sorted({check_count(n, "A sample size", 5) for n in np.ravel(sizes)})
    if len(ordered) < 2 or not kinds:
        raise InputError("A rate needs at least two sample sizes and one interval.")
    D, seed, tail = check_count(n_datasets, "n_datasets", 2), fix_seed(rng), 1 - check_level(level)
    B = check_count(n_resamples, "n_resamples", 2)
    check_memory(2 * B * ordered[-1], f"{B:,} resamples of {ordered[-1]:,} samples")
    check_memory(4 * D * len(kinds), f"The misses of {D:,} data sets")
    parts, rows = [range(start, min(start + 100, D)) for start in range(0, D, 100)], []
    for n in ordered:
        trial = partial(_misses, n, kinds, level, B, seed)
        misses = run_resumably(trial, parts, checkpoint, n_jobs, f"n = {n}")
        errors = misses.std(axis=0, ddof=1) / np.sqrt(D)
        for kind, chances, error in zip(kinds, misses.mean(axis=0), errors, strict=True):
            rows.append((kind, n, *chances, *error, np.mean(abs(chances - tail / 2))))
    columns = ["interval", "n", "below", "above", "below_error", "above_error", "excess"]
    return Convergence(pd.DataFrame(rows, columns=columns), level, D, n_resamples, seed)


def _mean_error(x: Array, axis: int = -1) -> Array:
    return x.std(axis=axis, ddof=1) / np.sqrt(x.shape[axis])
