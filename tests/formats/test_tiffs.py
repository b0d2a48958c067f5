"""A TIFF may be a picture, a mask, a scan or a raster, and is read as what it is."""

import numpy as np
import pytest
import rasterio
import tifffile
from PIL import Image
from rasterio.control import GroundControlPoint
from samples_volumes import COSTS

import gridwave as gw
from gridwave.errors import InputError

OPEN = COSTS[0] % 7 != 0
TRANSFORM = (30, 0, 500000, 0, -30, 4000000)
PLACE = {"transform": rasterio.Affine(*TRANSFORM), "crs": "EPSG:32633"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.tif"


def geotiff(path, values, **profile):
    with rasterio.open(path, "w", "GTiff", *values.shape[::-1], 1, dtype=values.dtype, **profile) as raster:
        raster.write(values, 1)
    return path


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB"])
def test_black_and_white_is_read_as_the_same_png(path, mode):
    Image.fromarray(OPEN).convert(mode).save(path)
    grid = gw.load(path)
    assert (grid.passable.tolist(), grid.moves.kind) == (OPEN.tolist(), 4)


@pytest.mark.parametrize("dtype", ["u1", "<u2"])
def test_min_is_white(path, dtype):
    tifffile.imwrite(path, (~OPEN * np.iinfo(dtype).max).astype(dtype), photometric="miniswhite")
    assert gw.load(path).passable.tolist() == gw.load(path, threshold=128).passable.tolist() == OPEN.tolist()


def test_a_pale_tiff_could_be_a_scan_or_costs(path):
    tifffile.imwrite(path, values := np.where(OPEN, 230, 150).astype("u1"))
    with pytest.raises(InputError, match=r"threshold=190.*costs='values'"):
        gw.load(path)
    assert gw.load(path, threshold=190).passable.tolist() == OPEN.tolist()
    assert gw.load(path, costs="values").cost.tolist() == values.tolist()


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
@pytest.mark.parametrize(("white", "place"), [(np.uint8(1), {}), (np.float32(1), PLACE), (np.uint8(255), PLACE)])
def test_a_mask_needs_its_walls_named(path, white, place):
    with pytest.raises(InputError, match=r"walls=\[0\]"):
        gw.load(geotiff(path, OPEN * white, **place))
    assert gw.load(path, walls=[0]).passable.tolist() == OPEN.tolist()


@pytest.mark.parametrize("costs", [OPEN * 1, OPEN * 255, np.where(OPEN, 1, np.inf), np.stack([OPEN, OPEN]) * 1])
def test_a_saved_grid_needs_no_option(path, costs):
    gw.save(path, gw.Grid.from_cost(costs))
    assert gw.load(path, stack=costs.ndim == 3).cost.tolist() == costs.tolist()


@pytest.mark.parametrize("kind", [{"imagej": True}, {"ome": True}, {}])
@pytest.mark.parametrize("axes", ["TYX", "CYX"])
def test_times_and_channels_are_not_layers(path, kind, axes):
    tifffile.imwrite(path, COSTS, metadata={"axes": axes}, **kind)
    with pytest.raises(InputError, match=r"not layers.*band=1.*spacing="):
        gw.load(path, stack=True)
    assert gw.load(path, stack=True, band=2).cost.tolist() == COSTS[1:].tolist()
    assert gw.load(path, spacing=(2, 1, 1)).cost.tolist() == COSTS.tolist()


def test_axes_are_put_in_order(path):
    tifffile.imwrite(path, np.moveaxis(COSTS, 0, 2), metadata={"axes": "YXZ"})
    assert gw.load(path, stack=True).cost.tolist() == COSTS.tolist()


def test_several_series_are_refused(path):
    for _ in range(2):
        tifffile.imwrite(path, COSTS, append=True)
    with pytest.raises(InputError, match="2 separate images"):
        gw.load(path, stack=True)


def test_overviews_are_not_pages(path):
    with rasterio.open(geotiff(path, COSTS[0], **PLACE), "r+") as raster:
        raster.build_overviews([2])
    assert gw.load(path).shape == gw.load(path, threshold=9).shape == (5, 6)


@pytest.mark.parametrize("options", [{}, {"threshold": 9}])
@pytest.mark.parametrize(
    "notes",
    [
        {"imagej": True, "resolution": (4, 4), "metadata": {"unit": "um"}},
        {"ome": True, "metadata": {"PhysicalSizeX": 0.25, "PhysicalSizeXUnit": "µm", "PhysicalSizeY": 0.25}},
    ],
)
def test_a_flat_scan_has_its_spacing(path, notes, options):
    tifffile.imwrite(path, COSTS[0], **notes)
    grid = gw.load(path, **options)
    assert (grid.spacing, gw.shortest_path(grid, (4, 0), (4, 1)).space.length_unit) == ((0.25, 0.25), "µm")


def test_a_spacing_that_lacks_an_axis_is_refused(path):
    tifffile.imwrite(path, COSTS, ome=True, metadata={"axes": "ZYX", "PhysicalSizeX": 2, "PhysicalSizeY": 2})
    with pytest.raises(InputError, match="spacing="):
        gw.load(path, stack=True)
    assert gw.load(path, spacing=(5, 2, 2)).spacing == (5, 2, 2)


@pytest.mark.parametrize("values", [COSTS, COSTS[0]])
def test_imagejs_signed_16_bits(path, values):
    signed = values.astype(int) - 1001
    notes = {"axes": "ZYX"[-values.ndim :], "cf": 0, "c0": -32768.0, "c1": 1.0}
    tifffile.imwrite(path, (signed + 32768).astype("u2"), imagej=True, metadata=notes)
    assert gw.load(path, stack=values.ndim == 3, walls=[-1000], costs={"other": 1}).tiles.tolist() == signed.tolist()


def test_a_geotiff_read_as_a_picture_keeps_its_frame(path):
    grid = gw.load(geotiff(path, OPEN * np.uint8(255), **PLACE), threshold=128)
    assert (grid.passable.tolist(), grid.frame.transform, grid.frame.crs.to_epsg()) == (OPEN.tolist(), TRANSFORM, 32633)


@pytest.mark.parametrize(("name", "beside"), [("a.png", "a.pgw"), ("a.jpg", "a.JGW"), ("a.bmp", "a.wld")])
def test_a_world_file_places_a_picture(tmp_path, name, beside):
    Image.fromarray(OPEN).save(tmp_path / name)
    (tmp_path / beside).write_bytes(b"30\r\n0\r\n0\r\n-30\r\n500015\r\n3999985\r\n")
    assert gw.load(tmp_path / name).frame.transform == TRANSFORM
    (tmp_path / beside).write_text("30\n0\n")
    with pytest.raises(InputError, match=r"world file.*spacing="):
        gw.load(tmp_path / name)
    assert gw.load(tmp_path / name, spacing=30).spacing == (30, 30)


@pytest.mark.parametrize("options", [{}, {"threshold": 9}])
def test_control_points_are_refused(path, options):
    points = [GroundControlPoint(row, col, 30 * col, -30 * row) for row, col in [(0, 0), (0, 6), (5, 0)]]
    with pytest.raises(InputError, match=r"control points.*spacing="):
        gw.load(geotiff(path, COSTS[0], gcps=points, crs=PLACE["crs"]), **options)
    assert gw.load(path, spacing=30, **options).spacing == (30, 30)
