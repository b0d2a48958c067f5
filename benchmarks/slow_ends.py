"""Very many sources, targets or goals, and texts that are awkward to parse."""

import contextlib
import io
import tempfile
from pathlib import Path

import cv2
import maps
import numpy as np
from harness import compare, duration, growth, judge, race
from scipy import ndimage

import gridwave as gw
from gridwave.cli import main

cv2.setNumThreads(1)


def shape_at(share, full=maps.SHAPE):
    return tuple(round(side * share**0.5) for side in full)


def caves_at(share):
    return np.ascontiguousarray(maps.caves()[tuple(map(slice, shape_at(share)))])


def taxicab():
    """The taxicab transform of caves"""

    def ours(share):
        mask = caves_at(share)
        return lambda: gw.distance_field(np.ones_like(mask), ~mask, workers=1).distance

    def opencv():
        return cv2.distanceTransform(maps.caves().view(np.uint8), cv2.DIST_L1, 3)

    assert np.array_equal(ours(1)(), opencv())
    compare("every wall a source", ours(1), {"OpenCV": opencv}, least=1)
    growth(ours)


def matrices():
    """distance_matrix, beside a whole field for each source"""

    def calls(grid, cells):
        def by_fields():
            return [gw.distance_field(grid, cell, workers=1).distance[tuple(cells.T)] for cell in cells]

        return lambda: gw.distance_matrix(grid, cells, cells, workers=1), by_fields

    def near_cells(grid):
        cells = maps.mainland(grid.passable)
        return cells[np.argsort(np.abs(cells - np.array(grid.shape) // 2).sum(axis=1))[:1000:100]]

    terrain = maps.terrain()
    kinds = {
        "caves": lambda share: gw.Grid(caves_at(share)),
        "costs": lambda share: gw.Grid.from_cost(terrain[tuple(map(slice, shape_at(share)))], moves="octile"),
    }
    for name, grid_at in kinds.items():
        grid = grid_at(1)
        mainland = maps.mainland(grid.passable)
        near, far = calls(grid, near_cells(grid)), calls(grid, mainland[:: len(mainland) // 6])
        for ours, by_fields in (near, far):
            assert np.array_equal(ours(), by_fields())
        compare(f"near one another, {name}", near[0], {"fields": near[1]}, least=5, rounds=2)
        growth(lambda share: calls(sized := grid_at(share), near_cells(sized))[0])
        ours, theirs = race(*far, rounds=20)
        judge(f"far apart, {name}", ours / theirs, most=1.15, detail=f"{duration(ours)} against {duration(theirs)}")


def approach_on_hexes():
    """approach, with a tenth of the far side of a river for goals"""

    def call_at(share):
        rows, cols = shape = shape_at(share, (701, 703))
        mask = np.ones(shape, bool)
        mask[rows // 3 : rows // 2] = False
        goals = maps.noise(shape) < 0.1
        goals[: rows // 2] = False
        grid = gw.Grid(mask, moves="hex")
        assert gw.approach(grid, (0, cols // 2), goals)[-1][0] == rows // 3 - 1
        return lambda: gw.approach(grid, (0, cols // 2), goals)

    print("  approach on hexes")
    growth(call_at)


def snapping():
    """gridwave field --snap, with 10,000 sources in the walls of caves"""
    with tempfile.TemporaryDirectory() as folder:

        def call_at(share):
            mask, file, out = caves_at(share), Path(folder, f"{share}.txt"), Path(folder, f"{share}.npy")
            tiles = np.where(mask, ord("."), ord("#")).astype(np.uint8)
            walls = np.random.default_rng(maps.SEED).choice(np.flatnonzero(~mask), round(10_000 * share), False)
            tiles.flat[walls] = ord("W")
            file.write_bytes(b"\n".join(map(bytes, tiles)))

            def call():
                with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(SystemExit):
                    main(["field", str(file), "--walls", "#W", "--from", "W", "--snap", "--out", str(out)])

            call()
            to_source = ndimage.distance_transform_edt(np.load(out) != 0)
            assert np.allclose(to_source.flat[walls], ndimage.distance_transform_edt(~mask).flat[walls])
            return call

        print("  --snap")
        growth(call_at)


def parsing():
    """Text that is awkward to parse"""

    def decimals(share):
        costs = 1 + maps.noise(shape_at(share, (301, 303))).round(6)
        text = "S" + "\n".join(",".join(map(str, row)) for row in costs.tolist()).removeprefix(str(costs[0, 0]))
        costs[0, 0] = 1
        assert np.array_equal(gw.parse(text, costs="values").cost, costs)
        return lambda: gw.parse(text, costs="values")

    def spaces(share):
        rows, cols = shape_at(share)
        text = "\n".join(["#" * cols, *[" " * (cols - 1) + "#"] * (rows - 2), "#" * cols])
        assert gw.parse(text).passable.sum() == (rows - 2) * (cols - 1)
        return lambda: gw.parse(text)

    for name, call_at in {"a table of decimal costs with one S": decimals, "spaces with no left wall": spaces}.items():
        print(f"  {name}")
        growth(call_at)


ROWS = [taxicab, matrices, approach_on_hexes, snapping, parsing]
