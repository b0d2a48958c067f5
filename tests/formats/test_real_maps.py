"""Real files, against the facts in their manifest and against other libraries."""

import csv
import math
import re

import numpy as np
import pyproj
import pytest
import rasterio
from skimage.graph import MCP_Geometric

import gridwave as gw
from gridwave.formats.files import Source
from gridwave.formats.pictures.pixels import Pixels
from gridwave.formats.text.moving_ai import read_scenario

NEED_OPTIONS = {"raster/float_nan.tif": "negative", "raster/nlcd.tif": "classes"}


@pytest.fixture(scope="module")
def manifest(real_maps):
    with open(real_maps / "MANIFEST.tsv", encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    return [(row[0], tuple(map(int, row[5].split("x"))), row[6]) for row in rows if row[5]]


def test_pictures_and_maps_have_their_shapes(real_maps, manifest):
    for name, shape, facts in manifest:
        if not name.startswith(("raster", "tiled", "scans")) and not name.endswith(".scen"):
            is_shaded = re.search("pngsuite|(speed|spectrum).*[.]p", name)  # in greys that could be wall or floor
            grid = gw.load(real_maps / name, **{"threshold": 128} if is_shaded else {})
            assert grid.shape == shape, name
            if white := re.search(r"\((\d+), 1\)", facts):
                assert grid.passable.sum() == int(white[1]), name
            if letters := re.match(r"letters ([^;]+)", facts):
                assert set(np.unique(grid.tiles)) == set(letters[1])


def test_scans_have_their_facts(real_maps, manifest):
    scans = [row for row in manifest if row[0].startswith("scans")]
    assert scans
    for name, shape, facts in scans:
        grid = gw.load(real_maps / name, walls=0)
        assert grid.shape == shape
        assert f"{grid.passable.sum():,} cells are not 0" in facts


def test_rasters_have_their_facts(real_maps, manifest):
    for name, shape, facts in (row for row in manifest if row[0].startswith("raster")):
        if name in NEED_OPTIONS:
            with pytest.raises(ValueError, match=NEED_OPTIONS[name]):
                gw.load(real_maps / name)
        grid = gw.load(real_maps / name, **({"walls": [], "costs": 1} if name in NEED_OPTIONS else {}))
        transform = [float(part) for part in re.search(r"affine \((.*?)\)", facts)[1].split(",")]
        assert (grid.shape, (~grid.passable).sum()) == (shape, int(re.search(r"\((\d+) cells", facts)[1])), name
        np.testing.assert_allclose(grid.frame.transform, transform, rtol=1e-8)
        values, extremes = grid.tiles[grid.passable], re.search(r"range (\S+?)\.\.(\S+);", facts).groups()
        np.testing.assert_allclose([values.min(), values.max()], list(map(float, extremes)), rtol=1e-5)


def test_tiled_layers_have_their_tiles(real_maps, manifest):
    for name, shape, facts in (row for row in manifest if row[0].startswith("tiled")):
        with pytest.raises(ValueError, match="layer="):
            gw.load(real_maps / name)
        for layer, count in re.findall(r"layer '(.*?)' \S+ (\d+) non-empty", facts):
            grid = gw.load(real_maps / name, layer=layer)
            assert (~grid.passable).sum() == int(count), name
            assert grid.shape == shape or "chunks" in facts


@pytest.mark.parametrize(("name", "count"), [("tbbn0g04", 464), ("tbwn0g16", 453), ("tbrn2c08", 453)])
def test_transparent_colours(real_maps, name, count):
    opacity = Pixels(Source(str(real_maps / f"images/pngsuite/{name}.png"))).band(slice(0, 32))[1]
    assert (opacity == 0).sum() == count


def test_the_ros_spectrum(real_maps, tmp_path):
    settings = "resolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.1"
    (tmp_path / "a.yaml").write_text(f"image: {real_maps / 'ros/ros1/spectrum.png'}\n{settings}")
    assert np.unique(gw.load(tmp_path / "a.yaml").tiles, return_counts=True)[1].tolist() == [140, 26, 90]


def test_every_scenario_gets_its_published_length_on_a_legal_path(real_maps):
    files = sorted(real_maps.glob("movingai/*/*.scen"))
    assert len(files) == 10
    for queries in map(read_scenario, files):
        grid = gw.load(queries[0].map_file)
        paths = gw.shortest_paths(grid, [query.start for query in queries], [query.goal for query in queries])
        for query, path in zip(queries, paths, strict=True):
            (rows, cols), steps = path.cells.T, np.diff(path.cells, axis=0)
            assert (path[0], path[-1]) == (query.start, query.goal)
            assert (np.abs(steps).max(axis=1) == 1).all()
            for touched in ((rows, cols), (rows[1:], cols[:-1]), (rows[:-1], cols[1:])):
                assert grid.passable[touched].all()
            assert math.isclose(np.hypot(*steps.T).sum(), path.cost)
            assert abs(path.cost - query.length) <= 0.01


@pytest.mark.parametrize("name", ["dao/den520d.map", "mapf/warehouse-10-20-10-2-1-even-1", "street/Berlin_0_256.map"])
def test_published_lengths_hold_on_prepared_grids(real_maps, name):
    queries = read_scenario(real_maps / f"movingai/{name}.scen")[::3]
    grid = gw.prepare(gw.load(queries[0].map_file))
    paths = gw.shortest_paths(grid, [query.start for query in queries], [query.goal for query in queries])
    assert [path.cost for path in paths] == pytest.approx([query.length for query in queries], abs=0.01)


def test_a_friction_surface_equals_scikit_image(real_maps):
    grid = gw.load(real_maps / "raster/resistance_TestArea1.asc", corners="allow")
    expected = MCP_Geometric(np.array(grid.cost), sampling=(30, 30)).find_costs([(170, 240)])[0]
    np.testing.assert_allclose(gw.distance_field(grid, (170, 240)).distance, expected, rtol=1e-9)


def test_steps_in_degrees_are_geodesic_and_a_written_raster_keeps_its_place(real_maps, tmp_path):
    grid = gw.load(real_maps / "raster/srtm.tif", walls=[], costs=1)
    for ends in ([(0, 5), (0, 6)], [(456, 5), (456, 6)], [(9, 9), (10, 9)], [(9, 9), (10, 10)]):
        geodesic = pyproj.Geod(ellps="WGS84").inv(*grid.frame.to_world(ends).ravel())[2]
        assert gw.shortest_path(grid, *ends).cost == pytest.approx(geodesic, rel=1e-6)
    gw.save(tmp_path / "a.tif", gw.distance_field(grid, (0, 0)))
    with rasterio.open(tmp_path / "a.tif") as written, rasterio.open(real_maps / "raster/srtm.tif") as original:
        assert (written.crs, written.transform) == (original.crs, original.transform)
