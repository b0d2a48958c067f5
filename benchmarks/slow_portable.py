"""The portable twin, which CPUs without AVX2 run, beside the AVX2 code. This times SSE2; ARM runs the same as NEON."""

import maps
import numpy as np
from harness import duration, growth, judge, race

import gridwave as gw
from gridwave._kernels import core


def field_of(grid, source, vectors):
    before = core.vectors_enabled()
    core.enable_vectors(vectors)
    try:
        return gw.distance_field(grid, source).distance
    finally:
        core.enable_vectors(before)


def against_avx2(name, grid_at):
    """`grid_at(shape)` makes the map."""
    if not core.vectors_enabled():
        print(f"  {name}: skipped, for want of AVX2 to compare with")
        return
    calls = {}
    for share in (0.1, 1):
        grid = grid_at(tuple(int(side * share**0.5) | 1 for side in maps.SHAPE))
        source = maps.centre(grid.passable)
        assert np.array_equal(field_of(grid, source, False), field_of(grid, source, True))
        calls[share] = lambda vectors=False, grid=grid, source=source: field_of(grid, source, vectors)
    portable, avx2 = race(calls[1], lambda: calls[1](vectors=True))
    judge(name, portable / avx2, most=2.5, detail=f"{duration(portable)} against {duration(avx2)}, AVX2")
    growth(calls.get)


KINDS = {
    "open": lambda shape: np.ones(shape, bool),
    "25% walls": lambda shape: maps.noise(shape) > 0.25,
    "caves": lambda shape: maps.caves()[: shape[0], : shape[1]],
    "maze": maps.maze,
}


def fenced(shape, moves):
    """An open map with a fence on one side in five."""
    cells = np.argwhere(maps.noise((shape[0] - 1, shape[1] - 1)) < 0.4)
    beside = cells + np.eye(2, dtype=int)[np.random.default_rng(maps.SEED + 1).integers(2, size=len(cells))]
    return gw.Grid(np.ones(shape, bool), moves=moves).with_fences(cells, beside)


def portable_steps():
    """Fields of steps without AVX2"""
    for moves in (4, 8):
        for name, mask_at in KINDS.items():
            against_avx2(f"{moves} moves, {name}", lambda shape: gw.Grid(mask_at(shape), moves=moves))


def portable_fences():
    """Fields of steps among fences, without AVX2"""
    for moves in (4, 8):
        against_avx2(f"{moves} moves, fences", lambda shape: fenced(shape, moves))


ROWS = [portable_steps, portable_fences]
