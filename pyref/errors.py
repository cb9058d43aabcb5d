"""The errors and warnings that pyref raises, and what their messages share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType


class InputError(ValueError):
    """The data or the options cannot be used. The message names the cause."""


class MissingExtraError(ImportError):
    """An optional package is needed. The message names the extra that installs it."""


class PyrefWarning(UserWarning):
    """The result stands, with a caveat that the message explains."""


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Put the subject, such as a file's name, before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}" if subject else str(error)) from error.__cause__


def listing(names: Sequence[str], most: int = 12) -> str:
    """Names for a message. Of a long list, the middle is left out and the length is given."""
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join([*names[: most - 3], '...', *names[-2:]])} ({len(names):,} in all)"


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional package, or say which extra installs it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs the package {module.partition('.')[0]}, from the extra '{extra}'. "
            f'In pyref\'s source folder, run: pip install ".[{extra}]"'
        ) from error
