"""Standard output and error, which may be closed, full, or a pipe that nobody reads any more."""

import contextlib
import errno
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TextIO

from gridwave.errors import FileError


class ReaderGoneError(Exception):
    """The reader of standard output has had enough, as `head` does. No other broken pipe is so harmless."""


class _Stream:
    """Like the stream that it wraps, but a write that fails goes to `on_failure`, and later ones go nowhere."""

    def __init__(self, stream: TextIO, on_failure: Callable[[OSError], None]) -> None:
        self._stream, self._on_failure = stream, on_failure
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self._attempt(self._stream.writelines, lines)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, method: Callable[..., object], *arguments: object) -> None:
        try:
            method(*arguments)
        except OSError as error:
            # Python flushes the stream once more as it exits, and would change the status if that failed.
            with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            self._on_failure(error)


@contextlib.contextmanager
def guarded() -> Iterator[None]:
    """A closed stream takes what is written and drops it. So does a standard error that fails."""
    # In this order each takes its own descriptor, if that is free. An output file would otherwise get it, and
    # with it whatever a C library prints.
    with open(os.devnull), open(os.devnull, "w") as no_output, open(os.devnull, "w") as no_errors:
        output: Any = _Stream(sys.stdout or no_output, _stop)
        errors: Any = _Stream(sys.stderr or no_errors, lambda _: None)
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
            try:
                yield
            finally:
                with contextlib.suppress(ReaderGoneError, FileError):  # an earlier failure has set the status
                    output.flush()
                errors.flush()


def _stop(error: OSError) -> None:
    if error.errno in (errno.EPIPE, errno.ECONNRESET) or (os.name == "nt" and error.errno == errno.EINVAL):
        raise ReaderGoneError from None
    raise FileError(f"standard output: {error.strerror or error}.") from None
