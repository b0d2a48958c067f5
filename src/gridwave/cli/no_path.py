"""Says why a search found no path."""

import gridwave as gw
from gridwave.cli import ends, output
from gridwave.cli.query import Query
from gridwave.grid.cells import Cell, CellArray
from gridwave.grid.grid import data_of


def report_no_path(query: Query, starts: CellArray, goals: CellArray | None, as_json: bool) -> int:
    """Returns the exit status."""
    reason = _why_not(query, starts, goals)
    if as_json:
        output.print_json({"found": False, "reason": reason})
    else:
        print(f"No path: {reason}.")
    return 1


def _why_not(query: Query, starts: CellArray, goals: CellArray | None) -> str:
    given = query.given
    for name, cells in (("start", starts), ("goal", None if given["breaks"] else goals)):
        if cells is not None and not data_of(query.grid).are_open(cells).any():
            first = _first(cells)
            if advice := query.colour_advice("--from" if name == "start" else "--to", cells):
                return f"the {name} {first} is closed: {advice}"
            others = f", and no other {name} is open" * (len(cells) > 1)
            snap = "no room can be reached from it" if given["snap"] else "--snap moves it to the nearest open cell"
            return f"the {name} {first} {_blocked(query, first)}{others}; {snap}"
    if given["max_cost"] is not None:
        with output.progress_bar("Searching past the limit") as progress:
            dearer = gw.shortest_path(query.grid, starts, goals, rules=query.rules, progress=progress)
        if dearer:
            return (
                f"the cheapest costs {dearer.cost:.10g}, which is past the cost limit, --max-cost {given['max_cost']}"
            )
    cut_off = "some keys are" if goals is None else f"{_named('goal', goals)} is"
    under_rules = " under these rules" * bool(query.rules and goals is not None)
    return f"{cut_off} cut off from {_named('start', starts)}{under_rules}{_limits(query)}{_colours(query)}"


def _blocked(query: Query, cell: Cell) -> str:
    if not ends.is_open(query.drawn, cell):
        return "is on a wall"
    if not query.given["size"] and query.given["radius"] is None:
        return "is outside the outer wall"
    return f"has no room for {_size(query)}" if query.given["size"] else "is within --radius of a wall"


def _limits(query: Query) -> str:
    """The options that close ways which look open on the map."""
    limits = [_size(query)] if query.given["size"] else []
    for name in ("radius", "max_slope"):
        if query.given[name] is not None:
            limits.append(f"--{name.replace('_', '-')} {query.given[name]}")
    return f", with {' and '.join(limits)}" if limits else ""


def _colours(query: Query) -> str:
    colours = query.picture.other_colours() if query.picture else []
    if not colours:
        return ""
    return f"; the picture has {', '.join(colours)}, and a dark colour is wall unless --from or --to names it"


def _size(query: Query) -> str:
    return "--size " + "x".join(map(str, query.given["size"]))


def _named(noun: str, cells: CellArray) -> str:
    return f"the {noun} {_first(cells)}" if len(cells) == 1 else f"every {noun}"


def _first(cells: CellArray) -> Cell:
    return tuple(cells[0].tolist())
