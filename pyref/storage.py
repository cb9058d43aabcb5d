"""Save a model as plain, versioned JSON, and load it. Loading runs no code from the file."""

import hashlib
import json
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import pyref
from pyref.calibration.cls import MixtureModel
from pyref.calibration.first_format import FirstFormatModel
from pyref.calibration.latent import LatentModel
from pyref.calibration.linear import LinearModel
from pyref.calibration.model import Model, labels_after
from pyref.calibration.npls import NPLSModel
from pyref.data.dataset import Array, Dataset
from pyref.data.output import input_files, whole_file
from pyref.decomposition.distances import Subspace
from pyref.decomposition.pca import PCA
from pyref.errors import InputError
from pyref.preprocessing.pipeline import STEPS, Pipeline
from pyref.preprocessing.steps import Step
from pyref.validation.kernels.model import KernelModel

FORMAT, VERSION = "pyref-model", 2
UNSIGNED = "(checksum)"  # Stands where the checksum goes while that is worked out.

SHARED = ("x_mean", "y_mean", "error_sd")
LINEAR = ("path", *SHARED)
FACTORS = ("weights", "rotations", "loadings", "y_loadings", "scores")
# Each kind of model, and the arrays that it stores.
KINDS: dict[str, tuple[type[Model], tuple[str, ...]]] = {
    "latent": (LatentModel, (*LINEAR, *FACTORS, "explained_x", "explained_y", "saved_q")),
    "mixture": (MixtureModel, (*LINEAR, "pure_spectra")),
    "multiway": (NPLSModel, LINEAR),
    "linear": (LinearModel, LINEAR),
    "kernel": (KernelModel, ("treated", "dual_coefficients", *SHARED)),
}


def save_model(model: Any, path: str | Path) -> Path:
    """Write a fitted model, a PCA, or the model that :func:`pyref.calibrate` chose, as JSON.

    The file holds the preprocessing, the regression vectors and the variables' names, with every
    digit. For outlier checks it holds loadings and the calibration samples' distances, and for PLS
    and PCR their scores. It holds no sample names or y values.

    Two kinds of model are made of spectra, so their files hold those: CLS its pure spectra, and
    a Gaussian kernel its calibration spectra (for SVR, the support vectors).
    """
    model = getattr(model, "model", model)
    if not isinstance(model, Model | PCA):
        raise InputError(
            f"Only calibration models and PCA can be saved; got {type(model).__name__}."
        )
    text = json.dumps(_as_record(model), default=lambda value: value.tolist(), allow_nan=False)
    with whole_file(path, input_files(model)) as draft:
        draft.write_text(text.replace(UNSIGNED, _digest(text), 1) + "\n", encoding="utf-8")
    return Path(path).expanduser()


def load_model(path: str | Path) -> Any:
    """Read a model that :func:`save_model` or ``pyref calibrate`` wrote."""
    path = Path(path).expanduser()
    try:
        text = path.read_text(encoding="utf-8-sig")
        record = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is not a saved model, or is cut short: {error}") from None
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError(f"{path.name} is JSON, but not a model that pyref saved.")
    if record.get("version") not in range(1, VERSION + 1):
        raise InputError(
            f"{path.name} has format version {record.get('version')}; this pyref reads up to "
            f"version {VERSION}. Install a later release."
        )
    checksum = str(record.get("sha256"))
    if checksum != _digest(text.replace(checksum, UNSIGNED, 1)):
        raise InputError(f"{path.name} is damaged, or was edited: it does not match its checksum.")
    try:
        return _from_record(record, path)
    except KeyError as error:
        raise InputError(
            f"{path.name} uses {error}, which this pyref does not know. Install a later release."
        ) from None


def _digest(text: str) -> str:
    """White space does not count, so an editor may indent the file or change its line ends."""
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()


def _as_record(model: Model | PCA) -> dict[str, Any]:
    steps = model.preprocessing.steps if isinstance(model, PCA) else model.steps
    # A latent model's own arrays already hold its subspace.
    subspace = None if isinstance(model, LatentModel) else model.subspace
    return {
        "format": FORMAT,
        "version": VERSION,
        "sha256": UNSIGNED,
        "written_by": f"pyref {pyref.__version__}",
        **(_pca_record(model) if isinstance(model, PCA) else _calibration_record(model)),
        "variables": model.data.variables,
        "further_modes": model.data.X.shape[2:],
        "axis": model.data.axis,
        "axis_label": model.data.axis_label,
        "steps": [_step_record(step) for step in steps],
        "subspace": subspace and _subspace_record(subspace),
    }


def _pca_record(model: PCA) -> dict[str, Any]:
    arrays = {name: getattr(model, name) for name in ("eigenvalues", "explained")}
    arrays["saved_eigenvalues"] = model.all_eigenvalues
    return {"kind": "pca", "method": "PCA", "responses": [], "arrays": arrays}


def _calibration_record(model: Model) -> dict[str, Any]:
    kind = next(name for name, (cls, _) in KINDS.items() if isinstance(model, cls))
    if isinstance(model, LatentModel):
        Q = [model.subspace_of(a).q for a in range(model.n_components + 1)]
        model = replace(model, saved_q=np.array(Q))
    if isinstance(model, KernelModel):
        model = _fewest_spectra(model)
    return {
        "kind": kind,
        "method": model.method,
        "responses": model.data.responses,
        "y_is_vector": model.y_is_vector,
        "n_samples": model.n_samples if len(model.data.X) else model.counted_samples,
        **_particulars(model),
        "arrays": {name: getattr(model, name) for name in KINDS[kind][1]},
    }


