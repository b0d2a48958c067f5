"""gridwave corridor"""

from typing import Any

import click
import numpy as np

import gridwave as gw
from gridwave.cli import options, output, values
from gridwave.cli.command_problem import CommandProblem
from gridwave.errors import counted
from gridwave.formats.results.targets import FORMATS, STILL_FORMATS
from gridwave.render.model.excess import excess_field

_FORMATS = FORMATS["mask"] + STILL_FORMATS


@click.command("corridor")
@options.MAP
@options.STARTS
@options.GOALS
@click.option("--slack", type=values.NUMBER, help="How much more than the best a route may cost.")
@click.option("--excess", is_flag=True, help="Give each cell's cost above the best route's, up to any --slack.")
@options.out(_FORMATS)
@click.option(
    "--contours", type=values.CONTOURS, help="For a .geojson or a picture: bands of excess, by interval or limits."
)
@options.JSON
@options.PROBLEM
def command(as_json: bool, slack: float | None, excess: bool, **given: Any) -> int:
    """Mark every cell on a route that is the cheapest, or nearly."""
    problem = CommandProblem(given, _FORMATS, "numbers" if excess else "mask")
    with output.progress_bar("Searching") as progress:
        search = {"rules": problem.rules, "max_cost": given["max_cost"], "progress": progress}
        cells = gw.corridor(problem.grid, problem.starts, problem.goals, slack=slack, excess=excess, **search)
        mask = np.isfinite(cells) if excess else cells
        best = gw.shortest_path(problem.grid, problem.starts, problem.goals, **search) if mask.any() else None
    if best is None:
        return problem.report_no_path(as_json)
    count = int(np.count_nonzero(mask))
    facts: dict[str, Any] = {"found": True, "cost": best.cost, "count": count}
    facts |= {"excess": np.ma.array(cells, mask=~mask)} if excess else {"mask": mask}
    scene = problem.scene(field=excess_field(problem.grid, cells)) if excess else problem.scene(mask=mask)
    if not problem.out.saves_facts(facts):
        problem.out.save(scene, cells, like=problem.grid)
    if as_json:
        output.print_json(facts)
        return 0
    output.show(scene, hint=not given["out"])
    if slack is None:
        slack = float(cells.max(where=mask, initial=0)) if excess else 0
    most = best.cost + slack if given["max_cost"] is None else min(best.cost + slack, given["max_cost"])
    costs = f"{best.cost:.10g}" + f" to {most:.10g}" * (most > best.cost)
    costs += ", allowing for the error of eikonal fields" * (best.line is not None)
    print(f"{counted(count, 'cell')} on routes that cost {costs}")
    return 0
