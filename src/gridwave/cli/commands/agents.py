"""gridwave agents"""

from dataclasses import replace
from typing import Any

import click
import numpy as np

import gridwave as gw
from gridwave.cli import options, out_file, output, scenes, values
from gridwave.cli.commands.scen import check_fit
from gridwave.cli.map_loading import load_map, wrap_for
from gridwave.errors import InputError, counted, printable
from gridwave.formats.loading import Loaded
from gridwave.formats.results.descriptions import describe
from gridwave.formats.results.targets import FORMATS, PICTURE_FORMATS
from gridwave.formats.text.moving_ai import Query, read_scenario
from gridwave.grid.variants import with_moves
from gridwave.render.scene import Scene

_FORMATS = FORMATS["plan"] + PICTURE_FORMATS


@click.command("agents")
@click.argument("scenario", metavar="FILE.scen", type=values.FILE)
@click.option("--count", type=click.IntRange(1), metavar="N", required=True, help="The first N lines are the agents.")
@click.option(
    "--time-limit",
    type=values.NUMBER,
    metavar="SECONDS",
    help="Improve the plan for this long, and give up if there is none by then. By default, take the first plan.",
)
@click.option("--seed", type=click.IntRange(0), metavar="N", default=0, help="Another seed gives another plan.")
@click.option("--map", "map_file", type=values.FILE, help="By default, it lies beside the scenario.")
@click.option("--animate", is_flag=True, help="Play the plan in the terminal.")
@options.out(_FORMATS)
@options.JSON
@options.READING
def command(scenario: str, count: int, map_file: str | None, as_json: bool, **given: Any) -> int:
    """Move a scenario's agents to their goals, with no collision.

    They have 4 moves, or in a volume 6, unless --moves says otherwise.
    """
    queries = _first_queries(scenario, count, map_file)
    loaded = _load(scenario, queries, given)
    grid, out = loaded.grid, out_file.OutFile(given, loaded, _FORMATS, "plan")
    starts, goals = np.array([(query.start, query.goal) for query in queries]).swapaxes(0, 1)
    with output.progress_bar("Planning") as progress:
        plan = gw.plan_agents(
            grid, starts, goals, time_limit=given["time_limit"], seed=given["seed"], progress=progress
        )
    if plan is None:
        return output.report_none("plan", _why_not(grid, queries), as_json)
    scene = scenes.of_file(Scene(grid, plan=plan), loaded, given)
    out.save(scene, plan)
    if as_json:
        output.print_json(describe(plan))
        return 0
    if given["animate"]:
        output.animate(scene)
    output.show(scene, hint=not out.name)
    figures = f"cost {plan.cost:,}, lower bound {plan.lower_bound:,}, makespan {plan.makespan:,}"
    print(f"{counted(count, 'agent')}: {figures}")
    return 0


def _first_queries(scenario: str, count: int, map_file: str | None) -> list[Query]:
    queries = read_scenario(scenario, map_file)
    if count > len(queries):
        raise InputError(f"--count is {count:,}, but {printable(scenario)} has {counted(len(queries), 'agent')}.")
    for query in queries[:count]:
        if query.map_file != queries[0].map_file:
            raise InputError(f"{printable(scenario)}: line {query.line} is for another map, and a fleet shares one.")
    return queries[:count]


def _load(scenario: str, queries: list[Query], given: options.Options) -> Loaded:
    axes = len(queries[0].start)
    loaded = load_map(given | {"map_file": queries[0].map_file}, expects_volume=axes == 3)
    for query in queries:
        check_fit(scenario, query, loaded.grid)
    wrap = wrap_for(given["wrap"], axes)
    grid = with_moves(loaded.grid, given["moves"] or 2 * axes, given["corners"], given["metric"], wrap)
    return replace(loaded, grid=grid, files=(*loaded.files, scenario))


def _why_not(grid: gw.Grid, queries: list[Query]) -> str:
    for agent, query in enumerate(queries):
        whose = f"of agent {agent} (line {query.line})"
        for name, cell in (("start", query.start), ("goal", query.goal)):
            if not grid.passable[cell]:
                return f"the {name} {cell} {whose} is on a wall"
        if gw.shortest_path(grid, query.start, query.goal) is None:
            return f"the goal {query.goal} {whose} is cut off from its start {query.start}"
    return "each agent has a route of its own, but they can't all get past each other"
