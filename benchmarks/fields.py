"""Distance fields, beside tcod, scikit-image and SciPy."""

import maps
import numpy as np
import tcod.path
from harness import compare, duration, judge, overall, race
from scipy import ndimage
from skimage.graph import MCP_Geometric

import gridwave as gw


def tcod_field(mask, sources, cardinal, diagonal):
    distance = tcod.path.maxarray(mask.shape, dtype=np.int32)
    distance[tuple(np.reshape(sources, (-1, 2)).T)] = 0
    return tcod.path.dijkstra2d(distance, mask.view(np.int8), cardinal, diagonal, out=distance)


def against_tcod(name, mask, sources, moves, diagonal, least, rounds=4):
    ours, theirs = gw.distance_field(mask, sources, moves=moves), tcod_field(mask, sources, 1, diagonal)
    assert np.array_equal(ours.distance, np.where(theirs == 2**31 - 1, -1, theirs))
    peers = {"tcod": lambda: tcod_field(mask, sources, 1, diagonal)}
    return compare(name, lambda: gw.distance_field(mask, sources, moves=moves), peers, least=least, rounds=rounds)


def field():
    """One source, 4 moves"""
    kinds = maps.four_kinds().items()
    ratios = [against_tcod(name, mask, maps.centre(mask), 4, None, 12, rounds=15) for name, mask in kinds]
    overall(ratios, 60, 100)
    winding = np.ones(maps.SHAPE, bool)
    winding[12::24, :-11] = winding[24::24, 11:] = False
    for name, mask in {"38% walls": maps.noise() > 0.38, "a wide serpentine": winding}.items():  # the worst for layers
        against_tcod(name, mask, maps.centre(mask), 4, None, 6)


def other_fields():
    """8 moves, octile moves, and many sources"""
    eight, octile = gw.Moves(8, corners="allow"), gw.Moves("octile", corners="allow")
    for name, mask in maps.four_kinds().items():
        source, cost = maps.centre(mask), np.where(mask, 1.0, np.inf)
        against_tcod(f"8 moves, {name}", mask, source, eight, 1, 1)
        against_tcod(
            f"1,000 sources, {name}",
            mask,
            np.argwhere(mask & (maps.noise() > 1 - 1e3 / mask.sum())),
            4,
            None,
            1,
        )
        peers = {
            "scikit-image": lambda: MCP_Geometric(cost).find_costs([source])[0],
            "tcod": lambda: tcod_field(mask, source, 70, 99),
        }
        assert np.allclose(gw.distance_field(mask, source, moves=octile).distance, peers["scikit-image"]())
        compare(f"octile, {name}", lambda: gw.distance_field(mask, source, moves=octile), peers, least=1, rounds=2)
    mask = maps.caves()
    peers = {"SciPy": lambda: ndimage.distance_transform_cdt(mask, "taxicab")}
    assert np.array_equal(gw.distance_field(np.ones_like(mask), ~mask).distance, peers["SciPy"]())
    compare("every wall a source, caves", lambda: gw.distance_field(np.ones_like(mask), ~mask), peers, least=1)


def cost():
    """Costs of noise from 1 to 100, octile moves"""
    source, moves, ratios = (1025, 1022), gw.Moves("octile", corners="allow"), []
    for name, smoothing in (("smoothed over 8 cells", 8), ("smoothed over 3", 3), ("white noise", 0)):
        terrain = maps.terrain(smoothing=smoothing)

        def ours():
            return gw.distance_field(gw.Grid.from_cost(terrain, charge="mean", moves=moves), source).distance

        def theirs():
            return MCP_Geometric(terrain).find_costs([source])[0]

        assert np.allclose(ours(), theirs(), rtol=1e-9, atol=0)
        ratios.append(compare(name, ours, {"scikit-image": theirs}, least=10 if smoothing else None, rounds=3))
    overall(ratios, 10, 15)


def workers():
    """Fields on 4096², with two workers against one. The grids are built first."""
    shape = (4096, 4096)
    terrain = maps.terrain(shape)
    grids = {
        "costs": (gw.Grid.from_cost(terrain, charge="mean", moves="octile"), 1.5),
        "heights": (gw.Grid.from_heights(terrain, spacing=30), None),
        "steps": (gw.Grid(terrain > np.quantile(terrain[::9, ::9], 1 / 3)), None),
    }
    for name, (grid, bar) in grids.items():
        source = maps.centre(grid.passable) if name == "steps" else (2048, 2048)
        one, two = (lambda count=count: gw.distance_field(grid, source, workers=count).distance for count in (1, 2))
        assert np.array_equal(one(), two())
        compare(name, two, {"one worker": one}, least=bar)


def clearance():
    """Euclidean distance to the nearest wall"""
    for name, mask in (("caves", maps.caves()), ("25% walls", maps.noise() > 0.25)):
        assert np.array_equal(gw.clearance(mask), ndimage.distance_transform_edt(mask))
        compare(name, lambda: gw.clearance(mask), {"SciPy": lambda: ndimage.distance_transform_edt(mask)}, least=2)


def small_jobs():
    """A small job on a large map"""
    grid = gw.Grid(np.ones(maps.SHAPE, bool))
    limited, filled = race(
        lambda: gw.distance_field(grid, (999, 999), max_cost=10),
        lambda: np.full(grid.shape, -1, np.int32),
    )
    judge("max_cost=10, over filling the output", limited / filled, most=1.5, detail=duration(limited))
    for moves in (4, "octile"):
        large, small = (gw.Grid(np.ones((side, side), bool), moves=moves) for side in (4096, 64))
        far, near = race(
            lambda: gw.shortest_path(large, (2020, 2020), (2030, 2040)),
            lambda: gw.shortest_path(small, (20, 20), (30, 40)),
        )
        judge(f"a short path, 4096² over 64², {moves}", far / near, most=3, detail=duration(far))
