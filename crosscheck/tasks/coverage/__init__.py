"""How a coverage study scores given data sets against a known population."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from crosscheck.inputs import noise, resamples
from crosscheck.task import Array, Case, Output, Port, Task, Values
from crosscheck.tasks.components import and_one_component
from pyref.decomposition.bootstrap.fits import QUANTITIES
from pyref.resampling.streams import Indices
from pyref.studies.coverage import Simulation, tabulate
from pyref.studies.populations import Population

MEASURES = {
    "coverage": "the share of intervals that hold the truth",
    "error": "the standard deviation of the data sets' own shares, over the root of D",
    "below": "the share in which the truth is below the lower limit",
    "above": "the share in which it is above the upper limit",
    "width": "the mean of upper less lower",
}


def coverage(
    data_sets: Array, root: Array, n_components: int, rotate: bool, indices: Indices, level: float
) -> Values:
    _, n, p = data_sets.shape
    population = Population("given", "", root, np.zeros((0, p)), n, n_components)
    options = "rows", "procrustes-loadings" if rotate else "sign", "percentile"
    scheme, alignment, interval = ((option,) for option in options)
    run = Simulation(population, scheme, alignment, interval, level, len(indices), 2, seed=0)
    scores = np.array([run.score(X, X, run.seed, indices=indices) for X in data_sets])
    table = tabulate(population.name, [(*options, name) for name in QUANTITIES], scores)
    return {name: table[name].to_numpy().reshape(-1, n_components) for name in MEASURES}


def cases() -> Iterator[Case]:
    for name, sizes, k, B, level in (
        ("separated", [4, 2, 0.5, 0.25], 3, 15, 0.75),
        ("close", [4, 3.5, 1, 0.5], 2, 19, 0.8),
    ):
        root = np.array(sizes)[:, None] * noise(1, 4, 4)
        data_sets = (noise(2, 6, 20, 4) @ root / np.pi).round(8)
        for rotate in (False, True):
            inputs = {"data_sets": data_sets, "root": root / np.pi, "n_components": k}
            inputs |= {"rotate": rotate, "indices": resamples(3, B, 20), "level": level}
            yield Case(f"{name}, {'rotated' if rotate else 'signs'}", inputs)


def sides_exchanged(**inputs: Any) -> Values:
    right = coverage(**inputs)
    return {**right, "below": right["above"], "above": right["below"]}


def binomial_error(**inputs: Any) -> Values:
    right = coverage(**inputs)
    share = right["coverage"]
    return {**right, "error": np.sqrt(share * (1 - share) / len(inputs["data_sets"]))}


TASK = Task(
    reference=coverage,
    summary=(
        "How often the percentile limits of bootstrap_pca, under the rows scheme, hold the truth."
        " The true loadings are the population's, aligned to each data set's as a replicate is,"
        " and the true scores are the uncentred data times them. Each data set's loadings have"
        " their largest element positive. Output rows: loadings, scores, eigenvalues, explained."
    ),
    covers=("coverage_study",),
    inputs={
        "data_sets": "(D, n, p) drawn from the population",
        "root": "(p, p) F, such that the population has mean 0 and covariance F'F",
        "n_components": "k",
        "rotate": "align by orthogonal Procrustes on the loadings, and not by signs",
        "indices": "(B, n) one resample in each row, for every data set",
        "level": "such as 0.95",
    },
    outputs={name: Output(f"(4, k) {meaning}") for name, meaning in MEASURES.items()},
    indices=("indices",),
    cases=and_one_component(cases, repeated=slice(2)),
    implementations=(
        Port(
            "counts.R", "counts around prcomp and boot.ci", ("boot",), ("../common/boot_limits.R",)
        ),
        Port("counts.m", "counts around svd", helpers=("../common/boot_quantile.m",)),
    ),
    mistakes={
        "Below and above say where the truth lies, not where the limits do.": sides_exchanged,
        "The error is binomial, but comes from the spread between data sets.": binomial_error,
    },
)
