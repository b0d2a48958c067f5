"""What every reader and writer needs: bytes, text, paths, and errors that name the file."""

import contextlib
import io
import json
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, TypeAlias

from gridwave.errors import (
    FileError,
    GridwaveError,
    InputError,
    TooLargeError,
    brief,
    option,
    printable,
)
from gridwave.runtime import memory

FilePath: TypeAlias = str | os.PathLike[str]

MAX_STREAM_BYTES = 10**9
_PIECE_BYTES = 1 << 20
_LONGEST_QUOTE = 300  # characters
_MOST_LISTED = 40
_CONTROLS = "\0\1\2\3\4\5\6"  # which no text holds
_BINARY = "This isn't text, nor any kind of map that gridwave reads: it holds binary data."
_USE_A_FILE = "Save it as a file, and give the file's name."


@dataclass(frozen=True, eq=False)
class Source:
    """A file, or `data` from a stream."""

    path: str
    data: bytes | None = None
    encoding: str | None = None
    held: Any = None  # a string or an xarray, in place of a file

    def open(self) -> BinaryIO:
        return open(self.path, "rb") if self.data is None else io.BytesIO(self.data)

    @property
    def size(self) -> int:
        return os.path.getsize(self.path) if self.data is None else len(self.data)

    def head(self, count: int) -> bytes:
        with self.open() as file:
            return file.read(count)

    def text(self) -> str:
        """With plain newlines."""
        if not isinstance(text := self.held, str):
            memory.require(5 * self.size, "Reading this file")
            text = _decoded(self.head(-1), self.encoding).rstrip("\x1a")  # with which DOS ends a file
        text = text.removeprefix("\ufeff")
        return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def beside(self, name: str) -> "Source":
        """A file that this one names, which may have been written on Windows."""
        path = os.path.join(os.path.dirname(self.path), name.replace("\\", "/"))
        if not os.path.isfile(path):
            raise FileError(f"It names the file {_clipped(name)}, but there is none at {_clipped(path)}.")
        return Source(path, encoding=self.encoding)


def open_source(path: str, encoding: str | None = None) -> Source:
    """A pipe can be read only once, so what it holds is kept. "-" is standard input."""
    try:
        b"-".decode("utf-8" if encoding is None else encoding, "replace")
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{option('encoding', encoding)} is no encoding of text. Try cp1252 or cp437.") from None
    if path == "-":
        if sys.stdin is None or sys.stdin.closed:
            raise FileError("It is closed. Give the name of a file instead.")
        return Source(path, read_stream(sys.stdin.buffer), encoding)
    if os.path.isfile(path):
        return Source(path, None, encoding)
    with open(path, "rb") as stream:
        return Source(path, read_stream(stream), encoding)


def read_stream(stream: BinaryIO) -> bytes:
    """All that a pipe or a device holds. It has no size to check beforehand, and may never end."""
    data = io.BytesIO()
    allowed = 0
    while piece := stream.read(_PIECE_BYTES):
        size = data.tell() + len(piece)
        if size > MAX_STREAM_BYTES:
            limit = memory.format_size(MAX_STREAM_BYTES)
            raise TooLargeError(f"A stream may hold up to {limit}, and this one holds more. {_USE_A_FILE}")
        if size > allowed:
            allowed = size + size // 2
            memory.require(allowed, "Reading this stream", _USE_A_FILE)  # growing may move the buffer
        data.write(piece)
    return data.getvalue()


def as_path(path: FilePath) -> str:
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise InputError(f"Expected the path of a file; got {brief(path)}.")
    return os.fspath(path)


def extension(path: str) -> str:
    name = path.rstrip("/\\").lower()
    return ".nii.gz" if name.endswith(".nii.gz") else os.path.splitext(name)[1]


def _decoded(data: bytes, encoding: str | None) -> str:
    try:
        text = data.decode(encoding or json.detect_encoding(data))
    except UnicodeError:
        if b"\0" in data:
            raise InputError(_BINARY) from None
        raise InputError(
            f"This isn't {printable(encoding or 'UTF-8')} text. Save it as UTF-8, or name its encoding: "
            f"{option('encoding', 'cp1252')} for Windows, or {option('encoding', 'cp437')} for DOS's box characters."
        ) from None
    if any(control in text for control in _CONTROLS):
        raise InputError(_BINARY)
    return text


@contextlib.contextmanager
def naming(path: str) -> Iterator[None]:
    """Put the file's name before the message of any error."""
    try:
        yield
    except GridwaveError as error:
        error.args = (f"{printable(path)}: {error}",)
        raise
    except OSError as error:
        raise FileError.like(error, f"{printable(path)}: {printable(error.strerror or str(error))}.") from None
    except MemoryError:
        raise TooLargeError(f"{printable(path)}: It needs more memory than there is. {memory.REMEDY}") from None


@contextlib.contextmanager
def refusing_damage(trouble: str) -> Iterator[None]:
    """Around another library's reading of a file. Given a damaged one, a decoder may raise any class of error."""
    try:
        yield
    except (GridwaveError, MemoryError, Warning):
        raise
    except Exception as error:
        if type(error) in (FileNotFoundError, PermissionError):
            raise
        raise InputError(f"{trouble}: {reason(error)}.") from None


def reason(error: object) -> str:
    """Another library's words, fit for one short line. They may quote any amount of the file."""
    return _clipped(str(error).strip().rstrip(".")) or type(error).__name__


def listed(names: Iterable[Any]) -> str:
    """Names for a message. They are not cut short, as the user will type one."""
    quoted = [printable(repr(name)[:200]) for name in names]
    more = f" and {len(quoted) - _MOST_LISTED:,} more" if len(quoted) > _MOST_LISTED else ""
    return ", ".join(quoted[:_MOST_LISTED]) + more or "none"


def _clipped(text: str) -> str:
    return printable(text[:_LONGEST_QUOTE]) + "..." * (len(text) > _LONGEST_QUOTE)
