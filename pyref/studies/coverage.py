"""Measure how often bootstrap intervals for PCA cover the truth."""

import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

from pyref.data.checks import check_choice, check_count, check_memory
from pyref.data.dataset import Array, Dataset
from pyref.decomposition.bootstrap.algorithm import bootstrap_pca
from pyref.decomposition.bootstrap.draws import SCHEMES
from pyref.decomposition.bootstrap.fits import QUANTITIES
from pyref.decomposition.bootstrap.result import LimitOptions
from pyref.errors import InputError, PyrefWarning
from pyref.resampling.interval import Interval
from pyref.resampling.intervals import warn_if_too_few
from pyref.resampling.streams import DEFAULT_SEED, ForeignSeed, Seed, as_generator, fix_seed
from pyref.result import Result
from pyref.studies.checkpoint import run_resumably
from pyref.studies.populations import Population, named_population
from pyref.studies.targets import target_name, true_values

Names = str | Sequence[str]

OPTIONS = ("population", "scheme", "alignment", "interval")


@dataclass(frozen=True, eq=False, repr=False)
class Coverage(Result):
    """How often each kind of interval covered its target.

    Attributes:
        table: One row per population, scheme, alignment, interval, quantity and component:

            - ``target``: what those options promise to cover.
            - ``coverage``: the share of intervals that did, over all elements and data sets.
            - ``error``: its Monte Carlo standard error, from the spread between data sets.
            - ``below`` and ``above``: the shares in which the truth lay below or above the limits.
            - ``width``: the intervals' mean width.
            - ``component_coverage``: the share that covered the population's component instead.
            - ``whole_curve``: the share of data sets in which all of its elements were covered.
        populations: The populations, with the sizes that were used.
        level: The confidence level that was promised.
        n_datasets: The data sets drawn from each population.
        n_resamples: The resamples of each data set.
        seed: The seed.
    """

    table: pd.DataFrame
    populations: tuple[Population, ...]
    level: float
    n_datasets: int
    n_resamples: int
    seed: int | ForeignSeed

    view = "coverage"

    def overview(self) -> pd.DataFrame:
        """Coverage in percent, by component, with a row for each set of the options that vary."""
        cells = self.table.assign(
            cell=[f"{100 * share:.1f}".replace("nan", "–") for share in promised(self.table)]
        )
        joined = cells.pivot_table(
            "cell", varied_options(self.table), "quantity", " / ".join, sort=False
        )
        return joined[list(QUANTITIES)].reset_index().rename_axis(columns=None)

    def summary(self) -> str:
        same = [name for name in OPTIONS if name not in varied_options(self.table)]
        fixed = "".join(f"{name.capitalize()}: {self.table[name].iloc[0]}. " for name in same)
        targets = ", ".join(dict.fromkeys(self.table["target"]))
        return (
            f"Coverage of {100 * self.level:g}% intervals, in {self.n_datasets} data sets\n"
            f"In percent, by component. Monte Carlo error at most "
            f"{100 * self.table['error'].max():.1f}.\n{fixed}Targets: {targets}.\n"
            + self.overview().to_string(index=False)
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"coverage": self.table.copy()}

    def settings(self) -> dict[str, Any]:
        described = {
            f"population {p.name}": f"{p.description}; n = {p.n_samples}, k = {p.n_components}"
            for p in self.populations
        }
        counts = {"data sets": self.n_datasets, "resamples": self.n_resamples}
        return described | counts | {"level": self.level, "seed": str(self.seed)}


