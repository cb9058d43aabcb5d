"""The result of bootstrapping a PCA model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from pyref.data.checks import check_choice, check_level, check_memory
from pyref.data.dataset import Array, Dataset
from pyref.data.scales import units_note
from pyref.decomposition.alignment import ALIGNMENTS, KEEP_COMPONENTS
from pyref.decomposition.bootstrap.fits import QUANTITIES, Problem, Quantity
from pyref.decomposition.pca import PCA, component_table, name_some
from pyref.errors import listing
from pyref.preprocessing.ranges import range_starts
from pyref.resampling.interval import Interval
from pyref.resampling.intervals import INTERVALS, warn_if_too_few
from pyref.resampling.streams import ForeignSeed, Indices
from pyref.resampling.tables import index_tables
from pyref.result import Result

# A component that changes places in this share of the resamples is named in the notes.
NOTABLE_SWAP_RATE = 0.05
# Percentile limits double a bias: half a standard error brings their coverage down to 83%.
NOTABLE_BIAS = 0.5

ALLOWS_FOR = {
    "rows": "drawing other samples from the same population",
    "raw-residuals": (
        "swapping residuals between these same samples. Residuals have no part within the model's "
        "plane, so the score intervals are far too narrow to cover the scores without noise"
    ),
    "residuals": (
        "new noise on these same samples. Noise within the model's plane cannot be seen; pyref's "
        "own addition takes it to be as large as the average outside it"
    ),
}


@dataclass(frozen=True)
class LimitOptions:
    """What turns fits into limits."""

    alignment: str
    interval: str
    level: float
    simultaneous: bool = False

    def __post_init__(self) -> None:
        check_choice(self.alignment, "alignment", ALIGNMENTS)
        check_choice(self.interval, "interval", ("auto", *INTERVALS))
        check_level(self.level)


@dataclass(frozen=True, eq=False, repr=False)
class BootstrapPCA(Result):
    """A PCA model with confidence limits.

    Attributes:
        loadings: ``.estimate``, ``.lower`` and ``.upper``, each (p, k).
        scores: The same, each (n, k).
        eigenvalues: The same, each (k,).
        explained: The same for the shares of the total variance, each (k,).
        model: The PCA of all the data.
        scheme: How the data were resampled.
        alignment: How the replicates were aligned.
        interval: The kind of interval asked for.
        level: The confidence level.
        simultaneous: Whether each loading's band holds for its whole curve. All other limits
            hold for their own element, taken alone.
        expanded_levels: The levels at which expanded and simultaneous limits are read, (k,).
    """

    loadings: Interval
    scores: Interval
    eigenvalues: Interval
    explained: Interval
    model: PCA
    scheme: str
    alignment: str
    interval: str
    level: float
    simultaneous: bool
    expanded_levels: Array
    _problem: Problem
    _quantities: Sequence[Quantity]
    _again: Callable[[LimitOptions], Any]

    view = "bootstrap_pca"

    @classmethod
    def of(
        cls,
        problem: Problem,
        options: LimitOptions,
        quantities: Sequence[Quantity],
        limits: Sequence[Interval],
        levels: Array,
        again: Callable[[LimitOptions], Any],
    ) -> Self:
        warn_if_too_few(len(problem.used), options.level, options.interval)
        given: dict[str, Any] = dict(zip(QUANTITIES, limits, strict=True)) | vars(options)
        return cls(
            **given,
            model=problem.model,
            scheme=problem.scheme,
            expanded_levels=levels,
            _problem=problem,
            _quantities=[replace(one, left_out=None, nested=None) for one in quantities],
            _again=again,
        )

    @property
    def data(self) -> Dataset:
        return self.model.data

    @property
    def groups(self) -> Indices:
        """The sample that each row was taken to belong to, (n,), from 0."""
        return self._problem.draws.units.of_row

    @property
    def indices(self) -> Indices:
        """The samples in each resample, (B, samples), from 0. Without scans, they are the rows."""
        return self._problem.draws.indices

    @property
    def seed(self) -> int | ForeignSeed:
        return self._problem.draws.seed

    @property
    def n_unusable(self) -> int:
        """The resamples left out because their rank was below the number of components."""
        return len(self.indices) - len(self._problem.used)

    @property
    def swap_rates(self) -> Array:
        """The share of resamples in which each loading lay nearer to another component, (k,)."""
        return self._problem.swap_rates

    def with_options(
        self,
        *,
        alignment: str | None = None,
        interval: str | None = None,
        level: float | None = None,
        simultaneous: bool | None = None,
    ) -> Self:
        """Other limits from the same replicates.

        No replicate is fitted again. The jackknife and the nested bootstrap run when an interval
        first needs them, and are kept.
        """
        options = LimitOptions(
            self.alignment if alignment is None else alignment,
            self.interval if interval is None else interval,
            self.level if level is None else level,
            self.simultaneous if simultaneous is None else simultaneous,
        )
        return self._again(options)

    def replicates(self, quantity: str) -> Array:
        """The aligned replicates of ``loadings``, ``scores``, ``eigenvalues`` or ``explained``."""
        one = self._quantities[QUANTITIES.index(check_choice(quantity, "quantity", QUANTITIES))]
        check_memory(2 * len(self.indices) * one.estimate.size, f"All replicates of the {quantity}")
        values = one.space.rows_of(one.replicates)(slice(None))
        return values.reshape(-1, *one.estimate.shape).copy()

    def stretches(self) -> pd.DataFrame:
        """The runs of variables in which a loading's whole-curve band is clear of zero."""
        band = (self if self.simultaneous else self.with_options(simultaneous=True)).loadings
        data, rows = self.model.preprocessing.treated, []
        for a, sign in enumerate(((band.lower > 0) * 1 - (band.upper < 0)).T, start=1):
            starts = np.union1d(0, np.flatnonzero(np.diff(sign)) + 1)
            if data.axis is not None:
                starts = np.union1d(starts, range_starts(data.axis)).astype(int)
            elif data.has_variable_names:
                starts = np.arange(len(sign))  # named variables have no neighbours
            rows += [
                (a, data.variables[i], data.variables[j - 1], "+" if sign[i] > 0 else "−")
                for i, j in zip(starts, [*starts[1:], len(sign)], strict=True)
                if sign[i]
            ]
        return pd.DataFrame(rows, columns=["component", "first", "last", "sign"])

    def describe_stretches(self) -> list[str]:
        """For each component, a line that lists its ``stretches``."""
        table, lines = self.stretches(), []
        for a in range(1, self.model.n_components + 1):
            runs = [
                f"{first} ({sign})" if first == last else f"{first} to {last} ({sign})"
                for _, first, last, sign in table[table["component"] == a].itertuples(index=False)
            ]
            found = f"is clear of zero at {listing(runs, most=30)}"
            lines.append(f"PC{a}'s whole-curve band {found if runs else 'never clears zero'}.")
        return lines

    @property
    def meaning(self) -> str:
        """What these intervals are for, in plain words."""
        if self.alignment in KEEP_COMPONENTS or self.model.n_components == 1:
            target = "each component itself, up to its sign"
        else:
            target = (
                "the subspace that the components span, turned to match this sample. They do not "
                "say where each component lies within it; sign alignment does"
            )
        if self.alignment == "reorder" and self.model.n_components > 1:
            target += (
                ". Reordering hides how far close components can turn, so the intervals fail to "
                "cover those; sign alignment covers them"
            )
        if self.alignment == "procrustes-combined":
            target += ". The equal weights of scores and loadings are pyref's own"
        allowed = ALLOWS_FOR.get(self.scheme, ALLOWS_FOR["residuals"])
        return f"The intervals are for {target}. They allow for {allowed}."

    @property
    def swap_notes(self) -> dict[int, str]:
        """A warning for each component, counted from 0, that often changed places."""
        return {
            a: f"PC{a + 1} cannot be told apart from its neighbours: it changed places with "
            f"another component in {rate:.0%} of the resamples."
            for a, rate in enumerate(self.swap_rates)
            if rate >= NOTABLE_SWAP_RATE
        }

    @property
    def notes(self) -> list[str]:
        """What a reader must know before trusting these limits."""
        notes = [*self.swap_notes.values(), *self._leverage_notes(), *self._bias_notes()]
        if self.n_unusable:
            notes.append(f"{self.n_unusable} resamples had too low a rank, and were left out.")
        for name in QUANTITIES:
            notes += [f"{name.capitalize()}: {note}" for note in getattr(self, name).notes]
        return notes

    def summary(self) -> str:
        values, shares = self.eigenvalues, self.explained
        name, units = self.data.name or "the data", self._problem.draws.units
        lines = [
            f"Bootstrap PCA of {name}: {units.count} samples × {self.data.X.shape[1]} variables",
            f"{len(self.indices)} resamples of {units}",
            f"Scheme {self.scheme}, alignment {self.alignment}",
            f"{100 * self.level:g}% intervals ({self._kinds()})",
        ]
        lines += [
            f"PC{a + 1}: eigenvalue {values.estimate[a]:.4g} "
            f"[{values.lower[a]:.4g}, {values.upper[a]:.4g}], explains {shares.estimate[a]:.1%} "
            f"[{shares.lower[a]:.1%}, {shares.upper[a]:.1%}]"
            for a in range(self.model.n_components)
        ]
        lines.append(self.meaning)
        if self.interval == "auto" or self.simultaneous:
            what = "loadings and scores" if self.interval == "auto" else "loadings"
            lines.append(
                f"To cover {100 * self.level:g}%, pyref reads the limits of {what} at "
                f"{self._levels()}: its own widening for few samples and for swapped components."
            )
        if self.simultaneous:
            lines += self.describe_stretches()
        if self.model.unusual.any():
            lines.append(f"Unusual: {name_some(self.data, self.model.unusual)}")
        lines += units_note(self.model.centred, self.model.preprocessing.treated)
        return "\n".join([*lines, *self.notes])

    def tables(self) -> dict[str, pd.DataFrame]:
        variables, samples = self.model.preprocessing.treated.variables, self.data.samples
        component = {"component": np.arange(1, self.model.n_components + 1)}
        tables = {
            "loadings": component_table("variable", variables, **_columns(self.loadings)),
            "scores": component_table("sample", samples, **_columns(self.scores)),
            "eigenvalues": pd.DataFrame(component | _columns(self.eigenvalues)),
            "explained": pd.DataFrame(component | _columns(self.explained)),
            "distances": self.model.to_frame("distances"),
        }
        if self._problem.draws.units.joined:
            tables["groups"] = pd.DataFrame({"sample": samples, "group": self.groups + 1})
        return tables if self.scheme == "parametric" else tables | index_tables(self.indices)

    def settings(self) -> dict[str, Any]:
        own = {"scheme": self.scheme, "alignment": self.alignment, "interval": self._kinds()}
        expanded = self.interval == "auto" or self.simultaneous
        levels = {"level": self.level} | ({"read at": self._levels()} if expanded else {})
        return self.model.settings() | own | levels | self._problem.draws.settings()

    def _leverage_notes(self) -> list[str]:
        units, T = self._problem.draws.units, self.model.scores
        shares = units.means(T**2) * units.sizes[:, None] / np.sum(T**2, axis=0)
        return [
            f"PC{a} rests on sample {self.data.samples[units.first_rows[share.argmax()]]}, which "
            f"holds {share.max():.0%} of its variance. The limits cannot tell how common such "
            "samples are."
            for a, share in enumerate(shares.T, start=1)
            if share.max() > 0.5
        ]

    def _bias_notes(self) -> list[str]:
        by_quantiles = self.interval in ("percentile", "bca")
        if self.scheme != "rows" and by_quantiles:
            return [
                "These replicates hold the noise twice, so the limits of eigenvalues and explained "
                "variance can miss the values without noise. The default limits allow for this."
            ]
        if self.scheme != "rows":
            return [
                "Noise inflates eigenvalues, so their limits, and those of explained variance, are "
                f"{self.eigenvalues.kind} limits for the values without noise. They can lie below "
                "the estimates."
            ]
        errors = self.replicates("eigenvalues") - self.model.eigenvalues
        inflated = np.flatnonzero(errors.mean(axis=0) > NOTABLE_BIAS * errors.std(axis=0))
        return [
            f"Resampling inflates the eigenvalue of PC{a + 1}, so its {self.eigenvalues.title} "
            "limits lie too high. The default limits allow for this."
            for a in inflated
            if by_quantiles
        ]

    def _kinds(self) -> str:
        kinds = (getattr(self, name).kind.replace("bca", "BCa") for name in QUANTITIES)
        return ", ".join(dict.fromkeys(kinds))

    def _levels(self) -> str:
        *first, last = (f"{100 * level:.1f}" for level in self.expanded_levels)
        return f"{', '.join(first)} and {last}%" if first else f"{last}%"


def _columns(interval: Interval) -> dict[str, Array]:
    return {"estimate": interval.estimate, "lower": interval.lower, "upper": interval.upper}
