"""Paths in time: through masks that cycle, and behind a traveller who is slow to leave."""

from itertools import count

import numpy as np
from harness import compare, duration, judge, race

import gridwave as gw

ROWS, COLS, PERIOD = 27, 122, 600
ENTRANCE, EXIT = (0, 1), (ROWS - 1, COLS - 2)


def valley():
    """A walled valley, and its masks. Three cells in four begin with a blizzard, which blows straight and wraps."""
    mask = np.pad(np.ones((ROWS - 2, COLS - 2), bool), 1)
    mask[ENTRANCE] = mask[EXIT] = True
    rng = np.random.default_rng(24)
    winds = np.where(rng.random((ROWS - 2, COLS - 2)) < 0.75, rng.integers(0, 4, (ROWS - 2, COLS - 2)), -1)
    blocked = np.zeros((PERIOD, ROWS, COLS), bool)
    for tick in range(PERIOD):
        for wind, (way, axis) in enumerate([(1, 0), (-1, 0), (1, 1), (-1, 1)]):
            blocked[tick, 1:-1, 1:-1] |= np.roll(winds == wind, way * tick, axis)
    return mask, blocked


def wave_of_sets(floor, shut, start, goal):
    """Cells are flat indices, which hash faster than pairs."""
    front = {start}
    for tick in count(1):
        front = {there for here in front for there in (here, here - 1, here + 1, here - COLS, here + COLS)}
        front = (front & floor) - shut[tick % PERIOD]
        if goal in front:
            return tick


def blizzards():
    """timed_path through 600 cycling masks of 27 × 122, from the arrays, against a wave of ready-made sets."""
    mask, blocked = valley()
    floor, *shut = (set(np.flatnonzero(cells).tolist()) for cells in (mask, *blocked))

    def ours():
        return gw.timed_path(mask, ENTRANCE, EXIT, blocked=blocked, repeat=True).cost

    def theirs():
        return wave_of_sets(floor, shut, ENTRANCE[0] * COLS + ENTRANCE[1], EXIT[0] * COLS + EXIT[1])

    assert ours() == theirs()
    compare(f"a crossing of {ours()} ticks", ours, {"Python sets": theirs}, least=50, rounds=9)


def long_wait():
    """timed_path on 1024², where someone stands in the only door for 10**6 ticks, against 10**2."""
    mask = np.ones((1024, 1024), bool)
    mask[:, 512] = False
    mask[512, 512] = True
    grid = gw.Grid(mask)

    def behind(wait):
        """The traveller gets to the door in 1,024 ticks, by when it could be anywhere in most of its half."""
        other = gw.timed_path(grid, (512, 512), (0, 513), depart=1023 + wait)
        assert gw.timed_path(grid, (0, 0), (1023, 1023), others=[other]).cost == 2046 + wait
        return lambda: gw.timed_path(grid, (0, 0), (1023, 1023), others=[other])

    long, short = race(behind(10**6), behind(10**2))
    judge("the long wait's time over the short's", long / short, most=2, detail=f"{duration(long)}, {duration(short)}")


def late_opening():
    """timed_path on 512², where every cell opens at its own tick, from 10**9 on, against from 10**3 on."""
    grid, spread = gw.Grid(np.ones((512, 512), bool)), np.random.default_rng(28).integers(0, 1000, (512, 512))

    def from_tick(first):
        opens = spread + first
        opens[0, 0] = 0
        return lambda: gw.timed_path(grid, (0, 0), (511, 511), opens=opens)

    late, soon = race(from_tick(10**9), from_tick(10**3))
    judge("the late times' time over the early's", late / soon, most=1.5, detail=f"{duration(late)}, {duration(soon)}")
