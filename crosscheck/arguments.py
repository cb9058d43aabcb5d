"""The inputs of a user's function, from text, from files and from Python."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import pyref
from crosscheck.task import Array, Values
from pyref.errors import InputError

FILE_AND_NAME = re.compile(r"(.+\.[A-Za-z]\w{1,4})(?::([^\\/]+))?")
HOLDS_ARRAYS = (".mat", ".npz", ".rdata", ".rda", ".h5", ".hdf5")
Read = Callable[..., Any]


def parse_arguments(texts: Iterable[str], read: Read = pyref.read) -> Values:
    """From ``NAME=VALUE``. A value is a number, true, false, a [list], a file or text."""
    arguments = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals) or name in arguments:
            raise InputError(f"Give each argument once, as NAME=VALUE; got {text!r}.")
        arguments[name] = _literal(value)
    return as_inputs(with_files_read(arguments, Path(), read))


def with_files_read(arguments: Mapping[str, Any], folder: Path, read: Read = pyref.read) -> Values:
    """Text of the form ``FILE`` or ``FILE:NAME`` gives way to that file's numbers."""
    return {
        name: _numbers_in(folder / found[1], found[2], read)
        if isinstance(value, str) and (found := FILE_AND_NAME.fullmatch(value))
        else value
        for name, value in arguments.items()
    }


def as_inputs(arguments: Mapping[str, Any]) -> Values:
    """Text, Python's own numbers, and arrays. All real arrays but NumPy's integers are doubles."""
    if not isinstance(arguments, Mapping):
        raise InputError("Each case must be a dict of the arguments' names and values.")
    inputs = {}
    for name, value in arguments.items():
        try:
            values = np.asarray(value.X if isinstance(value, pyref.Dataset) else value)
        except ValueError as error:
            raise InputError(f"The rows of the argument {name} differ in length.") from error
        if not isinstance(value, str) and values.dtype.kind not in "biuf":
            raise InputError(f"The argument {name} must be text, or hold real numbers only.")
        if values.ndim == 0:
            inputs[name] = values.item()
        else:
            keeps_type = values.dtype == bool or isinstance(value, np.ndarray)
            inputs[name] = (
                values if keeps_type and values.dtype.kind != "f" else values.astype(float)
            )
    return inputs


def _literal(text: str) -> Any:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    for kind in (int, float, json.loads) if text.startswith("[") else (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    if text.startswith("[") or re.fullmatch(r"-?\d+(,\d+)+", text):
        raise InputError(f"Write a number as 0.5 and a list as [1, 2.5]; got {text}.")
    return text


def _numbers_in(path: Path, name: str | None, read: Read) -> Array:
    """A single row or column becomes a vector."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    choice = {"pick": name} if path.suffix.lower() in HOLDS_ARRAYS else {"variables": [name]}
    numbers = partial(read, path, missing="keep", **choice if name else {})
    try:
        return numbers().X.squeeze()
    except InputError:  # A lone column may be one curve or many samples, but it is the same vector.
        with suppress(InputError):
            if (X := numbers(transpose=False).X).shape[1:] == (1,):
                return X[:, 0]
        raise
