"""gridwave path --each"""

from gridwave.cli import named_routes, options, output
from gridwave.cli.command_problem import CommandProblem
from gridwave.errors import InputError, counted
from gridwave.grid.sites import Name
from gridwave.search.paths.connecting import paths_to_nearest
from gridwave.search.paths.result import Path

_FOR_ONE_PATH = {"method": "auto", "weight": 1, "smooth": False, "count": False, "animate": False}


def run(problem: CommandProblem, given: options.Options, as_json: bool) -> int:
    for flag, default in _FOR_ONE_PATH.items():
        if given[flag] != default:
            raise InputError(f"--{flag} is for one path, and --each finds many. Leave one of them out.")
    sites, goals = problem.sites("start"), problem.sites("goal")
    with output.progress_bar("Searching") as progress:
        paths = paths_to_nearest(problem.grid, sites, goals.cells, problem.rules, given["max_cost"], progress)
    goal_names = list(goals.by_name())

    def goal_of(path: Path) -> Name:
        return goal_names[int(goals.labels[(goals.cells == path[-1]).all(axis=1).argmax()])]

    routes = {(name, goal_of(path) if path else None): path for name, path in zip(sites.by_name(), paths, strict=True)}
    stranded = [name for (name, _), path in routes.items() if path is None]
    named_routes.report(problem, routes, {"unreachable": stranded}, as_json)
    if not as_json:
        costs = [path.cost for path in paths if path]
        span = f", cost {min(costs):.10g}" + f" to {max(costs):.10g}" * (max(costs) > min(costs)) if costs else ""
        print(f"Routes from {len(costs):,} of {counted(sites.total, 'site')}{span}")
        if stranded:
            within = "" if given["max_cost"] is None else f" within --max-cost {given['max_cost']}"
            print(f"No path{within} from: {named_routes.some_of(stranded)}")
    return 1 if stranded else 0
