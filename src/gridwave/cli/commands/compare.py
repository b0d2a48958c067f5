"""gridwave compare"""

from typing import Any

import click

import gridwave as gw
from gridwave.cli import options, output, values
from gridwave.cli.command_problem import CommandProblem
from gridwave.problem.comparison import traced_searches, why_left_out
from gridwave.render.comparison import COMPARISON_FORMATS, save_comparison
from gridwave.render.scene import unit_of_work
from gridwave.search.choosing.methods import METHODS
from gridwave.search.paths.failure import MOST_STATES, Failure


@click.command("compare")
@options.MAP
@options.STARTS
@options.GOALS
@click.option(
    "--method", type=click.Choice(METHODS), multiple=True, help="A method to run. By default, every one that fits."
)
@click.option(
    "--weight", type=values.NUMBER, default=1, help="Also run A* with this weight, or with inf, greedy search."
)
@click.option("--animate", is_flag=True, help="Play each search in the terminal.")
@options.out(COMPARISON_FORMATS)
@options.JSON
@options.PROBLEM
def command(as_json: bool, **given: Any) -> int:
    """Run each method on one map, and compare their work."""
    problem = CommandProblem(given, COMPARISON_FORMATS, "path")
    named, is_played = list(dict.fromkeys(given["method"])), given["animate"] and not as_json
    paths, failures = [], []
    with output.progress_bar("Searching") as progress:
        # Even a table needs the trace: with one, a method does the work that the textbook's does.
        for search in traced_searches(problem, named, progress, given["weight"]):
            if isinstance(search, Failure):
                failures.append(search)
            else:
                search.trace = search.trace if given["out"] or is_played else None
                paths.append(search)
        reason = None if paths else problem.why_no_path(progress)
    searches: list[gw.Path | Failure] = [*paths, *failures]
    ran = {search.method for search in searches}
    unfit = [] if named else [method for method in METHODS if method not in ran]
    notes = [why_left_out(method, has_rules=bool(problem.rules)) for method in unfit]
    if paths and given["weight"] > 1 and ran <= set(METHODS):
        notes.append("With that weight, the search found no path within --max-cost.")
    if any(failure.is_under_rules and failure.explored >= MOST_STATES for failure in failures):
        notes.append(f"Only a search's first {MOST_STATES:,} states are shown and counted.")
    if reason:
        notes.append(f"No path: {reason}.")
    scenes = [problem.scene(path=path, notes=tuple(notes)) for path in paths]
    scenes += [problem.scene(failure=failure, notes=tuple(notes)) for failure in failures]
    if given["out"]:
        save_comparison(given["out"], scenes)
    if as_json:
        columns = ("method", "cost", "steps", "explored") if paths else ("method", "explored")
        rows = [{name: getattr(search, name) for name in columns} for search in searches]
        outcome = {"found": True} if paths else {"found": False, "reason": reason}
        output.print_json(outcome | {"methods": rows, "unfit": unfit})
    else:
        for scene in scenes if is_played else ():
            output.animate(scene)
        if failures:
            output.show(scenes[0], hint=not given["out"])
        _print_table(searches)
        for note in notes:
            print(note)
    return 0 if paths else 1


def _print_table(searches: list[gw.Path | Failure]) -> None:
    usual = next((search for search in searches if search.method != "jps"), searches[0])
    rows = [["method", "cost", "steps", f"{unit_of_work(usual)}s expanded"]]
    for search in searches:
        found = ["-", "-"] if isinstance(search, Failure) else [f"{search.cost:.10g}", str(search.steps)]
        rows.append([search.method, *found, f"{search.explored:,}"])
    output.print_table(rows)
    if any(search.method == "jps" for search in searches):
        print("jps expands only jump points, and scans the cells between them.")
