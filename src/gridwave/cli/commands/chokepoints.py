"""gridwave chokepoints"""

from collections import defaultdict
from typing import Any

import click

import gridwave as gw
from gridwave.cli import options, output
from gridwave.cli.command_problem import CommandProblem
from gridwave.errors import InputError, counted
from gridwave.formats.results.targets import FORMATS, STILL_FORMATS
from gridwave.grid.cells import cells_of, listed
from gridwave.problem.ends import markers

_FORMATS = FORMATS["mask"] + STILL_FORMATS
_MOST_LISTED = 20


@click.command("chokepoints")
@options.MAP
@options.STARTS
@options.GOALS
@click.option("--all", "is_all", is_flag=True, help="Ignore the map's own ends: mark every cell that splits a region.")
@options.out(_FORMATS)
@options.JSON
@options.ROOM
@options.READING
def command(as_json: bool, is_all: bool, **given: Any) -> int:
    """Mark the cells where one wall would cut the way."""
    problem = CommandProblem(defaultdict(lambda: None, given), _FORMATS, "mask")  # it has no rules and no limit
    grid, is_named = problem.grid, any(problem.named.values())
    if is_all and is_named:
        raise InputError("--all is for the whole map, so it takes no start or goal.")
    has_ends = is_named or (not is_all and all(markers(problem.drawn, end) for end in ("start", "goal")))
    start, goal = (problem.starts, problem.goals) if has_ends else (None, None)
    with output.progress_bar("Searching") as progress:
        mask = gw.chokepoints(grid, start, goal, progress=progress)
        is_cut = start is not None and not mask.any() and not gw.shortest_path(grid, start, goal, progress=progress)
    if is_cut:
        return problem.report_no_path(as_json)
    cells = cells_of(mask)
    facts = {"found": True, "count": len(cells), "cells": cells, "mask": mask}
    scene = problem.scene(mask=mask)
    if not problem.out.saves_facts(facts):
        problem.out.save(scene, mask, like=grid)
    if as_json:
        output.print_json(facts)
        return 0
    output.show(scene, hint=not given["out"])
    shown = ", ".join(map(str, listed(cells[:_MOST_LISTED]))) + ", ..." * (len(cells) > _MOST_LISTED)
    where = "between the start and the goal" if has_ends else "on the whole map"
    print(f"{counted(len(cells), 'chokepoint')} {where}{': ' * bool(shown)}{shown}")
    return 0
