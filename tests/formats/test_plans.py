"""Plans and timed paths in files."""

import json

import numpy as np
import pytest

import gridwave as gw
from gridwave.grid.space import Space

CELLS = np.array([[(0, 0), (1, 1)], [(0, 1), (1, 1)], [(0, 2), (1, 1)]])


def plan_in(frame=None):
    return gw.Plan(Space((2, 3), gw.Moves(4), frame), CELLS, 2)


def lines(file, result, **options):
    gw.save(file, result, **options)
    return file.read_text().splitlines()


def loaded(file, result, **options):
    return json.loads("".join(lines(file, result, **options)))


def test_a_plan(tmp_path):
    plan = plan_in()
    rows = ["0,0,0,0", "0,1,0,1", "0,2,0,2", "1,0,1,1", "1,1,1,1", "1,2,1,1"]
    assert lines(tmp_path / "a.csv", plan) == ["agent,tick,row,col", *rows]
    figures = {"found": True, "agents": 2, "cost": 2, "lower_bound": 2, "makespan": 2, "arrivals": [2, 0]}
    assert loaded(tmp_path / "a.json", plan) == figures | {"cells": CELLS.tolist()}


def test_a_plan_in_the_world(tmp_path):
    plan = plan_in(gw.Frame((10, 0, 100, 0, -10, 500)))
    assert lines(tmp_path / "a.csv", plan)[:3:2] == ["agent,tick,row,col,x,y", "0,1,0,1,115.0,495.0"]
    assert loaded(tmp_path / "a.json", plan)["world"][2] == [[125, 495], [115, 485]]


def test_a_plan_is_reprojected(tmp_path):
    pytest.importorskip("rasterio")
    plan = plan_in(gw.Frame((10, 0, 499_995, 0, -10, 5), crs="EPSG:32631"))
    assert loaded(tmp_path / "a.json", plan, crs=4326)["world"][0][0] == pytest.approx([3, 0], abs=1e-6)


def test_a_plan_in_a_volume(tmp_path):
    plan = gw.plan_agents(gw.Grid(np.ones((2, 1, 1), bool), moves=6, spacing=(2, 1, 1)), [(0, 0, 0)], [(1, 0, 0)])
    assert lines(tmp_path / "a.csv", plan) == ["agent,tick,layer,row,col", "0,0,0,0,0", "0,1,1,0,0"]


@pytest.mark.parametrize("kind", ["geojson", "npy", "tif", "asc", "zarr", "gif"])
def test_other_formats_refuse_a_plan(tmp_path, kind):
    with pytest.raises(gw.GridwaveError, match=rf"\.{kind}'\. Use one of \.csv, \.json\. For a picture"):
        gw.save(tmp_path / f"a.{kind}", plan_in())
    assert not list(tmp_path.iterdir())


def test_a_timed_path_says_its_ticks(tmp_path):
    early, late = (gw.timed_path(gw.parse(".."), (0, 0), (0, 1), depart=depart) for depart in (0, 7))
    assert lines(tmp_path / "a.csv", early) == ["row,col", "0,0", "0,1"]
    assert lines(tmp_path / "a.csv", late) == ["tick,row,col", "7,0,0", "8,0,1"]
    both = ["path,tick,row,col", "0,0,0,0", "0,1,0,1", "2,7,0,0", "2,8,0,1"]
    assert lines(tmp_path / "a.csv", [early, None, late]) == both
    assert "depart" not in loaded(tmp_path / "a.json", early)
    assert loaded(tmp_path / "a.json", [late])["paths"][0]["ticks"] == [7, 8]
    assert loaded(tmp_path / "a.geojson", late)["features"][0]["properties"]["depart"] == 7


def test_a_path_that_waits(tmp_path):
    path = gw.timed_path(gw.parse(".."), (0, 0), (0, 1), blocked=np.array([[[0, 1]], [[0, 1]], [[0, 0]]], bool))
    described = loaded(tmp_path / "a.json", path)
    assert (described["cells"], described["length"]) == ([[0, 0], [0, 0], [0, 1]], 1)


@pytest.mark.parametrize(
    "find", [lambda grid: grid, gw.label, lambda grid: gw.shortest_path(grid, (0, 0, 0), (1, 1, 1))]
)
def test_a_volume_is_offered_only_what_it_can_take(tmp_path, find):
    with pytest.raises(gw.GridwaveError, match=r"Use one of .*\.json") as caught:
        gw.save(tmp_path / "a.xyz", find(gw.Grid(np.ones((2, 2, 5), bool))))
    assert ".geojson" not in str(caught.value)
    assert ".asc" not in str(caught.value)
