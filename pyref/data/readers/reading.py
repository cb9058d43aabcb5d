"""From paths to a data set: read each source, stack them, find y, and narrow."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from pyref.data.dataset import Dataset
from pyref.data.readers.containers import LAYOUT_OPTIONS, layout_options, load_parts
from pyref.data.readers.options import Names, Options, as_names, spell
from pyref.data.readers.responses import join_file, with_responses
from pyref.data.readers.selection import choose_variables, narrow
from pyref.data.readers.stacking import read_all
from pyref.data.readers.tables.table import Table
from pyref.errors import InputError, naming

Source: TypeAlias = str | PathLike[str] | Dataset


def read(
    source: Source | Sequence[Source],
    y: Names = None,
    *,
    sheet: Names = None,
    pick: Names = None,
    y_file: str | Path | None = None,
    y_name: Names = None,
    id_column: str | int | None = None,
    variables: Names = None,
    set_aside: Names = None,
    axis: str | None = None,
    axis_unit: str | None = None,
    axis_range: str | Sequence[float] | Sequence[str | Sequence[float]] | None = None,
    exclude: Names = None,
    missing: str = "error",
    include_all: bool = False,
    by_position: bool = True,
    transpose: bool | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read a text table, a workbook, an image, an instrument's file, or MATLAB, R or NumPy data.

    The layout is found from the file's numbers. Where it can be read in two ways, an error names
    the option that decides. Lists of columns or samples also take ``"a,b,c"`` and ``"first:last"``.

    Args:
        source: A file, a folder with one spectrum in each file, or a data set to which the
            selections apply. Several are stacked, with the annotation ``origin``.
        y: The responses: columns beside X, another sheet or array, or ``"NAME:COLUMN"`` of one.
        sheet: The sheet that holds X, if several could. Several are stacked.
        pick: The same for arrays and data frames. In a folder of text files, the column to take.
        y_file: A second file, with responses or classes. Its rows are matched by sample name.
        y_name: A new name for each response.
        id_column: The column or array of sample names.
        variables: The columns of X, in this order.
        set_aside: Columns to keep out of X.
        axis: The array or column of wavelengths, or evenly spaced ones as ``"first:last"``.
        axis_unit: Their unit, such as ``"nm"``.
        axis_range: The part of the axis to keep, such as ``(1100, 1400)``, or several parts.
        exclude: Samples to leave out.
        missing: ``"error"``, ``"drop-samples"``, ``"drop-variables"`` or ``"keep"``.
        include_all: Whether to read what the owner of a PLS_Toolbox object excluded.
        by_position: Whether responses that have no sample names may be matched by row order.
        transpose: Whether the file has one sample in each column. By default its numbers decide.
        header: Whether the first row names the columns.
        skip_rows: The number of lines above the table.
        separator: The mark between cells, ``"tab"`` or ``"space"``.
        decimal: ``"."`` or ``","``. Once it is given, the other mark separates thousands.
        encoding: The encoding of text that is not UTF-8, UTF-16 or Windows-1252.

    Returns:
        The data. Columns that are neither X nor y are its ``annotations``, and its
        ``description`` says how the file was read.
    """
    options = Options.checked(locals())
    if pick is not None and sheet is not None:
        raise InputError("pick and sheet are two names of one option. Give one of them.")
    picks, requests = as_names(sheet if pick is None else pick), as_names(y)
    given = [source] if isinstance(source, str | PathLike | Dataset) else source
    sources = [item if isinstance(item, Dataset) else Path(item).expanduser() for item in given]
    y_path = None if y_file is None else Path(y_file).expanduser()
    _check_options_apply(sources, y_path, options)
    # NumPy and pandas warn of gaps and of text among numbers, which are reported by row and column.
    with warnings.catch_warnings(action="ignore"):
        if y_path is None:
            data = read_all(sources, picks, requests, options)
        else:
            data = _read_with_y_file(sources, picks, y_path, requests, options)
    with naming(data.name):
        data = replace(data, responses=as_names(y_name) or data.responses)
        return narrow(data, options, check_y=bool(requests))


def _read_with_y_file(
    sources: list[Path | Dataset],
    picks: Sequence[str],
    y_path: Path,
    requests: Sequence[str],
    options: Options,
) -> Dataset:
    own = Options(
        decimal=options.decimal, encoding=options.encoding, include_all=options.include_all
    )
    with naming(y_path.name):
        side = load_parts(y_path, own)
    # set_aside may name columns of either file, or of both.
    there = {name for t in side.values() if isinstance(t, Table) for name in t.names}
    shared = {name for name in options.set_aside if name in there and not name.isdecimal()}
    aside = tuple(name for name in options.set_aside if name not in shared)
    data = read_all(sources, picks, (), replace(options, set_aside=aside, y_file=y_path))
    data = choose_variables(data, Options(set_aside=tuple(shared & set(data.variables))))
    with naming(y_path.name):
        data, requests = join_file(data, side, y_path, requests, options)
        return with_responses(data, requests, options)


def _check_options_apply(sources: list[Any], y_path: Path | None, options: Options) -> None:
    if not sources:
        raise InputError("No file was given.")
    paths = [item for item in [*sources, y_path] if isinstance(item, Path)]
    if options.include_all and not any(p.suffix.lower() == ".mat" or p.is_dir() for p in paths):
        raise InputError(f"{spell('include_all', True)} means nothing in {sources[0].name}.")
    usable = {name for item in sources if isinstance(item, Path) for name in layout_options(item)}
    usable |= layout_options(y_path) & {"decimal", "encoding"} if y_path else set()
    for name in sorted(LAYOUT_OPTIONS - usable):
        if (value := getattr(options, name)) is not None:
            raise InputError(f"{spell(name, value)} means nothing in {sources[0].name}.")
