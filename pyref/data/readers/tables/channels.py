"""Decide which numeric columns of a table are the channels, and find their axis."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pyref.data.dataset import Array
from pyref.data.readers import evidence
from pyref.data.readers.names import NAMES_NO_MEASUREMENT, NAMES_SAMPLES, unit_label
from pyref.data.readers.options import spell, take_all
from pyref.data.readers.tables.cells import NUMBER, kind, numbers_in
from pyref.data.readers.tables.table import Table
from pyref.errors import InputError

_NUMBERED_NAME = re.compile(
    r"(.*?)(\d{3,}_\d+|\d+(?:[.,]\d+(?:[eE][+-]\d+)?)?)([ ._]?(?:cm[-.⁻][1¹]|1/cm)|\D*)", re.DOTALL
)
_SERIES_LENGTH = 8


def find_channels(table: Table, free: list[int]) -> list[int]:
    """The columns of X, among those that have no other role.

    Names that form a series, such as 900, 902, ... or V1, V2, ..., mark the channels. Without a
    series, every column of numbers is a variable, unless it counts, dates or classes the rows.
    """
    numeric = sorted(set(free) & set(table.numeric))
    if table.header is None:
        _check_unnamed_edges(table, numeric)
        return numeric
    if series := _series(table, free, len(numeric)):
        return _without_strays(table, series)
    names = table.names
    has_x = "x" in map(str.lower, names)  # Y is yttrium, and x, y may be coordinates
    columns = [j for j in numeric if has_x or names[j] != "y"]
    for words in (NAMES_SAMPLES, NAMES_NO_MEASUREMENT):
        columns = [j for j in columns if not words.fullmatch(names[j])]
    measured = [j for j in columns if not evidence.labels_rows(table.numbers[:, j])]
    return measured if len(measured) >= max(2, len(columns) / 2) else columns


def find_axis(names: Sequence[str], decimal: str = "") -> tuple[Array | None, str]:
    """The positions in names such as 900 or '900 nm', and their label. 1, 2, 3 is no axis."""
    affixes = {_split(name)[0] for name in names}
    if len(affixes) != 1 or (affix := affixes.pop()) is None:
        return None, "Variable"
    axis, unit = name_numbers(names, decimal), unit_label(affix[1]) or unit_label(affix[0])
    counts = axis[0] in (0, 1) and (np.diff(axis) == 1).all()
    is_axis = unit or (not counts and (not any(affix) or evidence.is_ordered(axis, least=3)))
    return (axis, unit or "Variable") if is_axis and np.isfinite(axis).all() else (None, "Variable")


def header_axis(table: Table, columns: list[int]) -> Array | None:
    """The positions in the header, if they could be wavelengths, unlike times or doses."""
    names = [table.names[j] for j in _series(table, columns, len(columns))] if table.header else []
    axis = name_numbers(names)
    is_ordered = len(axis) > 1 and abs(np.sign(np.diff(axis)).mean()) > 0.5
    is_axis = is_ordered and _are_positions(names) and not evidence.starts_at_origin(axis)
    return axis if is_axis else None


@lru_cache(maxsize=100_000)
def _split(name: str) -> tuple[tuple[str, str] | None, str]:
    """The text before and after a name's number, and that number."""
    if kind(name) == NUMBER:
        return ("", ""), name
    match = _NUMBERED_NAME.fullmatch(name) if len(name) < 100 else None
    return ((match[1], match[3]), match[2].replace("_", ".")) if match else (None, "")


def name_numbers(names: Sequence[str], decimal: str = "") -> Array:
    """The number in each name, or NaN."""
    return numbers_in([_split(name)[1] for name in names], decimal)


def _are_positions(names: Sequence[str]) -> bool:
    """900, 902 or X900, X902, X904, but not x1, x2, x3, which may stand beside other variables."""
    affix = _split(names[0])[0] or ()
    if not any(affix) or any(map(unit_label, affix)):
        return len(names) >= 2
    return len(names) >= 3 and all(len(_split(name)[1]) >= 3 for name in names)


def _series(table: Table, free: list[int], n_numeric: int) -> list[int]:
    """The columns whose names differ only in a number, if they make up most of the table."""
    families = defaultdict(list)
    for j in free:
        if affix := _split(table.names[j])[0]:
            families[affix].append(j)
    names = {affix: [table.names[j] for j in columns] for affix, columns in families.items()}
    axes = {affix for affix in families if _are_positions(names[affix])}
    found = [affix for affix in families if affix in axes or len(names[affix]) >= _SERIES_LENGTH]
    is_sure = any(not any(affix) or 2 * len(names[affix]) > n_numeric for affix in axes)
    if not is_sure and 3 * sum(len(names[affix]) for affix in found) < 2 * n_numeric:
        return []
    # Beside a spectrum, C16.0, C18.1 or y1, y2 are references. Another instrument's is like it.
    prefix = {affix: affix[0].strip(" ._").lower() for affix in found}
    regular = [a for a in found if evidence.is_axis(name_numbers(names[a]), _SERIES_LENGTH)]
    spectra = [a for a in found if prefix[a] != "y" and (a in regular or not prefix[a])]
    if len(found) > 1 and spectra:
        main, rows = max(spectra, key=lambda a: len(names[a])), evidence.some(table.numbers)
        rough = {a: evidence.roughness(rows[:, families[a]]) > 0.5 for a in spectra}
        alike = [a for a in spectra if (a in axes) == (main in axes) and rough[a] <= rough[main]]
        found = [a for a in found if prefix[a] == prefix[main] or (a in alike and a in regular)]
    return sorted(j for affix in found for j in families[affix])


def _without_strays(table: Table, series: list[int]) -> list[int]:
    """Without names such as 2024 at either end, if they are out of step and their values apart."""
    for _ in "from the front", "from the back":
        if 0 < (apart := evidence.count_cut_off(evidence.some(table.numbers)[:, series])) <= 3:
            steps = np.diff(name_numbers([table.names[j] for j in series]))
            if not 0 <= steps[apart - 1] / (np.median(steps) or np.inf) <= 5:
                series = series[apart:]
        series = series[::-1]
    return series


def _check_unnamed_edges(table: Table, columns: list[int]) -> None:
    """With no header, only its values can show that a column is an ID or a reference."""
    values = np.nan_to_num(evidence.some(table.numbers, most=200)[:, columns], posinf=0, neginf=0)
    for edge, block in ((0, values), (-1, values[:, ::-1])) if len(columns) > 1 else ():
        is_whole = len(block) >= 3 and np.ptp(block[:, 0]) > 0 and not (block[:, 0] % 1).any()
        if evidence.count_cut_off(block) or (is_whole and np.mean(block[:, 1:] % 1 == 0) < 0.25):
            name, every = table.names[columns[edge]], [table.names[j] for j in columns]
            raise InputError(
                f"There is no header, and column {name} is unlike the others. If it is no channel, "
                f"give {spell('id_column', name)}, {spell('y', name)} or "
                f"{spell('set_aside', name)}. If it is one, {take_all(every)}."
            )
