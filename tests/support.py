"""Random problems, and checks that several test files share."""

import itertools
import math

import numpy as np
import pytest

import gridwave as gw
from gridwave import reference
from gridwave.grid.moves import offsets_by_line, stagger

SHAPES = [(1, 1), (1, 23), (23, 1), (2, 5), (5, 2), (7, 9), (15, 17), (16, 16), (17, 33), (6, 64), (4, 66)]
KINDS = [4, 4, 8, 8, "octile", "octile", 16, "knight", "hex", "hex-even-r", "hex-odd-q", "hex-even-q"]
KINDS += [[(0, 1), (1, 0), (1, 1)], [(2, 0), (-1, 0), (0, 3), (0, -1), (-1, 1)]]
KINDS += [[offset for offset in itertools.product(range(-2, 3), repeat=2) if any(offset)]]
VOLUMES = [(1, 1, 1), (1, 1, 19), (19, 1, 1), (1, 6, 5), (2, 2, 2), (3, 4, 5), (5, 2, 9), (4, 9, 3), (2, 3, 66)]
VOLUME_KINDS = [6, 6, 6, 18, 18, 26, 26, 26, [(0, 0, 1), (1, 0, 0), (0, 1, 0), (1, 1, 1), (-1, 0, -1)]]
VOLUME_KINDS += [[(2, 0, 0), (-1, 0, 0), (0, -3, 1), (0, 1, 0), (0, 0, -1), (-1, 1, 1)]]
FRAMES = [
    gw.Frame((0.05, 0, 1, 0, -0.05, 2)),
    gw.Frame((3, 0, 0, 0, -2, 0)),
    gw.Frame((1, 0, 10, 0, -1, 70), crs="EPSG:4326"),
]
PACES = ["tobler", "tobler", "naismith", lambda slope: np.where(slope < 0.4, 1 + slope * slope, math.inf)]


def seeds(count):
    return pytest.mark.parametrize("seed", range(count))


def pick(rng, options):
    return options[rng.integers(len(options))]


def grid_of(text, **options):
    """A grid from rows with slashes between them."""
    return gw.Grid.from_tiles(text.split("/"), **options)


def digits(text):
    return np.array([[int(digit) for digit in row] for row in text.split("/")])


def random_mask(rng, shape=None):
    mask = rng.random(shape or pick(rng, SHAPES)) >= pick(rng, [0, 0.1, 0.25, 0.4])
    mask.flat[rng.integers(mask.size)] = True
    return mask


def random_moves(rng, shape, kinds=KINDS):
    kind = pick(rng, kinds)
    wrap = tuple(bool(rng.random() < 0.2 and ("hex" not in str(kind) or size % 2 == 0)) for size in shape)
    metric = pick(rng, [None, None, None, "steps", "length"])
    return gw.Moves(kind, corners=pick(rng, ["forbid", "one", "allow"]), metric=metric, wrap=wrap)


def random_costs(rng, shape):
    return pick(
        rng,
        [
            rng.integers(1, 10, shape).astype(float),
            rng.integers(0, 2, shape) * 0.3,
            rng.integers(0, 4, shape).astype(np.float32),
            rng.uniform(0.01, 1, shape),
            rng.uniform(1, 1.2, shape).astype(np.float32),
            10 ** rng.uniform(-9, 9, shape),
            np.full(shape, 2.5),
            np.zeros(shape),
        ],
    )


def random_grid(rng, shape=None, kinds=KINDS):
    mask = random_mask(rng, shape)
    options = {"moves": random_moves(rng, mask.shape, kinds), "frame": pick(rng, FRAMES + [None] * 9)}
    if options["frame"] is FRAMES[2] and ("hex" in str(options["moves"]) or len(mask) > 150):
        options["frame"] = None  # in degrees, hexes have no one length, and so many rows would pass the pole
    return with_extras(rng, _priced(rng, mask, options))


def random_volume(rng, shape=None, kinds=VOLUME_KINDS):
    mask = random_mask(rng, shape or pick(rng, VOLUMES))
    spacing = pick(rng, [None, None, None, None, (3, 4, 12), (0.5, 0.5, 0.5), (2.5, 1, 1)])
    return with_extras(rng, _priced(rng, mask, {"moves": random_moves(rng, mask.shape, kinds), "spacing": spacing}))


