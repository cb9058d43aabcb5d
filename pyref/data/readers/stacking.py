"""Put the samples of several files or arrays under one another."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from pyref.data.dataset import Dataset, numbered
from pyref.data.readers.containers import IMAGES, LAYOUT_OPTIONS, layout_options
from pyref.data.readers.names import Index, pattern
from pyref.data.readers.options import Options, spell
from pyref.data.readers.selection import take_variables
from pyref.data.readers.sources import read_source
from pyref.data.readers.tables.cells import labels
from pyref.data.readers.tables.orientation import IN_COLUMNS
from pyref.errors import InputError, listing, naming

Names = Sequence[str]


def read_all(sources: list[Path | Dataset], picks: Names, y: Names, options: Options) -> Dataset:
    """Every picked part of every source, and of every file in a folder."""
    files = [file for source in sources for file in _files(source, options.y_file)]
    unread = [source.name for source, is_read in files if not is_read]
    items, pieces = [source for source, is_read in files if is_read], []
    for source, pick in product(items, picks or [""]):
        in_folder = source not in sources
        is_column = in_folder and pick and layout_options(source) == LAYOUT_OPTIONS
        own_pick, own = None if is_column else pick or None, replace(options, in_folder=in_folder)
        with naming(source.name):
            data = read_source(source, own_pick, y, own)
            data = data.take([Index(data.samples, "column").one(pick)]) if is_column else data
        if len(data.X) == 1 and (in_folder or (items[1:] and IN_COLUMNS in data.description)):
            data = replace(data, samples=(source.stem,))
        origin = [source.name] * (len(items) > 1) + [pick] * (len(picks) > 1)
        pieces.append((":".join(origin), data))
    if len(pieces) > 1:
        is_alike = in_folder and len({piece.samples for _, piece in pieces}) == 1 < len(data.X)
        if is_alike and IN_COLUMNS in data.description:  # as Absorbance, Reference and Dark are
            raise InputError(
                f"Each file has the columns {listing(data.samples)} beside its axis. "
                f"Choose one, as in {spell('pick', data.samples[0])}."
            )
        data = replace(_stack(pieces), name=", ".join(source.name for source in sources))
    note = f"\nOther files, not read: {listing(unread)}" if unread else ""
    return replace(data, description=data.description + note)


def _files(source: Path | Dataset, but: str | Path | None) -> list[tuple[Any, bool]]:
    """A folder's files in the order of their names, and whether each is of the commonest kind."""
    if not (isinstance(source, Path) and source.is_dir()):
        return [(source, True)]
    paths = [p for p in source.iterdir() if p.is_file() and not p.name.startswith((".", "~$"))]
    paths = [p for p in paths if not (but and p.samefile(but))]
    paths.sort(key=lambda p: re.sub(r"\d+", lambda digits: digits[0].zfill(20), p.name.lower()))
    kinds = {p: pattern(p.suffix.lower()) for p in paths if p.stem.lower() != "readme"}
    if not kinds or (usual := Counter(kinds.values()).most_common(1)[0][0]) in IMAGES:
        raise InputError(f"{source.name}: The folder holds no files of spectra.")
    return [(path, kinds.get(path) == usual) for path in paths]


def _stack(pieces: list[tuple[str, Dataset]]) -> Dataset:
    """One data set, with the annotation ``origin``. Samples without names are numbered through."""
    origins, first = [origin for origin, _ in pieces], pieces[0][1]
    parts, samples = [], list[str]()
    for origin, data in pieces:
        with naming(origin):
            parts.append(_like(data, first, origins[0]))
        through = map(str, range(len(samples) + 1, len(samples) + len(data.X) + 1))
        samples += through if data.samples == numbered(len(data.X)) else data.samples
    columns = {}
    for key in dict.fromkeys(key for data in parts for key in data.annotations):
        each = [data.annotations.get(key, np.full(len(data.X), np.nan)) for data in parts]
        if any(values.dtype.kind not in "biuf" for values in each):
            each = [np.array(labels(values.tolist()), dtype=object) for values in each]
        columns[key] = np.concatenate(each)
    origin_of_each = np.array(origins, dtype=object).repeat([len(data.X) for data in parts])
    columns["source" if "origin" in columns else "origin"] = origin_of_each
    notes = dict.fromkeys(line for data in parts for line in data.description.splitlines())
    kept = [line for line in notes if not line.startswith(("Sample names", "X: "))]
    return replace(
        first,
        X=np.concatenate([data.X for data in parts]),
        y=None if first.y is None else np.concatenate([np.asarray(data.y) for data in parts]),
        samples=tuple(samples),
        annotations=columns,
        description="\n".join([f"Stacked: {listing(origins, most=6)}", *kept]),
        sources=tuple(dict.fromkeys(path for data in parts for path in data.sources)),
    )


def _like(data: Dataset, first: Dataset, first_origin: str) -> Dataset:
    """With the variables of the first piece, in its order."""
    if data.responses != first.responses:
        raise InputError(f"Its responses are not those of {first_origin}. Name them with y= (--y).")
    has_axes = data.axis is not None and first.axis is not None
    own, wanted = (np.asarray(d.axis if has_axes else d.variables) for d in (data, first))
    if data.X.shape[1:] == first.X.shape[1:]:
        order = own.argsort(kind="stable")[wanted.argsort(kind="stable").argsort()]
        rounding = np.ptp(wanted) / len(wanted) / 20 if has_axes else 0
        if (abs(own[order] - wanted) <= rounding if has_axes else own[order] == wanted).all():
            return take_variables(data, order)
    raise InputError(
        f"It cannot be stacked under {first_origin}, whose variables are "
        f"{listing(first.variables, most=6)}. Its own are {listing(data.variables, most=6)}. "
        "Leave it out, or if they share some positions, keep those with axis_range= (--axis-range)."
    )
