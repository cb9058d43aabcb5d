"""Confidence limits for a PCA model, by the bootstrap."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from pyref.data.checks import DataLike, check_same_order
from pyref.data.dataset import Array
from pyref.decomposition.alignment import KEEP_COMPONENTS, aligning_rotation
from pyref.decomposition.axes import leading_axes
from pyref.decomposition.bootstrap.auto_limits import expanded_levels, variance_limits, whole_curve
from pyref.decomposition.bootstrap.draws import make_draws
from pyref.decomposition.bootstrap.fits import Fit, Problem
from pyref.decomposition.bootstrap.result import BootstrapPCA, LimitOptions
from pyref.decomposition.bootstrap.shortcuts import distinct_rows
from pyref.decomposition.pca import fit_pca
from pyref.preprocessing.pipeline import Preprocess, fit_steps
from pyref.resampling.streams import DEFAULT_SEED, Indices, Seed


def resample_pca(problem: Problem, options: LimitOptions) -> BootstrapPCA:
    r"""The method behind :func:`~pyref.bootstrap_pca`, once its arguments are checked.

    With :math:`f^*` the preprocessing fitted to a resample :math:`X^*`, and Q a rotation, (k, k),

    .. math::

        f^*(X^*) - 1 \bar x^{*\top} = U^* S^* P^{*\top}, \qquad
        T^* = (f^*(X) - 1 \bar x^{*\top}) P^*, \qquad P_b = P^* Q, \qquad T_b = T^* Q

    The loadings P are (p, k), and the scores T are (n, k). Z is X, perhaps in fewer columns.
    ``near`` and ``score_space`` only save time. A resample gives no fit if its last component is
    below ``floor``, which is rounding error. ``total`` is set only by our noise schemes.
    """
    model, k, steps, units = problem.model, problem.k, problem.steps, problem.draws.units
    near, floor, total, score_space = problem.near, model.floor, problem.total, problem.score_space

    def fit(Z: Array, samples: Indices) -> Fit | None:
        rows = units.rows_of(samples)  # 1. Resample: all the rows of each sample drawn.
        Z = fit_steps(steps, Z, rows)[1]  # 2. Preprocess, learning from those rows alone.
        A, mean = distinct_rows(Z, rows)  # 3. Centre: AᵀA is that of Z[rows] − mean.
        if len(A) <= k:
            return None
        squares, P = leading_axes(A, k, near=near)  # 4. Decompose: the first k of svd(A).
        T = Z @ P - mean @ P  # 5. Score every row, drawn or not.
        eigenvalues = squares / (len(rows) - 1)
        explained = eigenvalues / total if total else squares / np.vdot(A, A)
        return Fit(P, score_space.into(T), eigenvalues, explained) if squares[-1] > floor else None

    def align(fits: Fit, target: Fit) -> Fit:  # 6. Align, many fits at a time.
        size = np.sum(target.scores**2, axis=(-2, -1), keepdims=True)
        M_T, M_P = fits.scores.mT @ target.scores / size, fits.loadings.mT @ target.loadings / k
        Q = aligning_rotation(options.alignment, M_T, M_P)
        order = abs(Q) if options.alignment in KEEP_COMPONENTS else np.eye(k)
        variances = (np.vecmat(values, order) for values in (fits.eigenvalues, fits.explained))
        return Fit(fits.loadings @ Q, fits.scores @ Q, *variances)

    # The problem runs `fit` on the data sets of its scheme, once, and keeps the fits.
    own, left_out, nested = problem.fit_data(fit), None, None
    replicates = align(problem.fit_resamples(fit), own)
    if options.interval in ("auto", "bca") and problem.scheme == "rows":
        left_out = align(problem.fit_jackknife(fit), own)
    if options.interval == "studentized":
        nested = align(problem.fit_nested(fit), replicates.take(np.s_[:, None]))

    # 7. Read the limits of each quantity from its replicates.
    P, T, values, shares = quantities = problem.quantities(replicates, left_out, nested)
    swaps = problem.swap_rates * (options.alignment == "sign")
    freedom = units.count - len(problem.draws.strata)
    levels = expanded_levels(options.level, units.count, freedom, swaps)
    if options.interval == "auto":  # ours
        limits = [P.expanded(options.level, levels), T.expanded(options.level, levels)]
        limits += variance_limits(values, shares, problem.sample_scores, options.level)
    else:
        limits = [quantity.limits(options.interval, options.level) for quantity in quantities]
    if options.simultaneous:
        limits[0] = whole_curve(P, options.level, levels, freedom)
    again = partial(resample_pca, problem)
    return BootstrapPCA.of(problem, options, quantities, limits, levels, again)


def bootstrap_pca(
    X: DataLike,
    n_components: int,
    *,
    preprocess: Preprocess = None,
    scheme: str = "rows",
    alignment: str = "sign",
    interval: str = "auto",
    level: float = 0.95,
    simultaneous: bool = False,
    n_resamples: int = 1999,
    rng: Seed = DEFAULT_SEED,
    groups: ArrayLike | str | None = None,
    strata: ArrayLike | str | None = None,
    n_inner: int = 25,
    n_jobs: int = 1,
    indices: ArrayLike | None = None,
    normals: ArrayLike | None = None,
    inner_indices: ArrayLike | None = None,
    inner_normals: ArrayLike | None = None,
) -> BootstrapPCA:
    """Confidence limits for loadings, scores, eigenvalues and explained variance.

    Each resample is preprocessed, centred, decomposed, scored and aligned, in that order. The
    default limits are pyref's own; ``interval="bca"`` gives those of the source.

    Source: Babamoradi, van den Berg and Rinnan, "Confidence Intervals in PCA based on
    Bootstrapping" (CAC 2010).

    Args:
        X: Measurements in rows, (n, p).
        n_components: k.
        preprocess: Steps such as ``["msc"]``; see :func:`~pyref.fit_preprocessing`.
        scheme: ``rows`` draws samples. The others keep the samples and draw their noise:
            ``raw-residuals`` as the source does, and ``residuals`` or ``parametric`` with pyref's
            corrections.
        alignment: ``sign`` gives intervals for each component. ``reorder`` matches the components
            first. ``procrustes-scores``, ``procrustes-loadings`` and ``procrustes-combined`` give
            intervals for the subspace.
        interval: ``percentile``, ``basic``, ``normal``, ``studentized``, ``bca``, or ``auto``
            for the limits that covered best in simulation, for each quantity and scheme.
        level: The confidence level.
        simultaneous: Give each loading a band that holds for its whole curve at once.
        n_resamples: B.
        rng: A seed, a NumPy Generator, :func:`~pyref.r_seed`, :func:`~pyref.matlab_seed`, or
            None for a new seed.
        groups: Each row's sample, as labels or the name of a Dataset's column. Without it, repeated
            scans are found from the data. ``range(n)`` makes every row a sample.
        strata: A label per row, or the name of a Dataset's column. Samples are drawn within
            each stratum.
        n_inner: The number of resamples in each nested bootstrap.
        n_jobs: The number of worker processes. It does not change the result.
        indices: The samples of each resample, (B, samples), from 0, in place of random draws.
        normals: The standard normal numbers of the noise schemes, in place of random draws:
            (B, n, k) for ``residuals``, and (B, n, min(n − 1, p)) for ``parametric``.
        inner_indices: The same for the nested bootstrap: (B, inner, n), or (inner, n) to share.
        inner_normals: Likewise, (B, inner, n, ...), or (inner, n, ...) to share.
    """
    options = LimitOptions(alignment, interval, level, simultaneous)
    check_same_order(X, strata, "strata")
    model = fit_pca(X, n_components, preprocess=preprocess, groups=groups)
    given = indices, normals, inner_indices, inner_normals
    draws = make_draws(model, scheme, n_resamples, n_inner, rng, groups, strata, *given)
    return resample_pca(Problem(model, scheme, draws, n_jobs), options)
