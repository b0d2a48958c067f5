"""What `path --each` and `connect` share: routes that go by the names of their ends."""

from collections.abc import Mapping, Sequence
from typing import Any

import gridwave as gw
from gridwave.cli import output
from gridwave.cli.command_problem import CommandProblem
from gridwave.errors import printable
from gridwave.formats.results.names import caption, route_names
from gridwave.formats.results.routes import describe_paths, save_paths
from gridwave.grid.sites import Name

_MOST_NAMED = 20


def report(problem: CommandProblem, routes: Mapping[Any, gw.Path | None], facts: dict[str, Any], as_json: bool) -> None:
    """Write --out, and print the routes: as JSON, which gains the `facts`, or else as a picture."""
    scene = problem.scene(paths=tuple(routes.values()), path_names=tuple(map(caption, route_names(routes))))
    if target := problem.out.target:
        if target.format == ".json":
            problem.out.saves_facts(facts | describe_paths(routes, target.placement))
        else:
            save_paths(target, routes)
    else:
        problem.out.save(scene, routes)
    if as_json:
        output.print_json(facts | describe_paths(routes))
    else:
        output.show(scene, hint=not problem.out.name)


def some_of(names: Sequence[Name]) -> str:
    shown = printable(", ".join(map(str, names[:_MOST_NAMED])))
    return shown + f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
