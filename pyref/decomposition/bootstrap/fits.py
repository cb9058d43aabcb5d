"""Run the many fits of one bootstrap, keep them, and hand them over one quantity at a time."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pyref.data.checks import check_memory
from pyref.data.dataset import Array
from pyref.decomposition.bootstrap import shortcuts
from pyref.decomposition.bootstrap.draws import Draws
from pyref.decomposition.bootstrap.schemes import DataSet, make_scheme
from pyref.decomposition.bootstrap.shortcuts import Space
from pyref.decomposition.pca import PCA
from pyref.errors import InputError
from pyref.parallel import run_all
from pyref.preprocessing.pipeline import apply_steps, fit_steps, naming_samples, split_steps
from pyref.preprocessing.steps import centre
from pyref.resampling.draws import blocks
from pyref.resampling.driver import usable
from pyref.resampling.influence import influence
from pyref.resampling.interval import PER_ELEMENT, Interval
from pyref.resampling.intervals import confidence_interval, in_blocks
from pyref.resampling.jackknife import jackknife_groups
from pyref.resampling.streams import Indices

FITS_PER_RUN = 125


class Fit(NamedTuple):
    """One PCA model, or many along leading axes. One that could not be fitted is all 0."""

    loadings: Array
    scores: Array
    eigenvalues: Array
    explained: Array

    @property
    def failed(self) -> np.ndarray:
        return self.eigenvalues[..., -1] == 0

    def take(self, which: Any) -> "Fit":
        return Fit(*(values[which] for values in self))


QUANTITIES = Fit._fields
Fitter: TypeAlias = Callable[[Array, Indices], Fit | None]


@dataclass(frozen=True, eq=False)
class Quantity:
    """The loadings, the scores, the eigenvalues or their shares, in every aligned fit.

    Attributes:
        estimate: The model's own, (rows, k) or (k,).
        space: What the fits' coordinates refer to.
        replicates: (B, m, k).
        left_out: The jackknife's, (samples, m, k), if it ran.
        strata: The rows of ``left_out`` in each stratum.
        nested: The nested bootstraps', (B, inner, m, k), if they ran.
        nested_failed: Which of those could not be fitted, (B, inner).
    """

    estimate: Array
    space: Space
    replicates: Array
    left_out: Array | None
    strata: list[Indices]
    nested: Array | None
    nested_failed: np.ndarray | None

    def limits(self, kind: str, level: float | Array) -> Interval:
        """Limits of a textbook kind, at one level or at one for each component."""
        estimate, drawn = np.atleast_2d(self.estimate), self.space.rows_of(self.replicates)
        further = {"bca": self.left_out, "studentized": self.nested}.get(kind)
        more = None if further is None else self.space.rows_of(further)

        def of_rows(rows: slice) -> Interval:
            needs: dict[str, Any] = {}
            if more and kind == "bca":
                needs["influence"] = influence(more(rows), self.strata)
            elif more:
                needs["replicate_errors"] = _spread(more(rows), np.asarray(self.nested_failed))
            return confidence_interval(kind, estimate[rows], drawn(rows), level, **needs)

        fits = len(self.replicates) + (0 if further is None else math.prod(further.shape[:-2]))
        limits = in_blocks(of_rows, len(estimate), fits * estimate.shape[1])
        shaped = {name: getattr(limits, name).reshape(self.estimate.shape) for name in PER_ELEMENT}
        return replace(limits, **shaped)

    def expanded(self, level: float, read_at: Array) -> Interval:
        """Percentile limits that promise one level, and are read at others, (k,)."""
        return replace(self.limits("percentile", read_at), kind="expanded percentile", level=level)


class Problem:
    """One model's bootstrap. Each set of fits is made on first use, and kept unaligned.

    Attributes:
        Z: The data after the steps that learn nothing, perhaps rotated to fewer columns.
        steps: The remaining steps, which are fitted again in each resample.
        total: The variance that shares are taken of, or None for each resample's own.
        near: Where the search for a resample's axes starts.
        sample_scores: Each sample's mean score on all of the data's components.
    """

    def __init__(self, model: PCA, scheme: str, draws: Draws, n_jobs: int) -> None:
        self.model, self.scheme, self.draws, self.n_jobs = model, scheme, draws, n_jobs
        self.k, varies = model.n_components, np.any(model.centred, axis=0)
        fixed, self.steps = split_steps(model.preprocessing.steps)
        self.Z, V = shortcuts.loading_space(apply_steps(fixed, model.data.X.copy()), self.steps)
        self.loading_space = Space(V, None if varies.all() else varies)
        self.score_space = Space()
        if scheme == "rows":
            self.score_space = shortcuts.score_space(self.Z, self.steps)
        # Our noise schemes' replicates hold the noise twice, so their own total is too large.
        ours = scheme in ("residuals", "parametric")
        self.total = model.eigenvalues[0] / model.explained[0] if ours else None

        treated = centre(fit_steps(self.steps, self.Z)[1])[0]
        U, s, self._axes = np.linalg.svd(treated, full_matrices=False)
        self.near = shortcuts.nearby_axes(s**2, self._axes, self.k)
        self.sample_scores = draws.units.means((U * s)[:, s**2 > model.floor])

        self._scheme = make_scheme(scheme, model, self.steps, draws.units)
        self._everyone = np.arange(draws.units.count)
        self._left_out, self._left_out_strata = jackknife_groups(draws.strata)
        self._kept: dict[str, Fit] = {}
        self.used = np.arange(len(draws.indices))

    def fit_data(self, fit: Fitter) -> Fit:
        """The model itself, in the fits' coordinates and with its own signs."""
        if "data" not in self._kept:
            if (own := fit(self.Z, self._everyone)) is None:
                raise InputError("The last component is too near rounding error to bootstrap.")
            signs = np.sign(np.sum(own.loadings * self.loading_space.into(self.model.loadings), 0))
            self._kept["data"] = own._replace(
                loadings=own.loadings * signs, scores=own.scores * signs
            )
        return self._kept["data"]

    def fit_resamples(self, fit: Fitter) -> Fit:
        """One fit for each resample that has the rank, (B,)."""
        if "resamples" not in self._kept:
            resample, draws = self._scheme(self.Z, self._everyone), self.draws
            fits = self._fit(fit, lambda b: [resample(draws.outer(b))], self.used, (), "Resampling")
            cause = f"have too few distinct samples or a rank below {self.k}"
            remedy = "Use fewer components, or more samples." if self.k > 1 else "Use more samples."
            self.used = np.flatnonzero(usable(fits.failed, cause, remedy))
            self._kept["resamples"] = fits.take(self.used) if fits.failed.any() else fits
        return self._kept["resamples"]

    def fit_jackknife(self, fit: Fitter) -> Fit:
        """One fit without each sample, or without each group of very many samples."""
        if "jackknife" not in self._kept:
            Z, group = self.Z, self._left_out
            groups = np.arange(group.max() + 1)
            fits = self._fit(
                fit, lambda g: [(Z, np.flatnonzero(group != g))], groups, (), "Jackknife"
            )
            if fits.failed.any():
                row = self.draws.units.first_rows[np.argmax(group == fits.failed.argmax())]
                name = self.model.data.samples[row]
                raise InputError(f"The last component rests on sample {name} alone. Use fewer.")
            self._kept["jackknife"] = fits
        return self._kept["jackknife"]

    def fit_nested(self, fit: Fitter) -> Fit:
        """A bootstrap of each resample, (B, inner)."""
        if "nested" not in self._kept:
            scheme, resample, draws = self._scheme, self._scheme(self.Z, self._everyone), self.draws

            def nested(b: int) -> Iterable[DataSet]:
                return map(scheme(*resample(draws.outer(b))), draws.inner(b))

            inner = (draws.n_inner,)
            self._kept["nested"] = self._fit(fit, nested, self.used, inner, "Nested bootstrap")
        return self._kept["nested"]

    @cached_property
    def swap_rates(self) -> Array:
        """How often each component's loading lay nearer to another of the data's axes, (k,)."""
        P = self._kept["resamples"].loadings
        runs = blocks(len(P), P[0].size, budget=2**21)
        nearest = [abs(np.tensordot(P[run], self._axes, (1, 1))).argmax(axis=-1) for run in runs]
        return np.mean(np.concatenate(nearest) != np.arange(self.k), axis=0)

    def quantities(self, drawn: Fit, left_out: Fit | None, nested: Fit | None) -> list[Quantity]:
        """The loadings, scores, eigenvalues and shares of these aligned fits."""

        def part(fits: Fit | None, name: str) -> Any:
            values: Any = fits and getattr(fits, name)
            return values[..., None, :] if fits and name in QUANTITIES[2:] else values

        spaces = self.loading_space, self.score_space, Space(), Space()
        return [
            Quantity(
                getattr(self.model, name),
                space,
                part(drawn, name),
                part(left_out, name),
                self._left_out_strata,
                part(nested, name),
                nested.failed if nested else None,
            )
            for name, space in zip(QUANTITIES, spaces, strict=True)
        ]

    def _fit(
        self,
        fit: Fitter,
        data_sets: Callable[[int], Iterable[DataSet]],
        items: Indices,
        each: tuple[int, ...],
        description: str,
    ) -> Fit:
        """The fits of every item's data sets, stacked to shape (items, *each)."""
        own, shape = self._kept["data"], (len(items), *each)
        count = math.prod(shape)
        check_memory(3 * count * sum(part.size for part in own), f"Keeping {count:,} fits")
        stack = Fit._make(np.zeros((*shape, *part.shape)) for part in own)

        def run(some: Indices) -> list[Fit | None]:
            return [fit(*data) for item in some for data in data_sets(item)]

        runs = [items[some] for some in blocks(len(items), math.prod(each), FITS_PER_RUN)]
        with naming_samples(self.model.data.samples, "resample"):
            fits = chain.from_iterable(run_all(run, runs, self.n_jobs, description))
            for position, one in zip(np.ndindex(shape), fits, strict=True):
                for values, part in zip(stack, one or (), strict=False):
                    values[position] = part
        return stack


def _spread(values: Array, failed: np.ndarray) -> Array:
    """The standard deviation within each nested bootstrap. It is 0 with under two usable fits."""
    kept = ~failed[..., None, None]
    count = kept.sum(axis=1, keepdims=True)
    deviations = (values - values.sum(axis=1, keepdims=True) / np.maximum(count, 1)) * kept
    return np.sqrt(np.sum(deviations**2, axis=1) / np.maximum(count[:, 0] - 1, 1))
