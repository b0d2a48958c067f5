"""Traffic along a field's routes."""

import maps
from harness import duration, judge, race

import gridwave as gw


def traffic():
    """accumulate on a new field, and again, over the time of that field"""
    grids = {f"{name}, 4 moves": gw.Grid(mask) for name, mask in maps.four_kinds().items()} | {
        "caves, octile": gw.Grid(maps.caves(), moves="octile"),
        "costs, octile": gw.Grid.from_cost(maps.terrain(), moves="octile"),
    }
    for name, grid in grids.items():
        source, fields = maps.centre(grid.passable), [None]

        def new_field():
            fields[0] = gw.distance_field(grid, source, toward=True)

        def accumulate():
            fields[0].accumulate()

        field, first, later = race(new_field, accumulate, accumulate, rounds=9)
        for which, time in (("first", first), ("later", later)):
            judge(f"{name}, {which}", time / field, most=3, detail=f"{duration(time)} against {duration(field)}")
