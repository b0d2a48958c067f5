"""Heights, links, blocks and many starts, on the command line."""

import json
from pathlib import Path

import numpy as np
import pytest
from cli.running import result

import gridwave as gw

ISLANDS = "S.#o.\n.o#.G\n"
DOOR = "S.#..\n.....\n..#G.\n..#..\n"


@pytest.mark.parametrize(
    ("flags", "text", "cost", "length"),
    [
        ("--link 0,1:1,3", ISLANDS, 3, 2),
        ("--link 1,3:0,1:2.5 --link 0,0:1,4:9", ISLANDS, 4.5, 2),
        ("--link-tile o", ISLANDS, 5, 4),
        ("--link-tile o", "So#o#oG", 3, 2),
        ("--link-tile a --link-tile b", "Sa#ab#bG", 5, 3),
        ("--moves 16", "S..\n..G", 5**0.5, 5**0.5),
        ("--from 0,0 --from 0,3", "....G", 1, 1),
        ("--size 2x1", "S.G\n.#.\n...\n", None, None),
        ("--size 2x1", "S.G\n.#.\n...\n...", 6, 6),
        ("--pace naismith --from 0,0 --to 0,1", "-1,0\n", 6.72, 1),
    ],
)
def test_a_paths_cost_and_length(run, flags, text, cost, length):
    status, out, _ = run(f"path map.txt {flags} --json", text)
    found = json.loads(out)
    assert (status, found.get("cost"), found.get("length")) == pytest.approx((int(cost is None), cost, length))


def test_links_reach_every_command(run):
    assert result(run("regions map.txt --link-tile o --json", ISLANDS))["count"] == 1
    assert result(run("field map.txt --link-tile o --json", ISLANDS))["distance"][1][4] == 5
    assert result(run("matrix map.txt --link-tile o --json", ISLANDS))["cost"] == [[5]]
    assert result(run("corridor map.txt --link 0,0:1,4 --json", ISLANDS))["count"] == 2
    assert result(run("info map.txt --link-tile o --link 0,0:1,4 --json", ISLANDS))["links"] == 2
    assert "the wall at (0, 2)" in run("path map.txt --link 0,0:0,2", ISLANDS)[2]


@pytest.mark.parametrize("command", ["path", "corridor"])
@pytest.mark.parametrize(
    ("flags", "text", "reason"),
    [
        ("--size 2x2", DOOR, "the goal (2, 3) is cut off from the start (0, 0), with --size 2x2"),
        ("--size 2x2 --to 3,4", DOOR, "the goal (3, 4) has no room for --size 2x2; --snap"),
        ("--from 0,2 --from 1,2", ISLANDS, "the start (0, 2) is on a wall, and no other start is open"),
        ("--from 0,2 --from 0,0", ISLANDS, "the goal (1, 4) is cut off from every start"),
        ("--link-tile o --max-cost 4", ISLANDS, "the cheapest costs 5,"),
        ("--max-slope 0.5 --from 0,0 --to 0,1", "5,9\n", "from the start (0, 0), with --max-slope 0.5"),
    ],
)
def test_why_there_is_no_path(run, command, flags, text, reason):
    status, out, _ = run(f"{command} map.txt {flags} --out out.csv", text)
    assert (status, Path("out.csv").exists()) == (1, False)
    assert reason in out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("path map.txt --link 0,0", "two cells"),
        ("path map.txt --link 0,0:9,9", "--link"),
        ("path map.txt --link 0,0:1,4:-1", "zero or more"),
        ("path map.txt --link-tile x", "no 'x'"),
        ("path map.txt --link-tile S", "only one"),
        ("path map.txt --size 0x2", "size"),
        ("path map.txt --size 2x2 --radius 1", "not both"),
        ("path map.txt --pace tobler", "Heights must be numbers"),
        ("field map.txt --link-tile o --part flow --out out.png", "links"),
        ("corridor map.txt --slack -1", "slack"),
        ("matrix map.txt --out out.tif", ".csv"),
        *[
            (f"field map.zarr --from 0,0 --scheduler 127.0.0.1:1 {flag}", f"{flag.split()[0]} isn't available")
            for flag in (
                "--friction f",
                "--link 0,0:1,1",
                "--link-tile 1",
                "--size 2x2",
            )
        ],
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(run, line, cause):
    status, out, errors = run(line, ISLANDS)
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert cause in errors
    assert [path.name for path in Path().iterdir()] == ["map.txt"]


