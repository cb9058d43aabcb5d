"""JCAMP-DX, GRAMS SPC and Bruker OPUS files, each through a library of the extra 'instruments'."""

import io
import re
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from pyref.data.dataset import numbered
from pyref.data.decoding import file_text
from pyref.data.readers.binary.matrix import Matrix
from pyref.data.readers.limits import parsing
from pyref.data.readers.names import unit_label
from pyref.errors import InputError, import_extra

_MAKERS = {".asd": "ASD", ".spa": "OMNIC", ".spg": "OMNIC", ".sp": "PerkinElmer", ".wdf": "WiRE"}
_MAKERS |= {".jws": "JASCO", ".dsw": "Cary", ".bsw": "Cary", ".spc": "Shimadzu or early GRAMS"}
_EXPORT = "Export it as text, or as JCAMP-DX with one spectrum in each file."
_OPUS_UNITS = {"WN": "1/cm", "MI": "µm"}
# Single-channel spectra, interferograms and phases, from which OPUS computes the spectrum.
_OPUS_RAW = re.compile(r"sm|rf|(?:ig|ph|pw)\w*|match\w*|\w+_\d+")


def instrument_loader(path: Path) -> Callable[[Path], dict[str, Matrix]] | None:
    """The loader for a file that begins like an instrument's, or None."""
    with path.open("rb") as file:
        start = file.read(512)
    if start.startswith(b"\n\n\xfe\xfe"):
        return _opus
    if re.match(rb"(?:\xef\xbb\xbf)?\s*## ?TITLE *=", start, re.IGNORECASE):
        return _jcamp
    if path.suffix.lower() == ".spc" and start[1:2] in (b"K", b"L") and b"\0" in start:
        return _spc
    if b"\0" in start and (maker := _MAKERS.get(path.suffix.lower())):
        raise InputError(f"{path.name} is in the format of {maker}, which is not read. {_EXPORT}")
    return None


def _jcamp(path: Path) -> dict[str, Matrix]:
    jcamp = import_extra("jcamp", "instruments")
    lines = re.sub(r"\$\$.*", "", file_text(path)).splitlines()  # $$ starts a comment
    with parsing("JCAMP-DX that the package jcamp reads"), redirect_stdout(io.StringIO()) as faults:
        content = jcamp.read(lines)
    blocks = [block for block in content.get("children", [content]) if len(block["y"])]
    if not blocks:
        raise InputError(f"This JCAMP-DX file has no XYDATA, and NTUPLES are not read. {_EXPORT}")
    # The library prints a failed check, and goes on.
    if re.search("Y-Check|Mismatch", faults.getvalue()):
        raise InputError(f"The numbers in this JCAMP-DX file fail their own checks. {_EXPORT}")
    spectra = [_spectra(block["x"], block["y"], str(block.get("xunits", ""))) for block in blocks]
    return dict(zip(numbered(len(spectra)), spectra, strict=True))


def _spc(path: Path) -> dict[str, Matrix]:
    spcfile = import_extra("spcfile", "instruments")
    with parsing("an SPC file"):
        file = spcfile.SPCFile(path)
    if len(file) > 1 and not file.has_shared_x:
        raise InputError(f"Each spectrum in this SPC file has an axis of its own. {_EXPORT}")
    return {path.stem: _spectra(file[0].x, [spectrum.y for spectrum in file], file.x_unit)}


def _opus(path: Path) -> dict[str, Matrix]:
    brukeropus = import_extra("brukeropus", "instruments")
    with parsing("an OPUS file"):
        file = brukeropus.read_opus(path)
        keys = [key for key in file.all_data_keys if not _OPUS_RAW.fullmatch(key)]
        blocks = {key: getattr(file, key) for key in keys or {"sm"} & set(file.all_data_keys)}
        return {k: _spectra(b.x, b.y, _OPUS_UNITS.get(b.dxu, b.dxu)) for k, b in blocks.items()}


def _spectra(axis: ArrayLike, values: ArrayLike, unit: str) -> Matrix:
    title = unit_label(unit) or unit or "Variable"
    return Matrix(np.atleast_2d(values), axes={1: np.asarray(axis, float)}, titles={1: title})