def _subspace_record(subspace: Subspace) -> dict[str, Any]:
    """Only PCA planes are stored, and their rotations are their loadings."""
    return {name: value for name, value in vars(subspace).items() if name != "rotations"}


def _fewest_spectra(model: KernelModel) -> KernelModel:
    """The same predictions from the spectra that count. A linear kernel needs only their sum."""
    alpha, spectra = model.dual_coefficients, model.treated
    if "gamma" not in model.parameters or not alpha.any():
        return replace(model, treated=(alpha @ spectra)[None], dual_coefficients=np.ones(1))
    return replace(model, treated=spectra[alpha != 0], dual_coefficients=alpha[alpha != 0])


def _particulars(model: Model) -> dict[str, Any]:
    """What only some kinds of model have, apart from their arrays."""
    record: dict[str, Any] = {}
    if isinstance(model, KernelModel):
        record["intercept"], record["parameters"] = model.intercept, dict(model.parameters)
        record["tuning"] = None if model.tuning is None else model.tuning.to_dict("list")
        record["folds"] = model.folds
    if isinstance(model, LinearModel):
        # JSON has no infinity, which a continuum's power and a mixture's bounds can be.
        record["options"] = {k: "inf" if v == np.inf else v for k, v in model.options.items()}
        record["count_label"] = model.count_label
        record["applies_to"], record["intercept"] = model.applies_to, model.intercept()
        record["coefficients"] = model.coefficients()
    if isinstance(model, MixtureModel):
        record["bounds"] = np.where(np.isfinite(model.bounds), model.bounds, None)  # type: ignore[call-overload]
    if isinstance(model, NPLSModel):
        record["mode_weights"] = model.weights
    return record


def _step_record(step: Step) -> dict[str, Any]:
    if type(step) is not STEPS.get(step.name):
        raise InputError(
            f"A saved model holds no code, so it cannot hold your own step {step.name}. "
            "Apply that to the spectra yourself, before fitting and before predicting."
        )
    options = step.options()
    learned = {f.name: getattr(step, f.name) for f in fields(step) if f.name not in options}
    return {"name": step.name, "options": options, "learned": learned}


def _from_record(record: dict[str, Any], path: Path) -> Model | PCA:
    p, m = len(record["variables"]), len(record["responses"])
    data = Dataset(
        np.empty((0, p, *record["further_modes"])),
        np.empty(0 if record["y_is_vector"] else (0, m)) if m else None,
        variables=record["variables"],
        responses=record["responses"],
        axis=None if record["axis"] is None else np.array(record["axis"], dtype=float),
        axis_label=record["axis_label"],
        sources=(path,),
    )
    steps = tuple(
        STEPS[step["name"]](**step["options"], **_arrays(step["learned"]))
        for step in record["steps"]
    )
    arrays, subspace = _arrays(record["arrays"]), None
    if stored := _arrays(record.get("subspace") or {}):  # Version 1 has none.
        n, floor = int(stored.pop("n_samples")), float(stored.pop("floor"))
        subspace = Subspace(rotations=stored["loadings"], n_samples=n, floor=floor, **stored)
    if record["kind"] == "pca" and subspace:
        return _loaded_pca(Pipeline(steps, data, labels_after(steps, data)), subspace, arrays)
    cls, count = KINDS[record["kind"]][0], record.get("n_samples")
    if cls is LatentModel and record["version"] == 1:
        cls, count = FirstFormatModel, len(arrays["scores"])
    own = _kernel_fields(record) | arrays if cls is KernelModel else _linear_fields(record, arrays)
    own |= {"counted_samples": count, "saved_subspace": subspace}
    return cls(method=record["method"], data=data, steps=steps, **own)


def _loaded_pca(preprocessing: Pipeline, subspace: Subspace, arrays: dict[str, Any]) -> PCA:
    p, k = subspace.loadings.shape
    return PCA(
        scores=np.empty((0, k)),
        loadings=subspace.loadings,
        mean=subspace.mean,
        centred=np.empty((0, p)),
        floor=subspace.floor,
        preprocessing=preprocessing,
        data=preprocessing.data,
        saved_subspace=subspace,
        **arrays,
    )


def _kernel_fields(record: dict[str, Any]) -> dict[str, Any]:
    tuning = None if record["tuning"] is None else pd.DataFrame(record["tuning"])
    own = {name: record[name] for name in ("intercept", "parameters", "folds")}
    return own | {"tuning": tuning}


def _linear_fields(record: dict[str, Any], arrays: dict[str, Array]) -> dict[str, Any]:
    counts, p, m = arrays["path"].shape
    own: dict[str, Any] = {**arrays, "treated": np.empty((0, p))}
    if record["kind"] == "mixture":
        bounds = np.array(record["bounds"], dtype=float).reshape(2, m)
        own["bounds"] = np.where(np.isnan(bounds), [[-np.inf], [np.inf]], bounds)
    if record["kind"] == "multiway":
        own["weights"] = tuple(map(np.array, record["mode_weights"]))
        own["scores"] = np.empty((0, counts - 1))
    options = {name: np.inf if each == "inf" else each for name, each in record["options"].items()}
    return own | {"options": options, "count_label": record["count_label"]}


def _arrays(saved: dict[str, Any]) -> dict[str, Array]:
    return {name: np.array(each, dtype=float) for name, each in saved.items() if each is not None}
