"""Open a file of any format as named parts, and pick among them."""

import re
from collections.abc import Collection, Mapping
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

from pyref.data.readers.binary.excel import Sheet
from pyref.data.readers.binary.instruments import instrument_loader
from pyref.data.readers.binary.matrix import Matrix, Unreadable
from pyref.data.readers.limits import check_file
from pyref.data.readers.options import Options, spell
from pyref.data.readers.tables.table import Table
from pyref.data.readers.text.delimited import read_text
from pyref.errors import InputError, listing

# Each has a text for listings, and a size, which is 0 if it could not be X.
Part: TypeAlias = Matrix | Table | Sheet | Unreadable
Parts: TypeAlias = Mapping[str, Part]

# The modules in binary/ load on first use, because their imports take longer than most reads.
_MODULES = {
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], "excel"),
    **dict.fromkeys([".rds", ".rdata", ".rda"], "r"),
    **dict.fromkeys([".npy", ".npz"], "numpy_files"),
    ".mat": "matlab",
}
IMAGES = (".tif", ".tiff", ".hdr", ".lan")
_GRID_OPTIONS = {"header", "skip_rows", "decimal"}
LAYOUT_OPTIONS = _GRID_OPTIONS | {"separator", "encoding"}


def load_parts(path: Path, options: Options) -> Parts:
    """The sheets, arrays or tables in a file, by name. A text file holds one table."""
    check_file(path)
    if module := _MODULES.get(path.suffix.lower()):
        return import_module(f"{__package__}.binary.{module}").load(path, options)
    load = instrument_loader(path)
    return load(path) if load else {path.stem: read_text(path, options)}


def layout_options(path: Path) -> set[str]:
    """Those of ``LAYOUT_OPTIONS`` that mean something in this file."""
    suffix = path.suffix.lower()
    if suffix in _MODULES or suffix in IMAGES:
        return _GRID_OPTIONS if _MODULES.get(suffix) == "excel" else set()
    return set() if path.is_file() and instrument_loader(path) else LAYOUT_OPTIONS


def matching(parts: Parts, request: str) -> list[str]:
    """The parts with that name, or whose name ends in it. ``a$b`` stands for ``a.b``."""
    dotted = re.sub(r"[$/]", ".", request)
    for fold in (str, str.casefold):
        whole = [name for name in parts if fold(name) in (fold(request), fold(dotted))]
        ends = [name for name in parts if fold(name).endswith(f".{fold(dotted)}")]
        if whole or (ends and not request.isdecimal()):
            return whole or ends
    return []


def find(parts: Parts, request: str, near: str = "") -> str:
    """The one part with that name. Among several, the one in the same list as ``near`` is meant."""
    names = matching(parts, request)
    names = [name for name in names if name == near[: near.rfind(".") + 1] + request] or names
    if len(names) != 1:
        problem = f"{request!r} fits {listing(names)}" if names else f"There is no {request!r}"
        raise InputError(f"{problem}. The file holds:\n{describe(parts, parts)}")
    if isinstance(parts[names[0]], Unreadable):
        raise InputError(f"{names[0]!r} is {parts[names[0]]}.")
    return names[0]


def x_candidates(parts: Parts) -> list[str]:
    """The tables and matrices of numbers, or failing those the vectors."""
    numeric = [name for name, part in parts.items() if part.size]
    return [name for name in numeric if not getattr(parts[name], "is_vector", False)] or numeric


def pick_x(parts: Parts, request: str | None, responses: Collection[str]) -> str:
    """The part that holds X: the one asked for, or the only one that can."""
    if request is not None:
        name = find(parts, request)
        if isinstance(parts[name], Matrix) and not parts[name].size:
            raise InputError(f"{name!r} holds no numbers.")
        return name
    candidates = x_candidates(parts)
    candidates = [name for name in candidates if name not in responses] or candidates
    arrays = {name.lower(): name for name in candidates if isinstance(parts[name], Matrix)}
    if len(candidates) == 2 and set(arrays) == {"x", "y"}:
        return arrays["x"]
    if not candidates:
        raise InputError(f"There are no numbers to read. The file holds:\n{describe(parts, parts)}")
    if len(candidates) > 1:
        option = "sheet" if isinstance(parts[candidates[0]], Sheet) else "pick"
        largest = max(candidates, key=lambda name: parts[name].size)
        raise InputError(
            f"X could be any of these:\n{describe(parts, candidates)}\n"
            f"Choose one, as in {spell(option, largest)}, or several to stack them. "
            f"For a response in another, add y='NAME' or y='NAME:COLUMN' (--y NAME:COLUMN)."
        )
    return candidates[0]


def describe(parts: Parts, names: Collection[str], most: int = 30) -> str:
    """One line for each of these parts."""
    lines = [f"  {name}: {parts[name]}" for name in list(names)[:most]]
    if len(names) > most:
        lines.append(f"  and {len(names) - most} more")
    return "\n".join(lines) or "  nothing"
