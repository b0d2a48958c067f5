"""GeoTIFFs and ASCII grids as GIS tools leave them."""

import numpy as np
import pytest
import rasterio
import rasterio.shutil
import xarray as xr

import gridwave as gw

FRAME = gw.Frame((30, 0, 500000, 0, -30, 4000000), crs="EPSG:32633")


def scaled(path, row):
    place = {"transform": rasterio.Affine(*FRAME.transform), "crs": FRAME.crs}
    with rasterio.open(path, "w", "GTiff", len(row), 1, 1, dtype="uint16", **place) as raster:
        raster.write(np.uint16([row]), 1)
        raster.scales = [0.1]
    return path


def save(path, frame=FRAME):
    gw.save(path, np.ones((2, 2)), like=gw.Grid(np.ones((2, 2), bool), frame=frame))


def test_nodata_under_a_scale(tmp_path):
    path = scaled(tmp_path / "a.tif", [10, 65535, 10])
    for nodata in 65535, 6553.5:
        assert gw.load(path, nodata=nodata).cost.tolist() == [[1, np.inf, 1]]
    assert gw.shortest_path(gw.load(path, nodata=65535, pace="tobler"), (0, 0), (0, 2)) is None
    with pytest.raises(gw.GridwaveError, match=r"pass nodata=1\.0.*nodata=100\.0"):
        gw.load(scaled(path, [10, 100]), nodata=10)
    assert [gw.load(path, nodata=nodata).cost.tolist() for nodata in (1.0, 100.0)] == [[[np.inf, 10]], [[1, np.inf]]]


def copied(path, driver, **options):
    """A raster of 2 × 3 costs with a hole, in a driver's own format."""
    profile = {"transform": rasterio.Affine(*FRAME.transform), "crs": FRAME.crs, "dtype": "int16", "nodata": 99}
    with rasterio.open(path.with_name("first.tif"), "w", "GTiff", 3, 2, 1, **profile) as raster:
        raster.write(np.int16([[1, 99, 3], [4, 5, 6]]), 1)
    rasterio.shutil.copy(path.with_name("first.tif"), path, driver=driver, **options)
    return path


@pytest.mark.parametrize(
    ("name", "driver"),
    [
        ("a.img", "HFA"),
        ("a.img", "ENVI"),
        ("a.gpkg", "GPKG"),
        ("a.bil", "EHdr"),
        ("a.sdat", "SAGA"),
        ("a.rst", "RST"),
    ],
)
def test_what_gdal_reads_is_read_as_a_geotiff_is(tmp_path, name, driver):
    grid = gw.load(copied(tmp_path / name, driver))
    assert grid.cost.tolist() == [[1, np.inf, 3], [4, 5, 6]]
    assert grid.frame.transform == pytest.approx(FRAME.transform)
    walk = gw.shortest_path(gw.load(tmp_path / name, pace="tobler", friction=tmp_path / "first.tif"), (0, 0), (0, 2))
    twin = gw.load(tmp_path / "first.tif", pace="tobler", friction=tmp_path / "first.tif")
    assert walk.cost == pytest.approx(gw.shortest_path(twin, (0, 0), (0, 2)).cost)


@pytest.mark.parametrize("name", ["a.vrt", "a.bil", "a"])
def test_a_raster_that_names_other_files_is_not_followed(tmp_path, name):
    with pytest.raises(gw.GridwaveError, match="gdal_translate"):
        gw.load(copied(tmp_path / name, "VRT"))


def test_a_file_of_several_maps_needs_a_variable(tmp_path):
    copied(tmp_path / "a.gpkg", "GPKG", RASTER_TABLE="COST")
    assert gw.load(tmp_path / "a.gpkg", variable="COST").shape == (2, 3)
    more = {"driver": "GPKG", "RASTER_TABLE": "risk", "APPEND_SUBDATASET": "YES"}
    place = {"transform": rasterio.Affine(*FRAME.transform), "crs": FRAME.crs}
    with rasterio.open(tmp_path / "a.gpkg", "w", width=2, height=1, count=1, dtype="int16", **place, **more) as raster:
        raster.write(np.int16([[7, 8]]), 1)
    for options in {}, {"variable": "time"}:
        with pytest.raises(gw.GridwaveError, match="'COST', 'risk'"):
            gw.load(tmp_path / "a.gpkg", **options)
    assert gw.load(tmp_path / "a.gpkg", variable="risk").cost.tolist() == [[7, 8]]


@pytest.mark.parametrize("kind", ["NETCDF3_CLASSIC", "NETCDF4"])
@pytest.mark.parametrize("axes", [("lat", "lon"), ("lon", "lat")])
def test_a_netcdf_is_read_as_its_xarray(tmp_path, kind, axes):
    cost = xr.DataArray([[1, np.nan, 3], [4, 5, 6]], {"lat": [50, 51], "lon": [10, 11, 12]}, ("lat", "lon"))
    xr.Dataset({"cost": cost, "risk": cost}).transpose(*axes).to_netcdf(tmp_path / "a.nc", format=kind)
    grid = gw.load(tmp_path / "a.nc", variable="cost")
    assert grid.cost.tolist() == [[1, np.inf, 3], [4, 5, 6]]
    assert (grid.frame.transform, grid.frame.crs.to_epsg()) == ((1, 0, 9.5, 0, 1, 49.5), 4326)


def test_a_damaged_netcdf_is_refused_but_text_of_any_name_is_read(tmp_path):
    (tmp_path / "a.nc").write_bytes(b"CDF\x01" + bytes(3))
    with pytest.raises(gw.GridwaveError, match=r"a\.nc: This NetCDF file is cut short"):
        gw.load(tmp_path / "a.nc")
    (tmp_path / "a.img").write_text("S.#\n..G\n")
    assert gw.load(tmp_path / "a.img").shape == (2, 3)


@pytest.mark.parametrize(
    ("name", "driver"), [("a.img", "ENVI"), ("a.bil", "EHdr"), ("a.sdat", "SAGA"), ("a.rst", "RST")]
)
def test_values_that_are_cut_off_are_not_free_cells(tmp_path, name, driver):
    path = copied(tmp_path / name, driver)
    path.write_bytes(path.read_bytes()[:-4])
    with pytest.raises(gw.GridwaveError, match=r"cut short|damaged"):
        gw.load(path)


@pytest.mark.parametrize("kind", ["NETCDF3_CLASSIC", "NETCDF4"])
def test_half_a_netcdf_is_refused(tmp_path, kind):
    path = tmp_path / "a.nc"
    xr.Dataset({"cost": (("y", "x"), np.ones((50, 50)))}).to_netcdf(path, format=kind)
    path.write_bytes(path.read_bytes()[:10_000])
    with pytest.raises(gw.GridwaveError, match="cut short"):
        gw.load(path)
