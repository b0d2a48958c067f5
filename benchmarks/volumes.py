"""Volumes, against dijkstra3d, cc3d, edt, scikit-fmm and w9."""

import functools
import tracemalloc

import cc3d
import dijkstra3d
import edt
import maps
import numpy as np
import skfmm
from harness import compare, duration, judge, race
from scipy import ndimage
from w9_pathfinding import envs, pf

import gridwave as gw
from gridwave.search.choosing.choice import general
from gridwave.search.choosing.kernel_table import Job
from gridwave.search.fields.query import FieldQuery
from gridwave.search.graph import graph_of

SHAPE = (157, 163, 161)
MIDDLE = tuple(side // 2 for side in SHAPE)
VOXELS = maps.MOVING_AI.parent / "voxel"


@functools.cache
def caves():
    smooth = ndimage.gaussian_filter(maps.noise(SHAPE), 4)
    mask = smooth > np.quantile(smooth, 1 / 3)
    return mask, maps.centre(mask)


def cutting(count):
    """As dijkstra3d moves: any diagonal, each of length 1."""
    return gw.Moves(count, corners="allow")


def volume_costs():
    """Fields over float32 costs from 1 to 100, from the array. dijkstra3d gets Fortran order."""
    for name, cost, bar in (("smooth", maps.terrain(SHAPE), 4), ("white noise", 1 + 99 * maps.noise(SHAPE), None)):
        cost = cost.astype(np.float32)
        turned = np.asfortranarray(cost)
        for count in (6, 26):

            def ours():
                return gw.distance_field(gw.Grid.from_cost(cost, moves=cutting(count)), MIDDLE).distance

            def theirs():
                return dijkstra3d.distance_field(turned, MIDDLE, connectivity=count)

            np.testing.assert_allclose(ours(), theirs(), rtol=1e-4)
            compare(f"{name}, {count} moves", ours, {"dijkstra3d": theirs}, least=bar, rounds=3)


def volume_any_direction():
    """Eikonal fields at about 120³, from the array, against second-order fast marching."""
    shape, source = (119, 123, 121), (59, 61, 60)
    smooth, front = maps.terrain(shape), np.ones(shape)
    front[source] = 0
    cases = [("smooth", smooth, "enter", 8), ("smooth, by the mean", smooth, "mean", None)]
    for name, cost, charge, bar in [*cases, ("white noise", 1 + 99 * maps.noise(shape), "enter", None)]:
        speed = 1 / cost

        def ours():
            return gw.distance_field(gw.Grid.from_cost(cost, moves="any", charge=charge), source).distance

        def theirs():
            return skfmm.travel_time(front, speed)

        if cost is smooth:
            assert np.abs(ours() - theirs()).mean() < 0.03 * ours().mean()
        else:  # on which the two schemes price a step differently
            by_moves = gw.distance_field(gw.Grid.from_cost(cost, moves=gw.Moves(26, metric="length")), source)
            assert (ours() <= by_moves.distance * (1 + 2e-9)).all()
        compare(name, ours, {"scikit-fmm": theirs}, least=bar, rounds=2)
        tracemalloc.start()  # NumPy reports its arrays there, and the kernel's own memory is about 1% of them
        size = ours().nbytes
        judge("  peak memory, over the field's", tracemalloc.get_traced_memory()[1] / size, most=3)
        tracemalloc.stop()


def volume_steps():
    """Fields of steps, from the array."""
    noisy = maps.noise(SHAPE) > 0.6
    for name, mask, source, bar in (("caves", *caves(), 15), ("60% walls", noisy, maps.centre(noisy), None)):
        cost = np.asfortranarray(np.where(mask, 1, np.inf), np.float32)
        for count in (6, 26):

            def ours():
                return gw.distance_field(mask, source, moves=cutting(count)).distance

            def theirs():
                return dijkstra3d.distance_field(cost, source, connectivity=count)

            np.testing.assert_array_equal(ours(), np.where(theirs() < 1e30, theirs(), -1))
            compare(f"{name}, {count} moves", ours, {"dijkstra3d": theirs}, least=bar, rounds=3)


def volume_corners():
    """26 moves that cut no corner, which no peer has, against our own general kernel."""
    mask, source = caves()
    for metric in ("steps", "length"):
        grid = gw.Grid(mask, moves=gw.Moves(26, metric=metric))
        query = FieldQuery(graph_of(grid, None), np.array([source]))
        by_successors = general(Job.FIELD).solve
        compare(
            f"caves, by {metric}",
            lambda: gw.distance_field(grid, source),
            {"Dijkstra": lambda: by_successors(query)},
            rounds=2,
        )


def volume_corner_steps():
    """Fields of steps that cut no corner, as a multiple of their time with corners cut."""
    noisy = maps.noise(SHAPE) > 0.1
    for name, mask, source in (("caves", *caves()), ("10% walls", noisy, maps.centre(noisy))):
        for count in (18, 26):
            grids = [gw.Grid(mask, moves=moves) for moves in (gw.Moves(count), cutting(count))]
            expected = general(Job.FIELD).solve(FieldQuery(graph_of(grids[0], None), np.array([source])))
            found = gw.distance_field(grids[0], source).distance
            np.testing.assert_array_equal(found, np.where(np.isfinite(expected), expected, -1))
            ours, cut = race(*(functools.partial(gw.distance_field, grid, source) for grid in grids))
            judge(f"{name}, {count} moves", ours / cut, most=2, detail=f"{duration(ours)} against {duration(cut)}")


def volume_regions():
    """Labels and clearance, from the array, on one thread."""
    for name, mask, bar in (("caves", caves()[0], 1.5), ("white noise", maps.noise(SHAPE) > 0.5, None)):
        for count in (6, 18, 26):

            def ours():
                return gw.label(mask, connectivity=count, workers=1).labels

            def theirs():
                return cc3d.connected_components(mask, connectivity=count)

            np.testing.assert_array_equal(ours(), theirs())
            compare(f"labels, {name}, {count}", ours, {"cc3d": theirs}, least=bar)
        np.testing.assert_allclose(gw.clearance(mask), edt.edt(mask), rtol=1e-6)
        compare(f"clearance, {name}", lambda: gw.clearance(mask), {"edt": lambda: edt.edt(mask)}, least=bar)


def volume_paths():
    """200 evenly spaced queries of each voxel scenario, with 6 moves and the grids built first."""
    for file in sorted(VOXELS.glob("*.3dmap")):
        grid = gw.Grid(gw.load(file).passable)
        lines = np.loadtxt(f"{file}.3dscen", skiprows=2, usecols=range(6), dtype=int)
        pairs = [(tuple(line[2::-1]), tuple(line[:2:-1])) for line in lines[:: len(lines) // 200][:200].tolist()]
        world = envs.Grid3D(np.where(grid.passable, 1.0, -1.0))
        cost = np.asfortranarray(np.where(grid.passable, 1, np.inf), np.float32)
        searches = {
            f"w9 {kind.__name__}": lambda a, b, finder=kind(world): finder.find_path(a[::-1], b[::-1])  # noqa: B008
            for kind in (pf.AStar, pf.BiAStar, pf.BFS, pf.BiBFS)
        }
        searches["dijkstra3d, A*"] = lambda a, b: dijkstra3d.dijkstra(
            cost, a, b, connectivity=6, compass=True, compass_norm=1
        )
        searches["dijkstra3d, both ends"] = lambda a, b: dijkstra3d.dijkstra(
            cost, a, b, connectivity=6, bidirectional=True
        )
        mask = np.asfortranarray(grid.passable)
        searches["dijkstra3d, binary"] = lambda a, b: dijkstra3d.binary_dijkstra(mask, a, b, connectivity=6)
        # Only the peer that is quickest on a few queries runs them all.
        trial = race(*(lambda each=each: [each(*pair) for pair in pairs[::20]] for each in searches.values()), rounds=1)
        name = list(searches)[np.argmin(trial)]
        assert [len(gw.shortest_path(grid, *pair)) for pair in pairs] == [
            len(searches["w9 BiAStar"](*pair)) for pair in pairs
        ]
        peer = {name: lambda: [searches[name](*pair) for pair in pairs]}
        compare(file.stem, lambda: [gw.shortest_path(grid, *pair) for pair in pairs], peer, least=5, calls=200)
