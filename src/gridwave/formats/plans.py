"""A fleet's plan as `--json` prints it, and to .csv and .json."""

from typing import Any

import numpy as np

from gridwave.agents.plan import Plan
from gridwave.formats import tables
from gridwave.formats.files import extension
from gridwave.formats.lines import table_heading, table_rows
from gridwave.formats.placement import Placement
from gridwave.runtime import memory


def describe_plan(plan: Plan, crs: Any = None) -> dict[str, Any]:
    names, placement = ("cost", "lower_bound", "makespan", "arrivals", "cells"), Placement(plan._frame, crs)
    parts = {"found": True, "agents": len(plan.arrivals)} | {name: getattr(plan, name) for name in names}
    if placement.is_placed:
        memory.require(4 * plan.cells.nbytes, "This plan's coordinates", "Save it as a .csv instead.")
        parts["world"] = placement.centres(plan.cells.reshape(-1, 2)).reshape(plan.cells.shape)
    return parts


def save_plan(file: str, plan: Plan, crs: Any) -> None:
    """A table has a row for each agent at each tick, so one that has arrived is still seen to be in the way."""
    if extension(file) == ".json":
        tables.save_json(file, describe_plan(plan, crs))
        return
    placement = Placement(plan._frame, crs)
    with tables.text_file(file) as out:
        out.write("agent," + table_heading(plan.cells.shape[2], placement, has_ticks=True))
        for agent, cells in enumerate(plan.cells.swapaxes(0, 1)):
            tables.write_rows(out, np.insert(table_rows(cells, placement, depart=0), 0, agent, axis=1), ",")
