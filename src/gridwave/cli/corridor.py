"""gridwave corridor"""

from typing import Any

import click
import numpy as np

import gridwave as gw
from gridwave.cli import options, out_file, output, values
from gridwave.cli.no_path import report_no_path
from gridwave.cli.query import Query
from gridwave.formats.files import extension
from gridwave.formats.saving import ARRAY_FORMATS
from gridwave.formats.tables import save_json
from gridwave.render.picture import PICTURE_FORMATS

_FORMATS = ARRAY_FORMATS + tuple(kind for kind in PICTURE_FORMATS if kind != ".gif")  # a mask has no wave to play


@click.command("corridor")
@options.MAP
@options.STARTS
@options.GOALS
@options.SNAP
@click.option("--slack", type=values.NUMBER, default=0, help="How much more than the best a route may cost.")
@options.MAX_COST
@options.ROOM
@options.out(_FORMATS)
@options.OUT_CRS
@options.OUT_VARIABLE
@options.JSON
@options.RULES
@options.READING
def command(map_file: str, out: str | None, as_json: bool, slack: float, **given: Any) -> int:
    """Mark every cell on a route that is the cheapest, or nearly."""
    query = Query(map_file, given, out, _FORMATS)
    saving = out_file.saving_options(out, given, query.grid)
    starts, goals = query.starts(), query.goals()
    with output.progress_bar("Searching") as progress:
        search = {"rules": query.rules, "max_cost": given["max_cost"], "progress": progress}
        mask = gw.corridor(query.grid, starts, goals, slack=slack, **search)
        best = gw.shortest_path(query.grid, starts, goals, **search) if mask.any() else None
    if best is None:
        return report_no_path(query, starts, goals, as_json)
    if query.picture:
        query.picture.check_route(best.cells)
    count = int(np.count_nonzero(mask))
    facts = {"found": True, "cost": best.cost, "count": count, "mask": mask}
    scene = query.scene(mask=mask)
    if out and extension(out) == ".json":
        save_json(out, facts)
    elif out and not out_file.save_picture(out, scene):
        gw.save(out, mask, like=query.grid, **saving)
    if as_json:
        output.print_json(facts)
        return 0
    output.show(scene, hint=not out)
    most = best.cost + slack if given["max_cost"] is None else min(best.cost + slack, given["max_cost"])
    costs = f"{best.cost:.10g}" + f" to {most:.10g}" * (most > best.cost)
    print(f"{output.counted(count, 'cell')} on routes that cost {costs}")
    return 0
