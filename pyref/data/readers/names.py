"""The names that break a tie between two readings, and the look-up of those that a user gives."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from functools import cached_property

from pyref.data.readers.tables.cells import NUMBER, kind, label
from pyref.errors import InputError, listing

_SAMPLE = r"samples?|spectrum|specimen|object|obs|observation|probe|[ée]chantillon|muestra|file|row"
_TAG = r"ids?|names?|labels?|(?-i:[Nn]o)\.?|nr\.?|num|number|code|index|#"
# "Acid number" and "Refractive index" are measurements, so most tags count only after a sample.
NAMES_SAMPLES = re.compile(
    rf"(?:{_SAMPLE})(?:[ ._-]?(?:{_TAG}))?|(?!label|#.)(?:{_TAG})|.*[ ._-]id|.*(?-i:[a-z]I[Dd])"
    r"|lab[ ._-]?(?:no\.?|nr\.?|number|code)|lims|barcode|unnamed: 0",
    re.IGNORECASE,
)
NAMES_AXIS = re.compile(
    r"(?:wave[ ._-]?(?:length|number)|raman[ ._-]?shift|chemical[ ._-]?shift).*|wl|wn|wave|axis"
    r"|lambda|λ|(?:.*[ (\[/_])?(?:(?-i:nm)|cm[-⁻^]+[1¹]|1/cm|m/z)[)\].]?",
    re.IGNORECASE,
)
NAMES_NO_MEASUREMENT = re.compile(
    r"class|label|group|category|type|batch|lot|set|fold|rep|replicate|run|subject"
    r"|target|response|ref|reference",
    re.IGNORECASE,
)
NAMES_SUMMARY = re.compile(
    r"(?:(?:grand )?totals?(?: g\w+ral)?|sum|summe|mean|average|median|sd|std|std?\.? ?dev\.?):?",
    re.IGNORECASE,
)
DATE = re.compile(r"\d+([./-])\w+\1\d+\b")
_UNITS = {
    **dict.fromkeys(["nm", "nanometers"], "Wavelength (nm)"),
    **dict.fromkeys(["µm", "micrometers"], "Wavelength (µm)"),
    **dict.fromkeys(["cm-1", "cm.1", "cm⁻¹", "1/cm"], "Wavenumber (1/cm)"),
    "ppm": "Chemical shift (ppm)",
}


class Index:
    """Find labels by name in any letter case, or by position from 1 if no label is a number."""

    def __init__(self, labels: Sequence[str], what: str) -> None:
        self.labels, self.what = labels, what

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for position, name in enumerate(self.labels):
            positions[name.casefold()].append(position)
        return positions

    def matches(self, name: str) -> list[int]:
        """Every position with that name; there may be none."""
        alike = self._positions.get(name.casefold()) or self._positions[label(name).casefold()]
        found = [i for i in alike if self.labels[i] == name] or alike
        if found or not name.isdecimal() or any(kind(known) == NUMBER for known in self.labels):
            return found
        return [int(name) - 1] if 1 <= int(name) <= len(self.labels) else []

    def one(self, name: str) -> int:
        """The only position with that name."""
        first, *others = self._required(name)
        if others:
            raise InputError(f"{len(others) + 1} {self.what}s are named {name!r}. Rename them.")
        return first

    def many(self, requests: Sequence[str], only_known: bool = False) -> list[int]:
        """The positions of names, of lists ``a,b,c`` and of runs ``first:last``, in that order."""
        positions: list[int] = []
        for request in requests:
            for item in [request] if self.matches(request) else request.split(","):
                ends = [item] if self.matches(item) else [end.strip() for end in item.split(":", 1)]
                if not only_known or all(map(self.matches, ends)):
                    found = [position for end in ends for position in self._required(end)]
                    positions += range(min(found), max(found) + 1) if ends[1:] else found
        return list(dict.fromkeys(positions))

    def _required(self, name: str) -> list[int]:
        if found := self.matches(name):
            return found
        close = get_close_matches(name, self.labels[:5000], n=1, cutoff=0.75)
        raise InputError(
            f"There is no {self.what} named {name!r}. "
            + (f"Did you mean {close[0]!r}? " if close else "")
            + (f"The {self.what}s are {listing(self.labels)}." if self.labels else "")
        )


def unit_label(unit: str) -> str | None:
    """The label of an axis in that unit, if it is a usual one."""
    return _UNITS.get(unit.strip(" ._()[]").lower())


def are_sample_names(name: str, cells: Collection[str]) -> bool:
    """For text that repeats. Scans make many small groups, and classes few large ones."""
    sizes = Counter(cells).values()
    is_other = NAMES_NO_MEASUREMENT.fullmatch(name) or DATE.match(next(iter(cells)))
    return max(sizes) < min(len(sizes), 11) and not is_other


def pattern(name: str) -> str:
    """What the names of a series share: S1 and S12 give S0."""
    return re.sub(r"\d+", "0", name)


def place(row: int, samples: Sequence[str], column: str) -> str:
    """A cell's place for a message. Rows count samples from 1."""
    name = "" if samples[row] == str(row + 1) else f" ({samples[row]})"
    return f"row {row + 1}{name}, column {column!r}"