def test_flow_on_heights_names_the_flag_that_it_needs(run):
    line = "field map.txt --pace tobler --from 0,0 --part flow --json"
    assert "Add --toward" in run(line, "5,6\n")[2]
    assert result(run(f"{line} --toward", "5,6\n"))["flow"] == [[[0, 0], [0, -1]]]


def test_the_friction_is_never_written_over(run):
    Path("cover.csv").write_text("1,2\n")
    status, _, errors = run("field map.txt --friction cover.csv --from 0,0 --out cover.csv", "5,6\n")
    assert (status, Path("cover.csv").read_text()) == (2, "1,2\n")
    assert "write over the input" in errors


def test_info_shows_the_terrain(run):
    Path("cover.csv").write_text("1,2,1\n")
    line, text = "info map.txt --friction cover.csv --max-slope 2", "-5,nan,6\n"
    found = result(run(f"{line} --json", text))
    assert [found[key] for key in ("heights", "pace", "max_slope", "unknown")] == [[-5, 6], "tobler", 2, 1]
    assert "heights  -5 to 6 m\n" in run(line, text)[1]


@pytest.mark.parametrize(
    ("flag", "options"),
    [
        ("--heights", {"heights": True}),
        ("--move-costs", {"move_costs": True}),
        ("--fences", {"fences": True}),
        ("--links 900", {"links": 900}),
    ],
)
def test_an_estimate_counts_the_steps_that_differ(run, flag, options):
    found = result(run(f"estimate 200x300 field {flag} --json"))["typical"]
    assert found == gw.estimate((200, 300), "field", **options).typical != gw.estimate((200, 300), "field").typical


def test_walking_time_on_a_real_raster_is_scipys(run, real_maps):
    rasterio, sparse = pytest.importorskip("rasterio"), pytest.importorskip("scipy.sparse")
    Path("srtm.tif").symlink_to(real_maps / "raster" / "srtm.tif")
    assert run("field srtm.tif --pace tobler --from 375,107 --out time.tif")[0] == 0
    with rasterio.open("srtm.tif") as dem, rasterio.open("time.tif") as time:
        assert (time.transform, time.crs, time.shape) == (dem.transform, dem.crs, dem.shape)
        heights, place, seconds = dem.read(1).astype(float), dem.transform, time.read(1)
    # Straight lines between the cells' centres, on the WGS 84 ellipsoid in three dimensions
    rows, cols = np.indices(heights.shape)
    lon, lat = np.radians(place.c + place.a * (cols + 0.5)), np.radians(place.f + place.e * (rows + 0.5))
    radius = 6378137 / np.sqrt(1 - 0.00669438 * np.sin(lat) ** 2)
    points = radius * [np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), (1 - 0.00669438) * np.sin(lat)]
    index = np.arange(heights.size).reshape(heights.shape)
    pairs = [
        (index[:-1], index[1:]),
        (index[:, :-1], index[:, 1:]),
        (index[:-1, :-1], index[1:, 1:]),
        (index[:-1, 1:], index[1:, :-1]),
    ]
    a, b = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))
    tails, heads, points = np.r_[a, b], np.r_[b, a], points.reshape(3, -1)
    metres = np.linalg.norm(points[:, heads] - points[:, tails], axis=0)
    slopes = (heights.flat[heads] - heights.flat[tails]) / metres
    graph = sparse.csr_matrix((metres * 0.6 * np.exp(3.5 * np.abs(slopes + 0.05)), (tails, heads)))
    expected = pytest.importorskip("scipy.sparse.csgraph").dijkstra(graph, indices=index[375, 107])
    np.testing.assert_allclose(seconds.ravel(), expected, rtol=1e-6)


def test_a_tile_of_too_many_cells_is_not_linked(run):
    status, _, errors = run("path map.txt --link-tile .", "S" + "." * 501 + "G")
    assert status == 2
    assert "up to 500 cells. The map has 501" in errors
