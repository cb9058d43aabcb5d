"""Ways to make a new data set like the one in hand.

A data set is a matrix Z and the samples of it that are fitted. A scheme takes one, and gives a
function from a draw to a new one. Taking that new one in turn gives a nested bootstrap.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from pyref.data.dataset import Array
from pyref.data.units import Units
from pyref.decomposition.axes import positive_signs
from pyref.decomposition.bootstrap.draws import Draw
from pyref.decomposition.pca import PCA
from pyref.errors import InputError
from pyref.preprocessing.pipeline import describe_steps, fit_steps
from pyref.preprocessing.scatter import MSC
from pyref.preprocessing.steps import Step, centre
from pyref.resampling.streams import Indices

DataSet: TypeAlias = tuple[Array, Indices]
Resampler: TypeAlias = Callable[[Draw], DataSet]


def by_rows(Z: Array, samples: Indices) -> Resampler:
    """Draw the samples with replacement."""
    return lambda draw: (Z, samples[draw.samples])


def by_noise(
    Z: Array,
    samples: Indices,
    *,
    scheme: str,
    steps: Sequence[Step],
    units: Units,
    k: int,
    p: int,
    floor: float,
) -> Resampler:
    r"""Keep the fitted model :math:`1 \bar x^\top + T P^\top`, and put new noise in place of E.

    ``raw-residuals`` is the source's scheme, and draws the rows of E as they are. But residuals
    are smaller than the noise, and have no part within the model's plane. The other two schemes are
    ours, and correct both. With :math:`\nu = n - 1 - k` and standard normal G, the new noise is

    .. math::

        \sigma G_1 P^\top + \begin{cases}
            \sqrt{n / \nu}\; E[\text{rows}] & \text{residuals} \\
            G_2 S_2 V_2^\top / \sqrt{\nu} & \text{parametric}
        \end{cases} \qquad \sigma^2 = \frac{\lVert E \rVert^2}{\nu (p - k)}

    where :math:`E = U_2 S_2 V_2^\top`, and each column of U has its largest element positive.
    With repeated scans, n counts samples, and the noise that a sample's scans share is drawn once.
    """
    steps, treated = fit_steps(steps, Z)
    U, s, _ = np.linalg.svd(centre(treated)[0], full_matrices=False)
    U, s = U[:, : len(Z) - 1], s[: len(Z) - 1]
    U = U * positive_signs(U) * (s**2 > floor)
    # The noise goes back to the spectra as they were before the steps that learn, so that those
    # are fitted again. SVt is S Vᵀ in that form, and MSC's slopes are put back.
    Y, slopes = Z, np.ones((len(Z), 1))
    if steps and isinstance(steps[0], MSC):
        Y, slopes = steps[0].apply(Z), steps[0].offsets_and_slopes(Z)[1]
    SVt = U.T @ centre(Y)[0]
    E = U[:, k:] @ SVt[k:]
    fitted, Pt = Z - slopes * E, SVt[:k] / s[:k, None]

    # Each column of U varies between the samples and within them. Without scans, all is between.
    n, nu, nu_within = units.count, units.count - 1 - k, max(len(Z) - units.count, 1)
    between = np.minimum(units.sizes @ units.means(U[:, k:]) ** 2, 1)
    variances = np.array([between / nu, (1 - between) / nu_within])
    sigma = np.sqrt(variances @ s[k:] ** 2 / (p - k))
    pool = E if scheme == "raw-residuals" else _scaled(E, units, np.sqrt(n / nu), 1)

    def resample(draw: Draw) -> DataSet:
        G = draw.normals
        if scheme == "parametric":
            noise = _scaled(G[:, k:], units, *np.sqrt(variances)) @ SVt[k:]
        else:
            noise = pool[units.stand_ins(draw.samples)]
        if scheme != "raw-residuals":
            noise += _scaled(G[:, :k], units, *sigma) @ Pt
        noise *= slopes
        return np.add(fitted, noise, out=noise), samples

    return resample


def make_scheme(
    scheme: str, model: PCA, steps: Sequence[Step], units: Units
) -> Callable[[Array, Indices], Resampler]:
    """The named scheme, if it can be used with this model and these steps that learn."""
    if scheme == "rows":
        return by_rows
    k = model.n_components
    if min(len(model.all_eigenvalues), units.count - 1) <= k:
        raise InputError(
            f"The {scheme} scheme needs residuals, but {k} components fit the samples exactly. "
            "Use fewer components, or the rows scheme."
        )
    if not all(step.affine for step in steps[bool(steps) and isinstance(steps[0], MSC) :]):
        raise InputError(
            f"The {scheme} scheme cannot take noise back through {describe_steps(steps)}. Put SNV "
            "and MSC before centring and scaling, and SNV before MSC, or use the rows scheme."
        )
    p = int(model.centred.any(axis=0).sum())
    return partial(by_noise, scheme=scheme, steps=steps, units=units, k=k, p=p, floor=model.floor)


def _scaled(values: Array, units: Units, between: Array | float, within: Array | float) -> Array:
    """Each sample's mean row times one factor, plus what its scans leave of it times another."""
    if not units.joined:
        return between * values
    means = units.means(values)[units.of_row]
    return between * means + within * (values - means)
