"""A game's frame: a new field, and one step of a crowd down it."""

import maps
import numpy as np
from harness import duration, judge, race

import gridwave as gw

SHAPE, UNITS, ROUNDS = (1024, 1024), 10_000, 15


def crowd():
    """A step of 10,000 units, over the time of a field on their 1024² map"""
    masks = {"open": np.ones(SHAPE, bool), "25% walls": maps.noise(SHAPE) > 0.25}
    for name, mask in masks.items():
        player = maps.centre(mask)
        units = np.random.default_rng(maps.SEED).permutation(maps.mainland(mask))[:UNITS]
        for moves in (4, 8, "octile"):
            grid, fields = gw.Grid(mask, moves=moves), [None]

            def new_field():
                fields[0] = gw.distance_field(grid, player, toward=True)

            def step():
                fields[0].step(units, exclusive=True)

            field, first, later = race(new_field, step, step, rounds=ROUNDS)
            for which, time in (("first", first), ("later", later)):
                detail = f"{duration(time)} against {duration(field)}"
                judge(f"{name}, {moves} moves, {which} step", time / field, most=1, detail=detail)
