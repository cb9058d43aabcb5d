"""How many principal components the data support."""

import numpy as np
from numpy.typing import ArrayLike

from pyref.data.checks import DataLike, as_dataset, check_count, check_level, check_memory
from pyref.data.dataset import Array
from pyref.data.units import find_units, row_codes
from pyref.decomposition.axes import rounding_floor
from pyref.decomposition.rank.criteria import (
    cross_validated_press,
    malinowski,
    parallel_limits,
    shuffles,
)
from pyref.decomposition.rank.result import RankEstimate
from pyref.errors import InputError
from pyref.preprocessing.pipeline import (
    Preprocess,
    describe_steps,
    fit_preprocessing,
    fit_steps,
    naming_samples,
    parse_steps,
    split_steps,
)
from pyref.preprocessing.steps import centre
from pyref.resampling.streams import DEFAULT_SEED, Seed, as_generator, fix_seed

LARGE = 100_000  # values, beyond which shuffled eigenvalues vary so little that few suffice


def estimate_rank(
    X: DataLike,
    n_components: int = 20,
    *,
    preprocess: Preprocess = None,
    folds: int = 5,
    groups: ArrayLike | str | None = None,
    n_resamples: int | None = None,
    level: float = 0.95,
    rng: Seed = DEFAULT_SEED,
) -> RankEstimate:
    """Estimate the number of principal components in four ways, and pick one number.

    Malinowski's indicator, his F-test and cross-validation each look for where the noise begins.
    If they agree to within one, their median is the pick. On measured spectra they seldom do,
    since the noise is correlated. The pick is then the smallest model that predicts 98% as much
    as the best one, or a larger one that ends at a tenfold drop in the eigenvalues. It is never
    below the count from parallel analysis. This rule is ours; ``picks`` has each method's count.

    Args:
        X: Samples in rows, (n, p). They are centred after preprocessing.
        n_components: The most components to consider. Small data lower it.
        preprocess: Steps such as ``["msc"]``, refitted in each fold.
        folds: The number of folds of samples.
        groups: As in :func:`~pyref.bootstrap_pca`. The scans of one sample share a fold, and stay
            alike when shuffled.
        n_resamples: Shuffles for parallel analysis. The default is 99, or the fewest that
            ``level`` allows for more than 100,000 values.
        level: The confidence of the F-test and of parallel analysis.
        rng: The seed of the folds and the shuffles.
    """
    data, level, seed = as_dataset(X), check_level(level), fix_seed(rng)
    check_count(n_components, "n_components")
    fewest = int(np.ceil(1 / (1 - level) - 1 - 1e-9))
    if n_resamples is None:
        n_resamples = fewest if data.X.size > LARGE else max(99, fewest)
    check_count(n_resamples, f"At level {level:g}, n_resamples", fewest)
    check_memory(6 * data.X.size, "Estimating the rank")
    check_memory(3 * n_resamples * min(data.X.shape), f"{n_resamples:,} shuffles")

    preprocessing = fit_preprocessing(data, preprocess)
    centred, mean = centre(preprocessing.treated.X)
    n, p = centred.shape
    units = find_units(data, groups)
    codes = units.of_row
    if groups is not None and not codes.any():
        raise InputError("groups must have at least two different labels.")
    order = as_generator(seed, 0).permutation(codes.max() + 1)
    labels = order[codes] % check_count(folds, "folds", 2)

    floor, n_varying = rounding_floor(centred, mean, preprocessing), int(centred.any(axis=0).sum())
    squares, rank = _noise_squares(centred, floor, min(row_codes(data.X).max(), n_varying))
    most = min(n_components, len(squares) - 1, n - np.bincount(labels).max() - 1)
    if most < 1:
        raise InputError(
            f"These data ({n} samples × {p} variables) have rank {rank} once centred, too little "
            "to tell components from noise. Give the number of components yourself."
        )

    criteria = malinowski(squares, max(n - 1, n_varying))
    shuffled = shuffles(centred, codes, n_resamples, as_generator(seed, 1))
    limit = parallel_limits(shuffled, most, level)
    fixed, learning = split_steps(parse_steps(preprocess, data))
    with naming_samples(data.samples, "training set"):
        press = cross_validated_press(fit_steps(fixed, data.X)[1], most, labels, learning, floor)
    eigenvalues = np.append(np.nan, squares[:most]) / (n - 1)
    return RankEstimate(
        data=data,
        eigenvalues=eigenvalues,
        explained=eigenvalues * (n - 1) / squares.sum(),
        **{name: curve[: most + 1] for name, curve in criteria.items()},
        shuffled=np.append(np.nan, limit) / (n - 1),
        rmsecv=np.sqrt(press / centred.size),
        numerical_rank=rank,
        level=level,
        options={
            "preprocess": describe_steps((*fixed, *learning)),
            "samples": str(units),
            "folds": int(labels.max()) + 1,
            "n_resamples": n_resamples,
            "seed": seed,
        },
    )


def _noise_squares(centred: Array, floor: float, possible: int) -> tuple[Array, int]:
    """The squared singular values that signal or noise fills, and the numerical rank."""
    squares = np.linalg.svdvals(centred if len(centred) > centred.shape[1] else centred.T) ** 2
    rank = int(np.sum(squares > floor))
    # A few zeros come from constraints, such as SNV's, and say nothing about the noise. When most
    # are zero, the data have no noise but rounding.
    if 0 < rank <= possible / 2:
        return np.maximum(squares[:possible], floor), rank
    return squares[:rank], rank