@dataclass(frozen=True)
class Simulation:
    """Draw data sets, and score every set of options on each."""

    population: Population
    schemes: tuple[str, ...]
    alignments: tuple[str, ...]
    intervals: tuple[str, ...]
    level: float
    n_resamples: int
    n_inner: int
    seed: int | ForeignSeed

    def __call__(self, numbers: range) -> Array:
        with warnings.catch_warnings(action="ignore", category=PyrefWarning):
            return np.array([self._draw_and_score(number) for number in numbers])

    def _draw_and_score(self, number: int) -> list[Array]:
        rng = as_generator(self.seed, number)
        X, clean = self.population.draw(self.population.n_samples, rng)
        return self.score(X, clean, fix_seed(rng))

    def score(self, X: Array, clean: Array, seed: int | ForeignSeed, **given: Any) -> list[Array]:
        """Per scheme, alignment, interval and quantity: five measures of each component.

        ``given`` holds draws, such as ``indices``, in place of random ones.
        """
        population, scores = self.population, []
        settings: dict[str, Any] = {
            "n_resamples": self.n_resamples,
            "n_inner": self.n_inner,
            "rng": seed,
        }
        # A real row that is drawn twice stands for two samples, not for two scans of one.
        settings |= {"level": self.level, "groups": range(len(X)), "interval": "normal", **given}
        for scheme in self.schemes:
            fits = bootstrap_pca(X, population.n_components, scheme=scheme, **settings)
            components = true_values(population, clean, fits.model, "rows", "sign")
            for alignment, kind in product(self.alignments, self.intervals):
                truth = true_values(population, clean, fits.model, scheme, alignment)
                whole = kind == "simultaneous"
                result = fits.with_options(
                    alignment=alignment, interval="auto" if whole else kind, simultaneous=whole
                )
                scores += [
                    _measures(getattr(result, q), truth[q], components[q]) for q in QUANTITIES
                ]
        return scores

    def seconds(self) -> float:
        """Roughly how long one data set takes, from two short runs of each scheme."""
        n, k = self.population.n_samples, self.population.n_components
        X, total = self.population.draw(n, as_generator(self.seed))[0], 0.0
        nested = self.n_inner * ("studentized" in self.intervals)
        for scheme in self.schemes:
            times = []
            for B in (10, 10, 60):  # the first run also pays for imports
                start = time.perf_counter()
                with suppress(InputError), warnings.catch_warnings(action="ignore"):
                    bootstrap_pca(
                        X, k, scheme=scheme, interval="basic", n_resamples=B, groups=range(n)
                    )
                times.append(time.perf_counter() - start)
            fits = self.n_resamples * (1 + nested) + n * (scheme == "rows")
            total += times[1] + fits * max(times[2] - times[1], 0) / 50
        return total


def _measures(limits: Interval, truth: Array, component: Array) -> Array:
    """Below, above, width, the component covered, and all elements covered, (5, k)."""
    low, high, t, c = np.atleast_2d(limits.lower, limits.upper, truth, component)
    below, above = (np.where(np.isnan(t), np.nan, miss) for miss in (t < low, t > high))
    means = np.mean([below, above, high - low, (low <= c) & (c <= high)], axis=1)
    return np.vstack([means, 1 - np.max(below + above, axis=0)])


