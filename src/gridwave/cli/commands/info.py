"""gridwave info"""

import math
from typing import Any

import click
import numpy as np

from gridwave.cli import options, output
from gridwave.cli.map_loading import load_map
from gridwave.errors import printable
from gridwave.grid import Frame
from gridwave.grid.cells import AXIS_NAMES
from gridwave.grid.data import GridData
from gridwave.grid.grid import data_of

_MOST_TILES = 40


@click.command("info")
@options.MAP
@options.JSON
@options.READING
def command(as_json: bool, **given: Any) -> None:
    """Show what was understood of a map."""
    loaded = load_map(given)
    grid = loaded.grid
    costs, frame = data_of(grid).costs, grid.frame
    open_cells = data_of(grid).open_count
    # Unknown cells are counted apart, whether they block or not.
    unknown_open = loaded.unknown if given["unknown"] == "free" else 0
    counts = {
        "open": open_cells - unknown_open,
        "walls": math.prod(grid.shape) - open_cells - loaded.unknown + unknown_open,
    }
    cost_range = [costs.least, costs.greatest] if costs and open_cells else None
    drawn = data_of(grid).tiles
    tiles = drawn.legend if drawn and drawn.is_text else None
    facts: dict[str, Any] = {"format": loaded.format, "shape": grid.shape, **counts, "unknown": loaded.unknown}
    facts |= {"moves": grid.moves.kind or grid.moves.offsets, "cost": cost_range, "tiles": tiles}
    facts |= _steps(data_of(grid)) | ({"spacing": grid.spacing} if grid.spacing else {})
    if as_json:
        crs = str(frame.crs) if frame and frame.crs is not None else None
        output.print_json(
            facts | {"frame": frame and {"transform": frame.transform, "crs": crs, "measured": frame.measured}}
        )
        return
    axes = AXIS_NAMES[-len(grid.shape) :]
    facts["shape"] = " × ".join(f"{side} {axis}" for side, axis in zip(grid.shape, axes, strict=True))
    facts["spacing"] = grid.spacing and " × ".join(f"{size:.10g}" for size in grid.spacing)
    facts["unknown"] = loaded.unknown and f"{loaded.unknown}, taken as {'open' if unknown_open else 'walls'}"
    facts["cost"] = cost_range and costs and f"{cost_range[0]:.7g} to {cost_range[1]:.7g}, charge {costs.charge}"
    facts["tiles"] = tiles and " ".join(map(repr, tiles[:_MOST_TILES])) + " ..." * (len(tiles) > _MOST_TILES)
    facts["max_slope"] = None if facts["max_slope"] is None else f"at most {facts['max_slope']:g}"
    if facts["heights"]:
        facts["heights"] = "{:.7g} to {:.7g} m".format(*facts["heights"])
        facts["friction"] = cost_range and "{:.7g} to {:.7g}".format(*cost_range)
        facts["cost"] = None
    facts["links"], facts["fences"] = facts["links"] or None, "yes" if facts["fences"] else None
    for name, value in (facts | _placing(frame, grid.shape)).items():
        if value is not None:
            print(f"{name.removeprefix('max_'):<8} {printable(str(value))}")


def _steps(data: GridData) -> dict[str, Any]:
    """What makes one step differ from another. The command line's links go both ways, and each is held as two."""
    facts: dict[str, Any] = {"heights": None, "pace": None, "max_slope": None}
    if heights := data.heights:
        ends = [float(extreme.reduce(heights.values, None)) for extreme in (np.fmin, np.fmax)]
        facts["heights"] = None if math.isnan(ends[0]) else ends
        facts["pace"] = heights.pace
        facts["max_slope"] = heights.max_slope if heights.max_slope < math.inf else None
    return facts | {"links": len(data.links.costs) // 2 if data.links else 0, "fences": data.fences is not None}


def _placing(frame: Frame | None, shape: tuple[int, ...]) -> dict[str, str | None]:
    if frame is None:
        return {}
    numbers = ", ".join(f"{number + 0:.10g}" for number in frame.transform)
    crs = None if frame.crs is None else " ".join(str(frame.crs).split())[:100]
    return {"frame": f"({numbers}), within {frame._extent(shape)}", "crs": crs}
