"""The ways of naming where a search starts and ends."""

import json

import numpy as np
import pyproj
import pytest
from PIL import Image

import gridwave as gw
from gridwave.grid.variants import with_marks

ASC = "ncols 5\nnrows 1\nxllcorner 500000\nyllcorner 5000000\ncellsize 100\n1 1 1 1 1\n"
TO_DEGREES = pyproj.Transformer.from_crs(32633, 4326, always_xy=True).transform


def result(outcome):
    assert outcome[0] == 0, outcome[2]
    return json.loads(outcome[1])


def test_several_goals_and_tiles_by_name(run):
    assert result(run("path map.txt --json", "S.GG"))["cost"] == 2
    assert result(run("path map.txt --from a --to b --json", "a..a.b"))["cost"] == 2
    assert result(run("path map.txt --from 1 --to 0,0 --walls # --json", ".#1\n..."))["cost"] == 4
    assert result(run("field map.txt --from a --json", "a..a"))["nearest"] == [[0, 0, 1, 1]]
    assert "--from S for them all" in run("path map.txt", "S.S.G")[2]
    assert result(run("path map.txt --from S --json", "S.S.G"))["cost"] == 2


def test_a_tile_is_found_before_a_mark():
    grid = with_marks(gw.parse("a.."), {"a": [(0, 1)], "door": [(0, 2), (0, 2)], "none": []})
    assert (grid.find("a"), grid.find("door"), list(grid.with_walls((0, 1)).marks)) == ((0, 0), (0, 2), ["a", "door"])
    with pytest.raises(ValueError, match="read-only"):
        grid.marks["door"][0] = 0
    with pytest.raises(TypeError):
        grid.marks["other"] = [(0, 0)]
    with pytest.raises(gw.GridwaveError, match="marks are 'a', 'door'"):
        grid.find("exit")


def test_shapes_and_longitudes(run, tmp_path):
    (tmp_path / "map.prj").write_text(pyproj.CRS(32633).to_wkt("WKT1_ESRI"))
    west, east, farther = (TO_DEGREES(x, 5_000_050) for x in (500_050, 500_350, 500_450))
    sites = [{"type": "MultiPoint", "coordinates": [east, farther]}, {"type": "Point", "coordinates": west}]
    features = [{"type": "Feature", "geometry": site} for site in sites]
    (tmp_path / "a.json").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    assert result(run("field map.txt --from a.json --json", ASC))["nearest"] == [[1, 1, 0, 0, 0]]
    assert result(run("field map.txt --from a.json --from 0,2 --json", ASC))["nearest"] == [[1, 1, 2, 0, 0]]
    ends = "--from-xy {},{} --to-xy {},{}".format(*west, *east)
    assert result(run(f"path map.txt {ends} --lonlat --json", ASC))["cost"] == 300
    assert "over the input" in run("field map.txt --from a.json --out a.json", ASC)[2]
    assert "world coordinates" in run("field map.txt --from a.json")[2]
    assert "neither is given" in run("path map.txt --lonlat")[2]


def test_sites_that_share_cells_each_keep_theirs(run, tmp_path):
    (tmp_path / "map.prj").write_text(pyproj.CRS(32633).to_wkt("WKT1_ESRI"))
    west, beside, east = (TO_DEGREES(x, 5_000_050) for x in (500_050, 500_060, 500_450))
    points = [{"type": "Point", "coordinates": point} for point in (west, beside, east)]
    ring = [TO_DEGREES(500_000 + x, 5_000_000 + y) for x, y in ((1, 1), (199, 1), (199, 99), (1, 99))]
    over = [{"type": "Polygon", "coordinates": [ring]}, {"type": "LineString", "coordinates": [west, east]}]
    for sites, costs in ((points, [300, 300, 100]), (points + over, [300, 300, 100, 200, 0])):
        features = [{"type": "Feature", "geometry": site} for site in sites]
        (tmp_path / "a.json").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
        assert result(run("matrix map.txt --from a.json --to 0,3 --json", ASC))["cost"] == [[cost] for cost in costs]
        assert result(run("matrix map.txt --from 0,3 --to a.json --json", ASC))["cost"] == [costs]
        assert result(run("field map.txt --from a.json --json", ASC))["nearest"][0][0] == 0


def test_center_keeps_to_the_middle_of_a_corridor(run, tmp_path):
    mask = np.zeros((40, 40), bool)
    mask[3:12, 3:37] = mask[3:37, 28:37] = True
    Image.fromarray(mask).save(tmp_path / "bend.png")
    line = "path bend.png --from 7,7 --to 32,32 --moves octile --json"
    plain, centred = (np.array(result(run(line + flag))["cells"]) for flag in ("", " --center"))
    room = gw.clearance(mask)
    assert (room[tuple(plain.T)].min(), room[tuple(centred.T)].min() >= 4) == (1, True)


def test_snapping_for_room_never_crosses_a_wall(run):
    niche = "#########\n#S#.....#\n#.#.....#\n#.#...G.#\n#.#.....#\n#.#.....#\n#{}#.....#\n#{}......#\n#########\n"
    through = result(run("path map.txt --size 2x2 --snap --json", niche.format(".", ".")))
    assert through["cells"][0] == [6, 3]
    status, out, _ = run("path map.txt --size 2x2 --snap", niche.format("#", "."))
    assert (status, "no room can be reached" in out) == (1, True)


@pytest.mark.parametrize(
    ("greys", "start"), [([254, 0, 205, 205, 205, 254, 254], [0, 5]), ([254, 0, 205, 0, 254], None)]
)
def test_an_end_in_unknown_space_snaps_to_its_own_side(run, greys, start):
    Image.fromarray(np.array([greys], np.uint8)).save("room.pgm")
    with open("room.yaml", "w") as file:
        file.write("image: room.pgm\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.196\n")
    found = json.loads(run(f"path room.yaml --from 0,2 --to 0,{len(greys) - 1} --snap --json")[1])
    assert found["cells"][0] == start if start else "no room can be reached" in found["reason"]
