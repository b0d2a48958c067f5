"""Other programs read what we save, so its layout is held to the byte."""

import numpy as np
import pytest

import gridwave as gw

BEND = gw.parse("S.#\n#.G")
HILL = gw.Grid.from_cost([[1, 3, np.inf], [np.inf, 5, 7]], charge="mean", frame=gw.Frame((10, 0, 100, 0, -10, 220)))


@pytest.mark.parametrize(
    ("result", "text"),
    [
        (gw.shortest_path(BEND, (0, 0), (1, 2)), "row,col\n0,0\n0,1\n1,1\n1,2\n"),
        (gw.shortest_path(HILL, (0, 0), (0, 1)), "row,col,x,y\n0,0,105.0,215.0\n0,1,115.0,215.0\n"),
        (gw.distance_field(BEND, (0, 0)), "0,1,-1\n-1,2,3\n"),
        (gw.distance_field(HILL, (0, 0)), "0.0,20.0,inf\ninf,60.0,120.0\n"),
        (gw.label(gw.parse("S#G")), "1,0,2\n"),
    ],
)
def test_tables(tmp_path, result, text):
    gw.save(tmp_path / "out.csv", result)
    assert (tmp_path / "out.csv").read_bytes() == text.encode()


@pytest.mark.parametrize(
    ("result", "part", "nodata", "values"),
    [
        (gw.distance_field(HILL, (0, 0)), None, -9999, [[0, 20, -9999], [-9999, 60, 120]]),
        (gw.distance_field(HILL, (0, 0)), "nearest", -1, [[0, 0, -1], [-1, 0, 0]]),
        (gw.label(HILL), None, 0, [[1, 1, 0], [0, 1, 1]]),
    ],
)
def test_ascii_grids(tmp_path, result, part, nodata, values):
    gw.save(tmp_path / "out.asc", result, part=part)
    rows = [row.split() for row in (tmp_path / "out.asc").read_text().splitlines()]
    assert [row[0] for row in rows[:6]] == ["ncols", "nrows", "xllcorner", "yllcorner", "cellsize", "NODATA_value"]
    assert [float(row[1]) for row in rows[:6]] == [3, 2, 100, 200, 10, nodata]
    assert np.array(rows[6:], float).tolist() == values
