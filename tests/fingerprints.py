"""Prints a hash of each of many seeded results. `make arm` compares what two kinds of CPU print.

The maps are made by exact arithmetic alone, since NumPy's exp and the like may round differently on each.
"""

import hashlib

import numpy as np

import gridwave as gw

# Each side ends within a block.
FLAT, VOLUME = (139, 203), (19, 35, 37)
RULES = ("forbid", "one", "allow")


def flat_grids(rng):
    mask = rng.random(FLAT) > 0.25
    cost = np.where(mask, 1 + 99 * rng.random(FLAT), np.inf)
    heights = rng.random(FLAT).cumsum(axis=1) / 3
    cells = np.argwhere(rng.random((FLAT[0] - 1, FLAT[1] - 1)) < 0.2)
    beside = cells + np.eye(2, dtype=int)[rng.integers(2, size=len(cells))]
    diagonal = [gw.Moves(kind, corners=corners) for kind in (8, "octile") for corners in RULES]
    for moves in [gw.Moves(4), *diagonal, gw.Moves(16), gw.Moves("hex")]:
        yield f"walls, {moves}", gw.Grid(mask, moves=moves)
        yield f"costs, {moves}", gw.Grid.from_cost(cost, charge="mean", moves=moves)
    for moves in (4, 8, "octile"):
        yield f"fences, {moves}", gw.Grid(mask, moves=moves).with_fences(cells, beside, one_way=moves == 8)
        yield f"links, {moves}", gw.Grid(mask, moves=moves).with_links(cells[:40], cells[-40:], 3)
        yield f"float32 costs, {moves}", gw.Grid.from_cost(cost.astype(np.float32), moves=moves)
    for pace in ("tobler", "naismith"):
        for moves in (4, "octile", 16):
            yield f"heights, {pace}, {moves}", gw.Grid.from_heights(heights, pace=pace, moves=moves)


def volumes(rng):
    mask = rng.random(VOLUME) > 0.25
    cost = np.where(mask, 1 + 99 * rng.random(VOLUME), np.inf)
    for moves in [gw.Moves(6), gw.Moves(18), *(gw.Moves(26, corners=corners) for corners in RULES)]:
        yield f"volume, {moves}", gw.Grid(mask, moves=moves)
        yield f"volume of costs, {moves}", gw.Grid.from_cost(cost, moves=moves, spacing=(2.5, 1, 1))


def other_questions(rng):
    for shape in (FLAT, VOLUME):
        mask, values = rng.random(shape) > 0.1, 1 + 9 * rng.random(shape)
        start, goal = map(tuple, np.argwhere(mask)[[0, -1]])
        walls, costs = gw.Grid(mask), gw.Grid.from_cost(np.where(mask, values, np.inf))
        yield f"bottlenecks, {shape}", gw.bottleneck_field(walls, start, values).distance
        yield f"chokepoints, {shape}", gw.chokepoints(walls, start, goal)
        yield f"count, {shape}", np.array(str(gw.count_paths(walls, start, goal)))
        for name, grid in (("walls", walls), ("costs", costs)):
            field = gw.distance_field(grid, start, toward=True)
            yield f"field from one source, {name}, {shape}", field.distance
            yield f"traffic, {name}, {shape}", field.accumulate()
            yield f"prepared path, {name}, {shape}", gw.shortest_path(gw.prepare(grid), start, goal).cells
            yield f"eikonal field, {name}, {shape}", gw.distance_field(grid, start, moves="any").distance
            yield f"line, {name}, {shape}", gw.shortest_path(grid, start, goal, moves="any").points
    yield "sight", gw.field_of_view(rng.random(FLAT) > 0.01, (70, 100))
    hills = gw.Grid.from_heights(rng.random(FLAT).cumsum(axis=1) / 3, pace="tobler", moves="any")
    yield "eikonal field, heights", gw.distance_field(hills, (70, 100)).distance


def results():
    rng = np.random.default_rng(0)
    yield from other_questions(rng)
    for name, grid in [*flat_grids(rng), *volumes(rng)]:
        cells = np.argwhere(grid.passable)
        sources = cells[rng.integers(len(cells), size=5)]
        field = gw.distance_field(grid, sources).distance
        farthest = np.unravel_index(np.where(np.isfinite(field), field, -1).argmax(), field.shape)
        path = gw.shortest_path(grid, sources, farthest)
        yield f"field, {name}", field
        yield f"path, {name}", path.cells
        yield f"path's cost, {name}", np.array(path.cost)
    for shape in (FLAT, VOLUME):
        for walls in (0.02, 0.4, 0.7):
            mask = rng.random(shape) > walls
            regions = gw.label(mask)
            for part in ("labels", "areas", "boxes", "centroids"):
                yield f"{part}, {shape}, {walls}", getattr(regions, part)
            yield f"clearance, {shape}, {walls}", gw.clearance(mask)
    # A corridor of more steps than 16 bits hold.
    winding = np.ones((401, 403), bool)
    winding[1::4, :-1] = winding[3::4, 1:] = False
    for moves in (4, 8):
        yield f"field, winding, {moves}", gw.distance_field(winding, (0, 0), moves=moves).distance


def fingerprints():
    return [f"{hashlib.sha256(array.tobytes()).hexdigest()[:16]} {array.dtype} {name}" for name, array in results()]


if __name__ == "__main__":
    print(*fingerprints(), sep="\n")
