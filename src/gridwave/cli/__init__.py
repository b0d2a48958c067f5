"""The command line. Exit status: 0 done; 1 no path, or a failed check; 2 bad input."""

import gc
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

import gridwave
from gridwave.errors import GridwaveError, printable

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
    if arguments is None:  # the process is ours, and sweeping all its modules for garbage would only delay its exit
        gc.freeze()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    with warnings.catch_warnings():
        warnings.simplefilter("default", UserWarning)
        warnings.showwarning = lambda message, *_, **__: _complain("warning", message)
        sys.exit(_run(arguments))


def _run(arguments: Sequence[str] | None) -> int:
    try:
        status = commands.main(arguments, "gridwave", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        _complain("error", error.format_message())
    except (click.Abort, KeyboardInterrupt):
        return 130
    except BrokenPipeError:  # the reader has had enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (GridwaveError, MemoryError, OSError) as error:
        _complain("error", str(error) or "Out of memory.")
    else:
        return int(status or 0)
    return 2


def _complain(kind: str, message: object) -> None:
    print(f"gridwave: {kind}: {printable(' '.join(str(message).split()))}", file=sys.stderr)