def _priced(rng, mask, options):
    kind = pick(rng, ["walls"] * 4 + ["costs"] * 4 + ["heights"] * 2 * (mask.ndim == 2) + ["move costs"])
    if kind == "walls":
        return gw.Grid(mask, **options)
    if kind == "move costs":
        table = random_costs(rng, (*mask.shape, len(options["moves"].offsets)))
        table[rng.random(table.shape) < 0.1] = pick(rng, [math.inf, math.nan])
        return gw.Grid.from_move_costs(table, **options).with_walls(~mask)
    cost = random_costs(rng, mask.shape)
    cost[~mask] = math.inf
    if kind == "costs":
        return gw.Grid.from_cost(cost, charge=pick(rng, ["enter", "mean"]), **options)
    if options["frame"] and options["moves"].metric == "steps":
        options["frame"] = None  # a slope on a frame needs its step's length
    side = {FRAMES[0]: 0.05, FRAMES[1]: 2, FRAMES[2]: 5e4}.get(options["frame"], 1)
    heights = rng.normal(0, side * pick(rng, [0, 0.1, 0.5]), mask.shape).astype(pick(rng, [np.float32, float]))
    heights[~mask & (rng.random(mask.shape) < 0.5)] = math.nan
    options |= {"pace": pick(rng, PACES), "max_slope": pick(rng, [None, 0.6]), "friction": pick(rng, [None, cost])}
    return gw.Grid.from_heights(heights, **options).with_walls(~mask)


def with_extras(rng, grid):
    """Now and then, with fences or links or both."""
    for one_way in (False, True)[: pick(rng, [0, 0, 0, 0, 0, 1, 2]) * (len(grid.shape) == 2)]:
        grid = grid.with_fences(*random_sides(rng, grid, pick(rng, [0.03, 0.3])), one_way=one_way)
    for one_way in (False, True)[: pick(rng, [0, 0, 0, 0, 0, 1, 2])]:
        a, b = rng.integers(0, grid.shape, (2, pick(rng, [1, 3, 12]), len(grid.shape)))
        costs = [1, 1, rng.integers(0, 2, len(a)), rng.integers(0, 9, len(a)), rng.uniform(0, 3, len(a))]
        grid = grid.with_links(a, b, pick(rng, costs), one_way=one_way)
    return grid


def random_sides(rng, grid, share):
    """Pairs of cells that share a side, as two arrays."""
    by_line = np.array(offsets_by_line(grid.moves if any(stagger(grid.moves)) else gw.Moves(4)))
    cells = np.argwhere(rng.random(grid.shape) < 2 * share)
    beside = cells + by_line[cells @ stagger(grid.moves) % 2, rng.integers(by_line.shape[1], size=len(cells))]
    beside = np.where(grid.moves.wrap, beside % grid.shape, beside)
    is_pair = ((beside >= 0) & (beside < grid.shape)).all(axis=1) & (beside != cells).any(axis=1)
    return cells[is_pair], beside[is_pair]


def open_cells(rng, grid, count):
    cells = np.argwhere(grid.passable)
    return [tuple(cell) for cell in cells[rng.integers(len(cells), size=count)].tolist()]


def as_float(distance):
    distance = np.asarray(distance)
    return np.where(distance < 0, math.inf, distance) if distance.dtype.kind == "i" else distance.astype(float)


def replay(grid, cells):
    """The cost of a path, which must be legal step by step."""
    cells = [tuple(cell) for cell in cells]
    assert grid.passable[cells[0]]
    total = 0
    for here, there in itertools.pairwise(cells):
        steps = [cost for cell, cost in reference.neighbours(grid, here) if cell == there]
        assert steps, f"no move leads from {here} to {there}"
        total += min(steps)
    return total


def snake(rows, cols):
    """One corridor that winds through the whole map."""
    mask = np.ones((rows, cols), bool)
    mask[1::4, :-1] = mask[3::4, 1:] = False
    return mask


def layouts(array):
    """The same values in each way that memory can hold them."""
    wide = np.repeat(np.repeat(array, 2, axis=0), 3, axis=1)
    locked = array.copy()
    locked.flags.writeable = False
    swapped = array.astype(array.dtype.newbyteorder())
    return [array, np.asfortranarray(array), wide[::2, ::3], array[::-1].copy()[::-1], locked, swapped]
