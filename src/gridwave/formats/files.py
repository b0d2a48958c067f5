"""What every reader and writer needs: bytes, text, paths and optional libraries."""

import codecs
import contextlib
import io
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, BinaryIO, TypeAlias

from gridwave.errors import FileError, GridwaveError, InputError, MissingExtraError, TooLargeError, brief, printable
from gridwave.grid.cells import CellArray
from gridwave.runtime import memory

FilePath: TypeAlias = str | os.PathLike[str]

MAX_STREAM_BYTES = 10**9
_PIECE_BYTES = 1 << 20
_LONGEST_QUOTE = 300  # characters
_USE_A_FILE = "Save it as a file, and give the file's name."

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


@dataclass
class Source:
    """A file, or `data` from a stream. A reader notes here what else it learnt."""

    path: str
    data: bytes | None = None
    array: Any = field(default=None, kw_only=True)  # an xarray, in place of a file
    needs_walls: bool = True  # or else a map that doesn't say which tiles they are has none
    says_volume: bool = field(default=False, kw_only=True)  # so a third axis is layers, and not bands or colours
    has_spacing: bool = field(default=False, kw_only=True)  # which replaces the file's frame
    moves: Any = field(default=4, kw_only=True)  # those asked for, which a maze drawn with lines may refuse
    holds: str = "costs"  # what its numbers are taken for, or "heights" or "friction"
    format: str = ""
    unknown: int = 0  # cells whose state the file doesn't give
    openings: list[CellArray] | None = None  # the gaps in a maze's outer wall, in row order, if it is a maze
    companions: list[str] = field(default_factory=list)  # other files that were read

    def open(self) -> BinaryIO:
        return open(self.path, "rb") if self.data is None else io.BytesIO(self.data)

    @property
    def size(self) -> int:
        return os.path.getsize(self.path) if self.data is None else len(self.data)

    def head(self, count: int) -> bytes:
        with self.open() as file:
            return file.read(count)

    def text(self) -> str:
        memory.require(5 * self.size, "Reading this file")
        return decode(self.head(-1))

    def beside(self, name: str) -> "Source":
        """A file that this one names, which may have been written on Windows."""
        path = os.path.join(os.path.dirname(self.path), name.replace("\\", "/"))
        if not os.path.isfile(path):
            raise FileError(f"It names the file {_clipped(name)}, but there is none at {_clipped(path)}.")
        self.companions.append(path)
        return Source(path)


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


def read_standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.closed:
        raise FileError("It is closed. Give the name of a file instead.")
    return read_stream(sys.stdin.buffer)


def as_path(path: FilePath) -> str:
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise InputError(f"Expected the path of a file; got {brief(path)}.")
    return os.fspath(path)


def extension(path: str) -> str:
    return os.path.splitext(path.rstrip("/\\"))[1].lower()


def decode(data: bytes) -> str:
    """Text with plain newlines, from whichever encoding editors and spreadsheets use."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    for start, name in ((1, "utf-16-le"), (0, "utf-16-be")):
        if encoding == "utf-8-sig" and len(data) > 3 and not any(data[start:64:2]) and all(data[1 - start : 64 : 2]):
            encoding = name
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8-sig" or re.search(rb"[\x00-\x08\x0e-\x19\x1b-\x1f]", data):
            raise InputError(
                "This isn't text, nor any kind of map that gridwave reads: it holds binary data."
            ) from None
        # DOS has a solid block at 0xDB, where Windows has a letter.
        text = data.decode("cp437" if b"\xdb" in data else "cp1252", "replace")
    if "\0" in text:
        raise InputError("This isn't text, nor any kind of map that gridwave reads: it holds binary data.")
    return plain_newlines(text.rstrip("\x1a"))


def plain_newlines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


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


def _clipped(text: str) -> str:
    return printable(text[:_LONGEST_QUOTE]) + "..." * (len(text) > _LONGEST_QUOTE)


def need(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise MissingExtraError.of(module, extra, purpose) from None
