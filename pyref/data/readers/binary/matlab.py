"""MATLAB and Octave .mat files, with structs, cells and PLS_Toolbox data sets."""

import struct
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse

from pyref.data.readers import limits
from pyref.data.readers.binary.matrix import Matrix, Unreadable
from pyref.data.readers.binary.pls_toolbox import is_toolbox_dataset, toolbox_matrices
from pyref.data.readers.options import Options
from pyref.errors import InputError, import_extra

_HEADER_BYTES = 128
_COMPRESSED = 15  # miCOMPRESSED, in MathWorks' "MAT-File Format"
_OPAQUE = "a MATLAB table, string or other object; save it as a matrix or a cell array of char"


def load(path: Path, options: Options) -> dict[str, Matrix | Unreadable]:
    """Every array in the file. A field is named ``s.field`` and a cell ``c.1``."""
    with path.open("rb") as file:
        start = file.read(_HEADER_BYTES)
    if start.startswith((b"# ", b"Octave-1-", b"\x1f\x8b", b"\x89HDF")):
        raise InputError(
            "This is one of Octave's own formats, not MATLAB's. "
            f'In Octave, save it again with: save("-v7", "{path.name}")'
        )
    with limits.parsing("a MATLAB file"):
        version, _ = scipy.io.matlab.matfile_version(path)
        parts: dict[str, Matrix | Unreadable] = {}
        for name, value in _hdf5_variables(path) if version == 2 else _variables(path, version):
            try:
                parts |= dict(_flatten(name, value(), options))
            except (InputError, MemoryError):
                raise
            except Exception as error:  # the other variables may be all that is wanted
                parts[name] = Unreadable(f"not readable ({error})")
        return parts


def _variables(path: Path, version: int) -> Iterator[tuple[str, Callable[[], Any]]]:
    """Each variable's name, and a function that loads it alone."""
    with path.open("rb") as file:
        if version == 1:
            sources = dict(scipy.io.matlab.varmats_from_mat(file))
            limits.check_unpacked(sum(_unpacked_size(one.getvalue()) for one in sources.values()))
        else:
            sources = {name: path for name, *_ in scipy.io.whosmat(file)}
    for name in (name for name in sources if name[:1].isalpha()):
        yield name, partial(lambda name: _plain(scipy.io.loadmat(sources[name])[name]), name)


def _unpacked_size(content: bytes) -> int:
    """Of a file with one variable, whose tag gives its size. A compressed one holds a second."""
    tag = struct.Struct("<II" if content[126:128] == b"IM" else ">II")
    element, size = tag.unpack_from(content, _HEADER_BYTES)
    if len(content) <= _HEADER_BYTES + size:  # the tag has 8 bytes, and padding may be absent
        raise EOFError("it is cut short")
    if element == _COMPRESSED:
        _, size = tag.unpack(zlib.decompressobj().decompress(content[_HEADER_BYTES + 8 : 4096], 8))
    return size


def _plain(value: Any) -> Any:
    """SciPy's objects as arrays, with a dict for a struct and an object array for a cell."""
    if scipy.sparse.issparse(value):
        limits.check_unpacked(8 * value.shape[0] * value.shape[1])
        return value.toarray()
    if isinstance(value, scipy.io.matlab.MatlabOpaque | scipy.io.matlab.MatlabFunction):
        return Unreadable(_OPAQUE)
    value = np.asarray(value)
    if value.dtype.names:
        structs = [{k: _plain(item[k]) for k in value.dtype.names} for item in value.ravel("F")]
        return structs[0] if len(structs) == 1 else np.fromiter(structs, dtype=object)
    if value.dtype == object:
        cells = (np.empty(0) if cell is None else _plain(cell) for cell in value.flat)
        return np.fromiter(cells, dtype=object).reshape(value.shape)
    return value


def _hdf5_variables(path: Path) -> Iterator[tuple[str, Callable[[], Any]]]:
    """The same for version 7.3, which is HDF5 with every array's dimensions reversed."""
    h5py = import_extra("h5py", "hdf5")
    with h5py.File(path, "r") as file:
        sizes: list[int] = []
        file.visititems(lambda _, node: sizes.append(getattr(node, "nbytes", 0)))
        limits.check_unpacked(sum(sizes))
        for name in (name for name in file if name[0] != "#"):
            yield name, partial(_from_hdf5, file[name])


def _from_hdf5(node: Any) -> Any:
    if "MATLAB_sparse" in node.attrs:
        return _sparse_from_hdf5(node)
    if hasattr(node, "items"):
        return {name: _from_hdf5(child) for name, child in node.items()}
    if "MATLAB_object_decode" in node.attrs:
        return Unreadable(_OPAQUE)
    if node.attrs.get("MATLAB_empty"):  # the data set holds the dimensions
        return np.empty(0)
    values = node[()].T
    if values.dtype == object:
        cells = (_from_hdf5(node.file[reference]) for reference in values.flat)
        return np.fromiter(cells, dtype=object).reshape(values.shape)
    if values.dtype.names:
        return values["real"] + 1j * values["imag"]
    if node.attrs.get("MATLAB_class") == b"char":
        rows = values.reshape(len(values), -1).astype("<u2")
        return np.array([row.tobytes().decode("utf-16-le", "replace") for row in rows])
    return values


def _sparse_from_hdf5(group: Any) -> np.ndarray:
    shape = (int(group.attrs["MATLAB_sparse"]), len(group["jc"]) - 1)
    limits.check_unpacked(8 * shape[0] * shape[1])
    values, rows, starts = (np.array(group.get(key, [])) for key in ("data", "ir", "jc"))
    return scipy.sparse.csc_array((values, rows.astype(int), starts.astype(int)), shape).toarray()


def _flatten(name: str, value: Any, options: Options) -> Iterator[tuple[str, Matrix | Unreadable]]:
    if isinstance(value, Unreadable):
        yield name, value
    elif isinstance(value, dict) and is_toolbox_dataset(value):
        yield from toolbox_matrices(name, value, options.include_all)
    elif isinstance(value, dict):
        for field, item in value.items():
            yield from _flatten(f"{name}.{field}", item, options)
    elif value.dtype.kind == "U":  # the rows of a char matrix are padded with spaces
        rows = np.char.rstrip(value) if value.size > 1 else value
        yield name, Matrix(rows.astype(object))
    elif value.dtype.kind == "c":
        yield name, Unreadable("an array of complex numbers")
    elif value.dtype != object:
        yield name, Matrix(value)
    elif all(isinstance(c, np.ndarray) and c.size <= (c.dtype.kind == "U") for c in value.flat):
        texts = ["".join(cell.flat) for cell in value.flat]  # each cell is empty, or one text
        yield name, Matrix(np.array(texts, dtype=object).reshape(value.shape))
    else:
        for position, cell in enumerate(value.ravel("F"), start=1):
            yield from _flatten(f"{name}.{position}", cell, options)
