"""Fields in any direction on flat maps, beside scikit-fmm and octile moves."""

import tracemalloc

import maps
import numpy as np
import skfmm
from harness import compare, duration, judge, race

import gridwave as gw

SOURCE = (1025, 1022)


def eikonal_costs():
    """Costs of noise from 1 to 100, from the array, against second-order fast marching"""
    front = np.ones(maps.SHAPE)
    front[SOURCE] = 0
    for name, smoothing, bar in (("smoothed over 8 cells", 8, 12), ("white noise", 0, None)):
        cost = maps.terrain(smoothing=smoothing)
        speed = 1 / cost

        def ours(moves="any"):
            return gw.distance_field(gw.Grid.from_cost(cost, charge="mean", moves=moves), SOURCE).distance

        def theirs():
            return skfmm.travel_time(front, speed)

        found = ours()
        assert (found <= ours("octile")).all()
        if smoothing:  # on white noise, the two price a step differently
            assert np.abs(found - theirs()).mean() < 0.01 * found.mean()
        compare(name, ours, {"scikit-fmm": theirs}, least=bar, rounds=3)
        tracemalloc.start()  # NumPy reports its arrays there, and the kernel's own memory is about 1% of them
        size = ours().nbytes
        judge("  peak memory, over the field's", tracemalloc.get_traced_memory()[1] / size, most=3)
        tracemalloc.stop()


def eikonal_others():
    """The maps that suit those kernels worst: the time in any direction, over that of octile moves"""
    grids = {name: gw.Grid(mask) for name, mask in maps.four_kinds().items()}
    grids["heights"] = gw.Grid.from_heights(maps.terrain(), spacing=30)
    grids["costs in degrees"] = gw.Grid.from_cost(maps.terrain(), frame=gw.Frame((1e-3, 0, 9, 0, -1e-3, 50), crs=4326))
    for name, grid in grids.items():
        source = maps.centre(grid.passable)
        calls = [lambda moves=moves: gw.distance_field(grid, source, moves=moves) for moves in ("any", "octile")]
        assert (calls[0]().distance <= calls[1]().distance * (1 + 1e-11)).all()
        ours, octile = race(*calls, rounds=2)
        judge(name, ours / octile, detail=f"{duration(ours)} against {duration(octile)}")
