"""gridwave view"""

from typing import Any

import click
import numpy as np

import gridwave as gw
from gridwave.cli import options, output, scenes, values
from gridwave.cli.map_loading import load_map
from gridwave.cli.out_file import OutFile
from gridwave.errors import counted
from gridwave.formats.results.targets import FORMATS, STILL_FORMATS
from gridwave.grid.cells import Cell
from gridwave.render.scene import Scene

_FORMATS = FORMATS["mask"] + STILL_FORMATS


@click.command("view")
@options.MAP
@click.option("--at", "eye", type=values.CELL, required=True, help="The cell to look from.")
@click.option("--radius", type=values.NUMBER, help="See no farther than this, in the map's units.")
@options.out(_FORMATS)
@options.JSON
@options.READING
def command(eye: Cell, radius: float | None, as_json: bool, **given: Any) -> None:
    """Mark every cell that is seen from one."""
    loaded = load_map(given)
    out, grid = OutFile(given, loaded, _FORMATS, "mask"), loaded.grid
    seen = gw.field_of_view(grid, eye, radius=radius)
    floor = seen & grid.passable
    count, walls = int(np.count_nonzero(seen)), int(np.count_nonzero(seen & ~floor))
    facts = {"count": count, "walls": walls, "mask": seen}
    # Marked walls would pass for floor in text, and the room would lose its shape.
    scene = scenes.of_file(Scene(grid, mask=floor, points=np.array([eye])), loaded, given)
    if not out.saves_facts(facts):
        out.save(scene, seen, like=grid)
    if as_json:
        output.print_json(facts)
        return
    output.show(scene, hint=not given["out"])
    print(f"{counted(count - walls, 'open cell')} and {counted(walls, 'wall')} are seen from {eye}")
