"""gridwave agents"""

from typing import Any

import click
import numpy as np

import gridwave as gw
from gridwave.cli import ends, options, out_file, output, values
from gridwave.cli.links import with_links
from gridwave.cli.scen import check_fit, read_queries
from gridwave.errors import InputError, printable
from gridwave.formats.files import Source
from gridwave.formats.loading import read
from gridwave.formats.movingai import Query
from gridwave.formats.saving import PLAN_FORMATS
from gridwave.grid.grid import with_moves
from gridwave.render.picture import PICTURE_FORMATS
from gridwave.render.scene import Scene

_FORMATS = PLAN_FORMATS + PICTURE_FORMATS


@click.command("agents")
@click.argument("scenario", metavar="FILE.scen", type=values.FILE)
@click.option("--count", type=click.IntRange(1), metavar="N", required=True, help="The first N lines are the agents.")
@click.option(
    "--time-limit",
    type=values.SECONDS,
    help="Improve the plan for this long, and give up if there is none by then. By default, take the first plan.",
)
@click.option("--seed", type=click.IntRange(0), metavar="N", default=0, help="Another seed gives another plan.")
@click.option("--map", "map_file", type=values.FILE, help="By default, it lies beside the scenario.")
@click.option("--animate", is_flag=True, help="Play the plan in the terminal.")
@options.out(_FORMATS)
@options.JSON
@options.MOVING
def command(scenario: str, count: int, map_file: str | None, out: str | None, as_json: bool, **given: Any) -> int:
    """Move a scenario's agents to their goals, with no collision.

    They have 4 moves, or in a volume 6, unless --moves says otherwise.
    """
    from gridwave.formats.plans import describe_plan

    queries = _first_queries(scenario, count, map_file)
    grid, source = _load(scenario, queries, given)
    out_file.check_out(out, _FORMATS, source)
    starts, goals = np.array([(query.start, query.goal) for query in queries]).swapaxes(0, 1)
    with output.progress_bar("Planning") as progress:
        plan = gw.plan_agents(
            grid, starts, goals, time_limit=given["time_limit"], seed=given["seed"], progress=progress
        )
    if plan is None:
        reason = _why_not(grid, queries)
        if as_json:
            output.print_json({"found": False, "reason": reason})
        else:
            print(f"No plan: {reason}.")
        return 1
    scene = Scene(grid, plan=plan, title=output.title_of(source))
    if out and not out_file.save_picture(out, scene):
        gw.save(out, plan)
    if as_json:
        output.print_json(describe_plan(plan))
        return 0
    if given["animate"]:
        output.animate(scene)
    output.show(scene, hint=not out)
    figures = f"cost {plan.cost:,}, lower bound {plan.lower_bound:,}, makespan {plan.makespan:,}"
    print(f"{output.counted(count, 'agent')}: {figures}")
    return 0


def _first_queries(scenario: str, count: int, map_file: str | None) -> list[Query]:
    queries = read_queries(scenario, map_file)
    if count > len(queries):
        raise InputError(
            f"--count is {count:,}, but {printable(scenario)} has {output.counted(len(queries), 'agent')}."
        )
    for query in queries[:count]:
        if query.map_file != queries[0].map_file:
            raise InputError(f"{printable(scenario)}: line {query.line} is for another map, and a fleet shares one.")
    return queries[:count]


def _load(scenario: str, queries: list[Query], given: options.Options) -> tuple[gw.Grid, Source]:
    grid, source = read(queries[0].map_file, {}, expects_volume=len(queries[0].start) == 3)
    source.companions.append(scenario)
    for query in queries:
        check_fit(scenario, query, grid)
    axes = len(grid.shape)
    grid = with_moves(grid, given["moves"] or 2 * axes, given["corners"], wrap=options.wrap_for(given["wrap"], axes))
    return with_links(grid, given["link"], given["link_tile"]), source


def _why_not(grid: gw.Grid, queries: list[Query]) -> str:
    for agent, query in enumerate(queries):
        whose = f"of agent {agent} (line {query.line})"
        for name, cell in (("start", query.start), ("goal", query.goal)):
            if not ends.is_open(grid, cell):
                return f"the {name} {cell} {whose} is on a wall"
        if gw.shortest_path(grid, query.start, query.goal) is None:
            return f"the goal {query.goal} {whose} is cut off from its start {query.start}"
    return "each agent has a route of its own, but they can't all get past each other"
