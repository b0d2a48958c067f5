"""Fields of view, against tcod."""

from functools import partial

import maps
import numpy as np
import tcod
from harness import compare

import gridwave as gw

SIDE, CALLS = 512, 50


def field_of_view():
    """A field of view on 512², with the grid built first"""
    masks = {"open": np.ones((SIDE, SIDE), bool), "caves": maps.caves()[:SIDE, :SIDE].copy()}
    masks["pillars"] = maps.noise((SIDE, SIDE)) > 0.005  # which split the light into the most beams
    for name, mask in masks.items():
        grid, eye = gw.Grid(mask), maps.centre(mask)
        for radius, bar in ((None, 2), (12, 4)):
            ours = partial(gw.field_of_view, grid, eye, radius=radius)
            theirs = partial(
                tcod.map.compute_fov, mask, eye, radius or 0, True, tcod.constants.FOV_SYMMETRIC_SHADOWCAST
            )
            bars = {"goal" if name == "pillars" else "least": bar}
            compare(f"{name}, radius {radius}", _often(ours), {"tcod": _often(theirs)}, calls=CALLS, **bars)


def _often(call):
    def repeat():
        for _ in range(CALLS):
            call()

    return repeat
