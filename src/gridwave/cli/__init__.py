"""The command line. Exit status: 0 done; 1 no path, or a failed check; 2 bad input; 70 an internal error."""

import gc
import os
import signal
import sys
import threading
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

import gridwave
from gridwave.cli import streams
from gridwave.errors import GridwaveError, printable

_BAD_INPUT, _INTERNAL_ERROR, _INTERRUPTED = 2, 70, 130
_COMMANDS = ["path", "compare", "field", "corridor", "matrix", "regions", "fill", "scen", "agents", "info", "estimate"]


class _Commands(click.Group):
    """Loads only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"gridwave.cli.{cmd_name}").command if cmd_name in _COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(gridwave.__version__, prog_name="gridwave", message="%(prog)s %(version)s")
def commands() -> None:
    """Exact, fast search on grids. A cell is ROW,COL from the top left; a map of - is standard input.

    In a volume, a cell is LAYER,ROW,COL.
    """


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    owns_process = arguments is None
    if owns_process:
        gc.set_threshold(50_000)  # imports make many objects and no garbage
        _handle_signals()
    with streams.guarded(), warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda message, *_, **__: _complain("warning", message)
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
    if owns_process:
        gc.freeze()  # sweeping all its modules for garbage would only delay its exit
    sys.exit(status)


def _run(arguments: list[str]) -> int:
    status = 0
    try:
        status = _invoke(arguments)
        sys.stdout.flush()
    except streams.ReaderGoneError:
        pass
    except KeyboardInterrupt:
        print(file=sys.stderr)  # to end the line of the terminal's ^C
        return _INTERRUPTED
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return _BAD_INPUT
    except BaseException as error:  # even a library's SystemExit, whose status may be 1
        return _report(error)
    return status


def _invoke(arguments: list[str]) -> int:
    """In place of Click's `main`, which exits 1 on a broken pipe, and on Windows expands ~ and * in every value."""
    if request := os.environ.get("_GRIDWAVE_COMPLETE"):
        from click.shell_completion import shell_complete

        return _BAD_INPUT if shell_complete(commands, {}, "gridwave", "_GRIDWAVE_COMPLETE", request) else 0
    try:
        with commands.make_context("gridwave", arguments) as context:
            return int(commands.invoke(context) or 0)
    except click.exceptions.Exit:  # after --help or --version
        return 0


def _report(error: BaseException) -> int:
    """Returns the exit status."""
    shows_traceback = os.environ.get("GRIDWAVE_TRACEBACK", "") not in ("", "0")
    if shows_traceback:
        import traceback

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
        if replacing := sys.modules.get("gridwave.formats.replacing"):  # or else nothing has been written
            replacing.discard_unfinished()
    finally:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        os._exit(128 + number)  # a container's first process is spared signals that it doesn't handle
