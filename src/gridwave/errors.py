"""Every error that gridwave raises is a `GridwaveError`, and also the built-in that fits."""

import reprlib
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Mapping, MappingView
from contextvars import ContextVar
from importlib import import_module
from itertools import islice
from typing import Any

_MOST_CHARACTERS = 160  # of a quoted value
_MOST_ITEMS = 6  # of each container in it
_MOST_BITS = 2000  # of an integer that is written out: Python may refuse to write 640 digits
_CONTAINERS: tuple[type[Any], ...] = (list, tuple, set, frozenset, deque, Mapping, MappingView)


class GridwaveError(Exception):
    """The base of every error that gridwave raises."""


class InputError(GridwaveError, ValueError):
    """An argument, or the content of a file, can't be used."""


class BoundsError(GridwaveError, IndexError):
    """A cell or a point lies off the map."""


class TooLargeError(GridwaveError, MemoryError):
    """A job needs more memory than there is."""


class RangeError(GridwaveError, OverflowError):
    """A result doesn't fit its number type."""


class TimeLimitError(GridwaveError, TimeoutError):
    """A job found no answer in the time allowed."""


class FileError(GridwaveError, OSError):
    """A file can't be read or written."""

    @staticmethod
    def like(cause: OSError, message: str) -> "FileError":
        return MissingFileError(message) if isinstance(cause, FileNotFoundError) else FileError(message)


class MissingFileError(FileError, FileNotFoundError):
    """A file or its folder doesn't exist."""


class MissingExtraError(GridwaveError, ImportError):
    """An optional library isn't installed."""


def need(module: str, extra: str, purpose: str) -> Any:
    """Import an optional library, or say which extra has it."""
    try:
        return import_module(module)
    except ImportError:
        raise MissingExtraError(
            f'{purpose} needs {module.partition(".")[0]}. Install it with: pip install "gridwave[{extra}]" '
            f'(from a checkout, ".[{extra}]")'
        ) from None


def _as_keyword(name: str, value: object) -> str:
    is_word = isinstance(value, str) and len(value) <= _MOST_CHARACTERS  # which must be whole, to be typed back
    return f"{name}={'' if value is ... else repr(value) if is_word else brief(value)}"


# How the caller types an option. The command line sets its own way.
spelling: ContextVar[Callable[[str, object], str]] = ContextVar("spelling", default=_as_keyword)


def option(name: str, value: object = ...) -> str:
    """Name an option in a message, as the caller would type it. On the command line, that is as a flag.

    >>> option("walls", [1]), option("sep")
    ('walls=[1]', 'sep=')
    """
    return spelling.get()(name, value)


def warn(message: str) -> None:
    """Warn, in the name of the line that called gridwave, however deep the cause lies."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "gridwave":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def brief(value: object) -> str:
    """Quote a user's value in a message: short, on one line, with control characters escaped.

    >>> import numpy as np
    >>> brief([np.zeros((3, 4)), "a\\nb", 10**5000])
    "[an array of float64 of shape (3, 4), 'a\\\\nb', an integer of about 5,001 digits]"
    """
    text = ""
    for piece in _pieces(value):  # which come one by one, so a vast or endless value takes no longer than a small one
        text += printable(piece.replace("\n", " "))
        if len(text) > _MOST_CHARACTERS:
            return text[:_MOST_CHARACTERS] + "..."
    return text


def _pieces(value: Any) -> Iterator[str]:
    if not isinstance(value, _CONTAINERS):
        yield _one_value(value)
        return
    is_mapping = isinstance(value, Mapping)
    opening, closing = "()" if isinstance(value, tuple) else "{}" if is_mapping or type(value) is set else "[]"
    yield opening if type(value) in (list, tuple, set, dict) else type(value).__name__ + opening
    for index, item in enumerate(islice(value, _MOST_ITEMS)):
        yield ", " if index else ""
        yield from _pieces(item)
        if is_mapping:
            yield ": "
            yield from _pieces(value[item])
    if len(value) > _MOST_ITEMS:
        yield ", ..."
    yield ",)" if type(value) is tuple and len(value) == 1 else closing


def _one_value(value: Any) -> str:
    if isinstance(value, str | bytes | bytearray):
        return reprlib.repr(value if len(value) < 100 else value[:50] + value[-50:])  # type: ignore[operator]
    if isinstance(value, int) and value.bit_length() > _MOST_BITS:
        digits = int(value.bit_length() * 0.30103) + 1
        return f"{'a negative' if value < 0 else 'an'} integer of about {digits:,} digits"
    if hasattr(type(value), "__len__") and hasattr(value, "shape"):  # NumPy's scalars have no length
        kind = f" of {value.dtype}" if hasattr(value, "dtype") else ""
        return f"an array{kind} of shape {value.shape}"
    return reprlib.repr(value)


def printable(text: str) -> str:
    """Escape whatever a terminal would act on rather than show."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
