"""The benchmarks' maps. Sizes are multiples of nothing, and any seed should do."""

import functools
import os
import random
from pathlib import Path

import numpy as np
from scipy import ndimage, sparse

SEED = int(os.environ.get("BENCH_SEED", "1"))
SHAPE = (2051, 2045)
MOVING_AI = Path(__file__).parents[2] / "shared" / "data" / "movingai"


def noise(shape=SHAPE):
    return np.random.default_rng(SEED).random(shape)


@functools.cache
def caves():
    smooth = ndimage.gaussian_filter(noise(), 4)
    return smooth > np.quantile(smooth, 1 / 3)


@functools.cache
def maze(shape=SHAPE, seed=SEED):
    """Corridors one cell wide, dug depth first."""
    chance, mask, trail = random.Random(seed), np.zeros(shape, bool), [(1, 1)]
    mask[1, 1] = True
    while trail:
        row, col = trail[-1]
        beside = ((row + 2, col), (row - 2, col), (row, col + 2), (row, col - 2))
        undug = [(y, x) for y, x in beside if 0 < y < shape[0] - 1 and 0 < x < shape[1] - 1 and not mask[y, x]]
        if undug:
            y, x = chance.choice(undug)
            mask[y, x] = mask[(row + y) // 2, (col + x) // 2] = True
            trail.append((y, x))
        else:
            trail.pop()
    return mask


def four_kinds():
    return {"open": np.ones(SHAPE, bool), "25% walls": noise() > 0.25, "caves": caves(), "maze": maze()}


def terrain(shape=SHAPE, smoothing=8):
    """Smoothed noise from 1 to 100."""
    smooth = ndimage.gaussian_filter(noise(shape), smoothing)
    return 1 + 99 * (smooth - smooth.min()) / np.ptp(smooth)


def mainland(mask):
    """The cells of the largest region, row by row."""
    labels = ndimage.label(mask)[0]
    return np.argwhere(labels == np.bincount(labels.ravel())[1:].argmax() + 1)


def centre(mask):
    cells = mainland(mask)
    return tuple(cells[np.abs(cells - np.array(mask.shape) // 2).sum(axis=1).argmin()].tolist())


def serpentine(shape):
    """One corridor that winds through the whole map."""
    mask = np.ones(shape, bool)
    mask[1::4, :-1] = mask[3::4, 1:] = False
    return mask


def sparse_graph(grid):
    """A flat grid of walls or costs as SciPy takes it, for moves of one cell that don't wrap."""
    cost = np.pad(np.where(grid.passable, 1 if grid.cost is None else grid.cost, np.inf), 1, constant_values=np.inf)
    rows, cols = np.nonzero(grid.passable)
    needed, edges = {"forbid": 2, "one": 1, "allow": 0}[grid.moves.corners], []
    for down, right in grid.moves.offsets:
        length = np.hypot(down, right) if grid.moves.kind == "octile" else 1
        weights = length * cost[rows + 1 + down, cols + 1 + right]
        sides = (cost[rows + 1 + down, cols + 1] < np.inf).astype(int) + (cost[rows + 1, cols + 1 + right] < np.inf)
        tails = (rows * grid.shape[1] + cols)[(weights < np.inf) & (sides >= needed)]
        edges.append((weights[(weights < np.inf) & (sides >= needed)], tails, tails + down * grid.shape[1] + right))
    weights, tails, heads = map(np.concatenate, zip(*edges, strict=True))
    return sparse.csr_array((weights, (tails.astype(np.int32), heads.astype(np.int32))), (grid.passable.size,) * 2)
