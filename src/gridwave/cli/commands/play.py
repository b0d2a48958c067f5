"""gridwave play"""

import time
import webbrowser
from typing import Any

import click

from gridwave.cli import options, output, values
from gridwave.cli.map_loading import load_map, reading_options
from gridwave.errors import InputError


@click.command("play")
@click.argument("map_file", metavar="[MAP]", type=values.FILE, required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="By default, any that is free.")
@click.option("--no-browser", is_flag=True, help="Print the address, but don't open it.")
@options.READING
def command(port: int, no_browser: bool, **given: Any) -> None:
    """Draw on a map in the browser, and watch the search."""
    from gridwave.playground.server import Playground  # which --help can do without

    reading = reading_options(given)
    is_altered = given["burn"] or given["link"] or given["link_tile"]
    if given["map_file"] is not None:
        loaded = load_map(given)
        can_load = not is_altered and "wrap" not in reading and given["map_file"] != "-"
        origin = (given["map_file"], reading) if can_load else None
        playground = Playground(loaded.grid, output.title_of(loaded), origin=origin, port=port)
    elif reading or is_altered:
        raise InputError("These options say how to read a map, and none is given.")
    else:
        playground = Playground(port=port)
    with playground:
        _wait_at(playground.address, opens_browser=not no_browser)


def _wait_at(address: str, *, opens_browser: bool) -> None:
    print(f"The playground is at {address}\nPress Ctrl-C to end it.", flush=True)
    if opens_browser:
        webbrowser.open(address)
    while True:
        time.sleep(1)
