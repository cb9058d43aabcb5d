"""Refuse a file that is too large or damaged, before it costs time and memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyref.errors import InputError, MissingExtraError

MAX_FILE_BYTES = 2 * 10**9
MAX_UNPACKED_BYTES = 2 * 10**9
MAX_SHEET_CELLS = 50 * 10**6


def check_file(path: Path) -> None:
    """The file exists, holds something, and is within the limit."""
    if not path.is_file():
        raise InputError("This is a folder." if path.is_dir() else "There is no such file.")
    if not (size := path.stat().st_size):
        raise InputError("The file is empty.")
    if size > MAX_FILE_BYTES:
        raise InputError(f"It has {size / 1e9:.1f} GB, and the limit is {MAX_FILE_BYTES / 1e9:g}.")


def check_unpacked(size: int) -> None:
    """The contents are within the limit once they are unpacked."""
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"It unpacks to more than {MAX_UNPACKED_BYTES / 1e9:g} GB, the limit.")


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Turn a library's failure on a damaged file, of whatever type, into one message."""
    try:
        yield
    except (InputError, MissingExtraError, MemoryError, PermissionError):
        raise
    except Exception as error:
        detail = str(error) or type(error).__name__
        raise InputError(f"The file is damaged, or is not {kind} ({detail}).") from error
