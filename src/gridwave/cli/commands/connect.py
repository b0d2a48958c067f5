"""gridwave connect"""

from collections.abc import Iterable
from typing import Any

import click

import gridwave as gw
from gridwave.cli import named_routes, options, output
from gridwave.cli.command_problem import CommandProblem
from gridwave.errors import InputError, counted
from gridwave.formats.results.targets import FORMATS, STILL_FORMATS
from gridwave.grid.sites import Name

_FORMATS = FORMATS["path"] + STILL_FORMATS
_MOST_GROUPS = 20


@click.command("connect")
@options.MAP
@options.SOURCES
@options.WORKERS
@options.out(_FORMATS)
@options.JSON
@options.PROBLEM
def command(as_json: bool, **given: Any) -> int:
    """Join sites by the cheapest network of routes between them."""
    problem = CommandProblem(given, _FORMATS, "path")
    sites = problem.sites("start").by_name()
    if len(sites) < 2:
        raise InputError("connect joins two sites or more. Repeat --from, or give it a file of sites.")
    with output.progress_bar("Searching") as progress:
        search = {"rules": problem.rules, "max_cost": given["max_cost"], "workers": given["workers"]}
        routes = gw.connect(problem.grid, sites, progress=progress, **search)
    cost, groups = sum(path.cost for path in routes.values()), _groups(sites, routes)
    named_routes.report(problem, routes, {"cost": cost, "groups": groups}, as_json)
    if not as_json:
        print(f"{counted(len(routes), 'route')} among {len(sites):,} sites, cost {cost:.10g}")
        if len(groups) > 1:
            print(f"No routes there and back join these {len(groups):,} groups:")
            for group in groups[:_MOST_GROUPS]:
                print(f"  {named_routes.some_of(group)}")
            if len(groups) > _MOST_GROUPS:
                print(f"  and {len(groups) - _MOST_GROUPS:,} more")
    return 1 if len(groups) > 1 else 0


def _groups(names: Iterable[Name], pairs: Iterable[tuple[Name, Name]]) -> list[list[Name]]:
    """The sites of each tree, in the order given."""
    trees = {name: index for index, name in enumerate(names)}
    for first, second in pairs:
        kept, merged = trees[first], trees[second]
        trees = {name: kept if tree == merged else tree for name, tree in trees.items()}
    groups: dict[int, list[Name]] = {}
    for name, tree in trees.items():
        groups.setdefault(tree, []).append(name)
    return list(groups.values())
