"""Bytes as text, for data files and for source code."""

from io import IncrementalNewlineDecoder
from math import inf
from pathlib import Path

from charset_normalizer import from_path

from pyref.errors import InputError


def decoded(path: Path, encodings: list[str]) -> str:
    """The text in the first of these encodings that fits, with plain line ends. Else empty."""
    # A sample of one byte keeps the library from preferring the reading that looks most like prose.
    match = from_path(
        path,
        steps=1,
        chunk_size=1,
        threshold=inf,
        cp_isolation=encodings,
        preemptive_behaviour=False,
    ).best()
    return IncrementalNewlineDecoder(None, translate=True).decode(str(match or ""), final=True)


def file_text(path: Path, encoding: str | None = None) -> str:
    """The text in that encoding, or else in UTF-8, UTF-16 or Windows-1252."""
    try:
        text = (
            path.read_text(encoding) if encoding else decoded(path, ["utf_8", "utf_16", "cp1252"])
        )
    except (LookupError, UnicodeError) as error:
        raise InputError(f"This is not text in {encoding}: {error}.") from error
    text = text.lstrip("\ufeff").rstrip("\0\x1a")  # old programs end a file with these
    if not text or "\0" in text[:10_000]:
        raise InputError(
            "This is not text in UTF-8, UTF-16 or Windows-1252, nor a binary format that pyref "
            "reads. If it is text, give encoding= (--encoding), such as shift_jis or utf_16_le."
        )
    return text
