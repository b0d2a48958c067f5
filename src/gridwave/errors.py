"""Every error that gridwave raises is a `GridwaveError`, and also the built-in that fits."""

import reprlib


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

    @staticmethod
    def of(module: str, extra: str, purpose: str) -> "MissingExtraError":
        return MissingExtraError(
            f'{purpose} needs {module.partition(".")[0]}. Install it with: pip install "gridwave[{extra}]" '
            f'(from a checkout, ".[{extra}]")'
        )


def brief(value: object) -> str:
    """Quote a user's value in a message: short, on one line, with control characters escaped."""
    return printable(" ".join(reprlib.repr(value).split("\n")))


def printable(text: str) -> str:
    """Escape whatever a terminal would act on rather than show."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
