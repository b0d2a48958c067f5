"""The command line. Exit status: 0 done; 1 no path, or a failed check; 2 bad input; 70 an internal error."""

import contextlib
import errno
import gc
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import NoReturn

import click

import gridwave
from gridwave.cli import flags
from gridwave.errors import FileError, GridwaveError, printable

_READER_GONE = (errno.EPIPE, errno.EINVAL if os.name == "nt" else errno.ECONNRESET)
_BAD_INPUT, _INTERNAL_ERROR, _INTERRUPTED = 2, 70, 130
_COMMANDS = [
    "play",
    "path",
    "compare",
    "field",
    "corridor",
    "chokepoints",
    "matrix",
    "connect",
    "view",
    "regions",
    "fill",
    "scen",
    "agents",
    "info",
    "estimate",
]


class _Commands(click.Group):
    """Loads only the command that runs, and turns whatever that raises into an exit status."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"gridwave.cli.commands.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> int:
        try:
            return super().invoke(ctx) or 0
        except click.exceptions.Exit:  # after --help
            raise
        except (Exception, SystemExit) as error:  # even a library's exit, whose status may be 1
            if isinstance(error, OSError) and not isinstance(error, GridwaveError):
                print(flush=True)  # which fails again if the fault is standard output's, and not a socket's
            return _report(error)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(gridwave.__version__, prog_name="gridwave", message="%(prog)s %(version)s")
def group() -> None:
    """Exact, fast search on grids. A cell is ROW,COL from the top left; a map of - is standard input.

    In a volume, a cell is LAYER,ROW,COL.
    """


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    owns_process = arguments is None
    if owns_process:
        gc.set_threshold(50_000)  # imports make many objects and no garbage
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy starts a thread a CPU, which no command needs
        _handle_signals()
    with _streams(), flags.in_messages(), warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda message, *_, **__: _complain("warning", message)
        status = _run(arguments)
    if owns_process:
        gc.freeze()  # sweeping all its modules for garbage would only delay its exit
    sys.exit(status)


def _run(arguments: Sequence[str] | None) -> int:
    status = 0
    try:
        # On Windows, Click would take the tiles ~ and * for the names of files.
        status = group.main(arguments, "gridwave", standalone_mode=False, windows_expand_args=False)
        sys.stdout.flush()
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except click.exceptions.NoArgsIsHelpError as error:
        with contextlib.suppress(OSError):
            error.show()
        return _BAD_INPUT
    except click.ClickException as error:
        return _report(error)
    except SystemExit as stop:  # Click's own, after a request for completion or a broken pipe
        return _BAD_INPUT if stop.code and os.environ.get("_GRIDWAVE_COMPLETE") else 0
    except OSError as error:
        if error.errno not in _READER_GONE:
            return _report(FileError(f"standard output: {error.strerror or error}."))
    return status


@contextlib.contextmanager
def _streams() -> Iterator[None]:
    """A closed stream drops what is written to it."""
    # In this order each takes its own descriptor, if that is free. An output file would otherwise get it, and
    # with it whatever a C library prints.
    with open(os.devnull), open(os.devnull, "w") as no_output, open(os.devnull, "w") as no_errors:
        output, errors = sys.stdout or no_output, sys.stderr or no_errors
        if isinstance(output, io.TextIOWrapper):
            output.reconfigure(errors="replace")
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
            yield
        for stream in (output, errors):
            try:
                stream.flush()
            except OSError:  # Python would try again as it exits, and change the status
                with contextlib.suppress(OSError):
                    stream.close()


def _report(error: BaseException) -> int:
    """Returns the exit status."""
    shows_traceback = os.environ.get("GRIDWAVE_TRACEBACK", "") not in ("", "0")
    if shows_traceback:
        import traceback  # here, to keep start-up quick

        with contextlib.suppress(OSError):
            traceback.print_exception(error)
    if isinstance(error, click.ClickException):
        _complain("error", error.format_message())
    elif isinstance(error, GridwaveError | OSError):
        _complain("error", str(error) or type(error).__name__)
    elif isinstance(error, MemoryError):
        _complain("error", str(error) or "Out of memory.")
    else:
        advice = "" if shows_traceback else " To see where, set GRIDWAVE_TRACEBACK=1."
        _complain("internal error", f"{type(error).__name__}: {str(error)[:300].rstrip('.')}.{advice}")
        return _INTERNAL_ERROR
    return _BAD_INPUT


def _complain(kind: str, message: object) -> None:
    with contextlib.suppress(OSError):
        print(f"gridwave: {kind}: {printable(' '.join(str(message).split()))}", file=sys.stderr)


def _handle_signals() -> None:
    if threading.current_thread() is not threading.main_thread():
        return
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_DFL:  # and not ignored, as under nohup
            signal.signal(number, _terminate)


def _terminate(number: int, _: object) -> None:
    """End as the signal would have ended us, but leave no half-written file."""
    try:
        if replacing := sys.modules.get("gridwave.formats.results.replacing"):  # or else nothing has been written
            replacing.discard_unfinished()
    finally:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        os._exit(128 + number)  # a container's first process is spared signals that it doesn't handle
