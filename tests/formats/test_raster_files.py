"""GeoTIFFs and ASCII grids as GIS tools leave them."""

import numpy as np
import pytest
import rasterio
import rasterio.shutil
from PIL import Image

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
    with pytest.warns(UserWarning, match="pass 1.0"):
        assert gw.load(scaled(path, [10, 100]), nodata=10).cost.tolist() == [[1, np.inf]]


@pytest.mark.parametrize("name", ["a.tif", "a.asc"])
def test_old_sidecars_go(tmp_path, name):
    save(tmp_path / name)
    sidecars = [tmp_path / (name + suffix) for suffix in (".ovr", ".aux.xml", ".msk")]
    for path in sidecars:
        path.write_text("old")
    save(tmp_path / name)
    assert not any(path.exists() for path in sidecars)


@pytest.mark.filterwarnings("ignore:Lengths are in map units")
def test_a_crs_that_tags_cannot_hold(tmp_path):
    crs = rasterio.CRS.from_user_input("+proj=eqearth +lon_0=150")
    save(tmp_path / "a.tif", gw.Frame(FRAME.transform, crs=crs))
    assert gw.load(tmp_path / "a.tif").frame.crs == crs
    save(tmp_path / "a.tif")
    assert gw.load(tmp_path / "a.tif").frame.crs.to_epsg() == 32633


@pytest.mark.parametrize("word", ["null", "NULL", "*"])
def test_a_word_for_nodata(tmp_path, word):
    header = f"ncols 3\r\nnrows 1\r\nxllcorner 0\r\nyllcorner 0\r\ncellsize 1\r\nNODATA_value {word}\r\n"
    (tmp_path / "a.asc").write_text(f"{header}1 {word} 2\r\n", "utf-8-sig", newline="")
    assert gw.load(tmp_path / "a.asc").cost.tolist() == [[1, np.inf, 2]]


@pytest.mark.parametrize(("height", "key"), [(0.001 + 1e-16, "cellsize"), (0.0011, "dx")])
def test_cells_that_are_square_but_for_rounding(tmp_path, height, key):
    save(tmp_path / "a.asc", gw.Frame((0.001, 0, 0, 0, -height, 0)))
    assert f"{key} 0.001\n" in (tmp_path / "a.asc").read_text()


@pytest.mark.parametrize(
    ("name", "driver"), [("a.vrt", "VRT"), ("a.img", "HFA"), ("a.gpkg", "GPKG"), ("a.bil", "EHdr")]
)
def test_other_rasters_are_told_how_to_convert(tmp_path, name, driver):
    rasterio.shutil.copy(scaled(tmp_path / "a.tif", [1, 2]), tmp_path / name, driver=driver)
    with pytest.raises(gw.GridwaveError, match="gdal_translate"):
        gw.load(tmp_path / name)


def test_netcdf_is_told_how_to_convert_but_text_of_any_name_is_read(tmp_path):
    (tmp_path / "a.nc").write_bytes(b"CDF\x01" + bytes(28))
    with pytest.raises(gw.GridwaveError, match="open_dataset"):
        gw.load(tmp_path / "a.nc")
    (tmp_path / "a.img").write_text("S.#\n..G\n")
    assert gw.load(tmp_path / "a.img").shape == (2, 3)


def test_a_tiff_that_seems_a_picture_names_the_option(tmp_path):
    picture, path = Image.fromarray(np.uint8([[255, 0, 255]])), tmp_path / "a.tif"
    picture.save(path)
    with pytest.warns(UserWarning, match="--threshold"):
        assert gw.load(path).cost.tolist() == [[255, 0, 255]]
    for mode in "RGB", "1", "P":
        picture.convert(mode).save(path)
        with pytest.raises(gw.GridwaveError, match="--threshold"):
            gw.load(path)
