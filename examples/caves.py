"""Digs some caves, and draws the distance from one end with the route to the far one, to the file named."""

import sys

import numpy as np

import gridwave as gw

rock = np.random.default_rng(11).random((84, 250)) < 0.46
for _ in range(6):  # a cell turns to rock if most of those around it are
    walled = np.pad(rock, 1, constant_values=True)
    rock = np.lib.stride_tricks.sliding_window_view(walled, (3, 3)).sum(axis=(2, 3)) > 4

caves = gw.label(~rock)
grid = gw.Grid(caves.labels == caves.areas.argmax() + 1, moves="octile")
start = grid.nearest_open((4, 6))
field = gw.distance_field(grid, start)
path = gw.shortest_path(grid, start, field.farthest[0])
gw.draw(grid, field=field, path=path).save(sys.argv[1] if len(sys.argv) > 1 else "caves.png")