def coverage_study(
    population: str | Population | Sequence[str | Population] = "separated",
    *,
    scheme: Names = "rows",
    alignment: Names = "sign",
    interval: Names = ("auto", "percentile", "bca"),
    n_samples: int | None = None,
    n_components: int | None = None,
    n_datasets: int = 200,
    n_resamples: int = 999,
    n_inner: int = 25,
    level: float = 0.95,
    rng: Seed = DEFAULT_SEED,
    n_jobs: int = 1,
    checkpoint: str | Path | None = None,
    forecast: Callable[[float], object] | None = None,
) -> Coverage:
    r"""Simulate data sets from known populations, and count how often intervals hold the truth.

    Every combination of the given options runs on the same data sets. With :math:`c_d` the share
    of a component's elements that are covered in data set d of D,

    .. math:: \text{coverage} = \bar c, \qquad \text{error} = s(c) / \sqrt D

    Args:
        population: One or more of ``separated``, ``close``, ``skewed``, ``heteroscedastic``,
            ``wide``, ``too-few``, ``too-many``, ``gasoline``, ``gasoline-rows``, ``tecator``, or
            :func:`~pyref.population_like`.
        scheme: One or more, as in :func:`~pyref.bootstrap_pca`.
        alignment: One or more, likewise.
        interval: One or more, likewise. ``simultaneous`` is ``auto`` with whole-curve bands.
        n_samples: The size of each data set. By default the population's own.
        n_components: The number fitted. By default the population's own.
        n_datasets: D.
        n_resamples: The resamples of each data set.
        n_inner: The resamples in each nested bootstrap, for studentized limits.
        level: The confidence level.
        rng: The seed.
        n_jobs: The number of joblib workers. It does not change the result.
        checkpoint: A folder for finished parts. The same call then goes on where it stopped.
        forecast: Is called before the work starts, with the seconds that it is likely to take.
    """
    options = _names(scheme), _names(alignment), _names(interval)
    for one_scheme, one_alignment, kind in product(*options):
        check_choice(one_scheme, "scheme", SCHEMES)
        LimitOptions(one_alignment, kind.replace("simultaneous", "auto"), level)
    warn_if_too_few(check_count(n_resamples, "n_resamples", 2), level, "percentile")
    D, seed = check_count(n_datasets, "n_datasets", 2), fix_seed(rng)
    populations = tuple(_sized(one, n_samples, n_components) for one in _names(population))
    if len({one.name for one in populations}) < len(populations):
        raise InputError("Two of the populations have the same name.")
    keys, tables = list(product(*options, QUANTITIES)), []
    runs = [Simulation(one, *options, level, n_resamples, n_inner, seed) for one in populations]
    if forecast:
        forecast(D * sum(run.seconds() for run in runs) / joblib.effective_n_jobs(n_jobs))
    for one, simulation in zip(populations, runs, strict=True):
        check_memory(10 * D * len(keys) * one.n_components, f"The scores of {D:,} data sets")
        step = 5 if one.n_samples * one.signal.shape[1] < 100_000 else 1
        parts = [range(start, min(start + step, D)) for start in range(0, D, step)]
        scores = run_resumably(simulation, parts, checkpoint, n_jobs, f"Coverage: {one.name}")
        tables.append(tabulate(one.name, keys, scores))
    return Coverage(pd.concat(tables, ignore_index=True), populations, level, D, n_resamples, seed)


def promised(table: pd.DataFrame) -> pd.Series:
    """Each row's coverage of what it promises. For a simultaneous band, that is the whole curve."""
    whole = (table["interval"] == "simultaneous") & (table["quantity"] == "loadings")
    return table["coverage"].mask(whole, table["whole_curve"])


def varied_options(table: pd.DataFrame) -> list[str]:
    """The options that tell a study's rows apart. The interval always counts."""
    return [name for name in OPTIONS if name == "interval" or table[name].nunique() > 1]


def _names(values: Any) -> tuple[Any, ...]:
    if isinstance(values, Dataset | pd.DataFrame | np.ndarray):
        raise InputError("To study data like yours, pass pyref.population_like(X, n_components).")
    several = isinstance(values, Iterable) and not isinstance(values, str)
    names = tuple(dict.fromkeys(values)) if several else (values,)
    if not names:
        raise InputError("A study needs at least one population, scheme, alignment and interval.")
    return names


def _sized(population: Any, n_samples: int | None, n_components: int | None) -> Population:
    if not isinstance(population, Population):
        population = named_population(population)
    k = population.n_components if n_components is None else n_components
    k = check_count(k, "n_components")
    n = check_count(population.n_samples if n_samples is None else n_samples, "n_samples", k + 2)
    check_memory(6 * n * population.signal.shape[1], f"A data set of {n:,} samples")
    return replace(population, n_samples=n, n_components=k)


def tabulate(population: str, keys: list[tuple[str, ...]], scores: Array) -> pd.DataFrame:
    """Average scores, (data sets, keys, 5, k), over the data sets."""
    below, above, width, on_component, whole = np.moveaxis(scores, 2, 0)
    covered = 1 - below - above
    rows = [
        (population, *key, a, target_name(key[0], key[1], key[3]))
        for key, a in product(keys, range(1, scores.shape[-1] + 1))
    ]
    labels = ["population", "scheme", "alignment", "interval", "quantity", "component", "target"]
    return pd.DataFrame(rows, columns=labels).assign(
        coverage=covered.mean(axis=0).ravel(),
        error=covered.std(axis=0, ddof=1).ravel() / np.sqrt(len(scores)),
        below=below.mean(axis=0).ravel(),
        above=above.mean(axis=0).ravel(),
        width=width.mean(axis=0).ravel(),
        component_coverage=on_component.mean(axis=0).ravel(),
        whole_curve=whole.mean(axis=0).ravel(),
    )
