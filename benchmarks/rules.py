"""Searches with state, beside the textbook search in plain Python."""

import string
import subprocess
import sys
from collections import deque
from functools import partial
from pathlib import Path
from time import perf_counter

import maps
import numpy as np
from harness import compare, judge

import gridwave as gw

SIDE, TANK = 500, 12


def textbook_breaks(walls, k):
    frontier, seen = deque([(0, 0, 0, 0)]), {(0, 0, 0)}
    while frontier:
        row, col, used, steps = frontier.popleft()
        if row == col == SIDE - 1:
            return steps
        for y, x in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
            if 0 <= y < SIDE and 0 <= x < SIDE:
                after = used + walls[y][x]
                if after <= k and (y, x, after) not in seen:
                    seen.add((y, x, after))
                    frontier.append((y, x, after, steps + 1))


def textbook_fuel(tiles):
    frontier, seen = deque([(0, 0, TANK, 0)]), {(0, 0, TANK)}
    while frontier:
        row, col, fuel, steps = frontier.popleft()
        if row == col == SIDE - 1:
            return steps
        for y, x in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
            if fuel and 0 <= y < SIDE and 0 <= x < SIDE and tiles[y][x] != 1:
                after = TANK if tiles[y][x] == 2 else fuel - 1
                if (y, x, after) not in seen:
                    seen.add((y, x, after))
                    frontier.append((y, x, after, steps + 1))


class Fuel(gw.rules.Rule):
    """As a user would write it, with no word on dominance."""

    def start(self, tile):
        return TANK

    def step(self, state, move):
        return gw.rules.Step(TANK if move.there == 2 else state - 1) if state else None


def rules():
    """500², 35% walls, corner to corner"""
    chance = maps.noise((SIDE, SIDE))
    chance[:6, :6] = chance[-6:, -6:] = 1
    walls = (chance < 0.35).astype(int)
    tiles = walls + 2 * (chance > 0.88)
    for name, array, rule, plain, least in (
        (
            "WallBreaks(8)",
            walls,
            gw.rules.WallBreaks(8),
            partial(textbook_breaks, walls.tolist(), 8),
            40,
        ),
        ("a user's rule for fuel", tiles, Fuel(), partial(textbook_fuel, tiles.tolist()), 30),
    ):

        def ours():
            return gw.shortest_path(gw.Grid.from_tiles(array, walls=[1]), (0, 0), (SIDE - 1, SIDE - 1), rules=rule)

        assert ours().cost == plain()
        compare(name, ours, {"plain Python": plain}, least=least, rounds=3)


def vault():
    """Four mazes off a central room. In each, every key but the first is behind the door of the one before."""
    tiles, letters = np.full((81, 81), "#"), iter(string.ascii_lowercase)
    for wing, count in enumerate((7, 7, 6, 6)):
        mask, quarter = maps.maze((41, 41), maps.SEED + wing), np.rot90(tiles, wing)[40:, 40:]
        quarter[mask] = "."
        field = gw.distance_field(mask, (1, 1))
        spine = field.path_to(field.farthest[0])
        for index in range(count):
            key, at = next(letters), len(spine) * (index + 1) // (count + 1)
            quarter[spine[at]], quarter[spine[at + 5]] = key, key.upper()
    tiles[39:42, 39:42] = "."
    return gw.Grid.from_tiles(tiles)


def keys():
    """All 26 keys of an 81 × 81 maze, in a process of its own"""
    seconds, peak = map(float, subprocess.check_output([sys.executable, __file__]).split())
    judge("time", seconds, most=10, unit=" s")
    judge("peak memory of the process", peak / 1e6, most=2000, unit=" MB")


if __name__ == "__main__":
    grid, began = vault(), perf_counter()
    path = gw.shortest_path(grid, (40, 40), None, rules=gw.rules.Keys(collect_all=True))
    assert len(path.states[-1]) == 26
    print(
        perf_counter() - began,
        int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024,
    )
