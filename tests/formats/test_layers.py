"""Rasters and shapes brought onto a map's grid."""

import numpy as np
import pyproj
import pytest
import rasterio

import gridwave as gw

NAN = np.nan


def frame_of(shape, transform, crs=None):
    return gw.Grid(np.ones(shape, bool), frame=gw.Frame(transform, crs=crs)).frame


def tif(file, values, transform, crs=None):
    gw.save(
        file, np.array(values, float), like=gw.Grid(np.ones(np.shape(values), bool), frame=gw.Frame(transform, crs=crs))
    )
    return file


@pytest.mark.parametrize("crs", [None, 32633])
@pytest.mark.parametrize(("method", "expected"), [("sum", [10, 18, NAN]), ("average", [2.5, 6, NAN])])
def test_fine_cells_are_gathered(tmp_path, crs, method, expected):
    file = tif(tmp_path / "a.tif", [[1, 2, 5, NAN], [3, 4, 6, 7]], (1, 0, 0, 0, -1, 0), crs)
    np.testing.assert_allclose(frame_of((1, 3), (2, 0, 0, 0, -2, 0), crs).resample(file, method=method), [expected])


@pytest.mark.parametrize(
    ("method", "row"), [("nearest", [4, 4, 8, 8]), ("bilinear", [4, 5, 7, 8]), ("sum", [1, 1, 2, 2])]
)
def test_coarse_cells_are_spread(tmp_path, method, row):
    file = tif(tmp_path / "a.tif", [[4, 8]] * 2, (2, 0, 0, 0, -2, 0))
    np.testing.assert_allclose(frame_of((4, 4), (1, 0, 0, 0, -1, 0)).resample(file, method=method), [row] * 4)


@pytest.mark.parametrize("size", [0.0007, 0.002, 0.0031, 0.013, 0.3])
def test_a_sum_shares_each_cell_by_area(tmp_path, size):
    people, count = np.random.default_rng(1).random((100, 100)), round(0.3 / size)
    file = tif(tmp_path / "a.tif", people, (0.002, 0, 17, 0, -0.002, 45), 4326)
    sums = frame_of((count, count), (size, 0, 16.95, 0, -size, 45.05), 4326).resample(file, method="sum")
    edges = (np.arange(count + 1) * size - 0.05) / 0.002
    shares = np.diff(np.clip(edges[:, None] - np.arange(100), 0, 1), axis=0)
    np.testing.assert_allclose(np.nan_to_num(sums), shares @ people @ shares.T, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("size", [30, 170, 1000])
def test_a_sum_keeps_the_total_in_another_crs(tmp_path, size):
    people = np.random.default_rng(1).integers(0, 50, (20, 30))
    file = tif(tmp_path / "a.tif", people, (0.001, 0, 17, 0, -0.001, 45), 4326)
    frame = frame_of((6000 // size,) * 2, (size, 0, 656_000, 0, -size, 4_986_500), 32633)
    assert np.nansum(frame.resample(file, method="sum")) == pytest.approx(people.sum(), rel=1e-6)


@pytest.mark.parametrize(
    ("place", "options", "cause"), [(900, {}, "a.tif: .*misses the map"), (0, {"method": "cubic"}, "method must be")]
)
def test_a_layer_is_refused_by_its_cause(tmp_path, place, options, cause):
    with pytest.raises(gw.GridwaveError, match=cause):
        frame_of((2, 2), (1, 0, 0, 0, -1, 2)).resample(
            tif(tmp_path / "a.tif", [[1]], (1, 0, place, 0, -1, 2)), **options
        )


def test_real_land_cover_lies_on_real_heights(real_maps):
    heights, cover = (real_maps / "raster" / name for name in ("srtm.tif", "nlcd.tif"))
    grid = gw.load(heights, friction=cover, costs={1: np.inf, "other": 2})
    cells = np.argwhere(grid.passable)[::401]
    with rasterio.open(cover) as source:
        project = pyproj.Transformer.from_crs(grid.frame.crs, source.crs, always_xy=True).transform
        expected = np.ravel(list(source.sample(zip(*project(*grid.frame.to_world(cells).T), strict=True))))
    assert len(cells) > 100
    assert (grid.tiles[tuple(cells.T)] == expected).mean() > 0.98  # GDAL places a cell to an eighth of its width


def point(x, **properties):
    return {"type": "Feature", "geometry": {"type": "Point", "coordinates": [x, 0.5]}, "properties": properties}


def test_an_attribute_gives_the_cells_their_numbers():
    frame = frame_of((1, 3), (1, 0, 0, 0, 1, 0))
    shapes = [point(0.5, toll=1), point(0.5, toll="2.5"), point(0.5), point(2.5, toll=0), point(9, toll=7)]
    np.testing.assert_array_equal(frame.rasterize(shapes, value="toll"), [[2.5, NAN, 0]])
    for shape, cause in ((point(9, toll=1), "No shape lies on the map"), (point(1, toll="high"), "'high'")):
        with pytest.raises(gw.GridwaveError, match=cause):
            frame.rasterize([shape], value="toll")
