"""What a filled picture keeps of its file."""

import numpy as np
import pytest
import rasterio
from PIL import Image

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")

PLACE = {"crs": "EPSG:32633", "transform": rasterio.Affine(10, 0, 500_000, 0, -10, 20)}
RAMP = np.arange(1000, 1020, dtype=np.uint16).reshape(1, 1, 20)  # all one level, in 8 bits


def write(name, bands, palette=None, **profile):
    count, rows, cols = bands.shape
    with rasterio.open(name, "w", count=count, height=rows, width=cols, dtype=bands.dtype, **profile) as raster:
        if palette:
            raster.write_colormap(1, palette)
        raster.write(bands)


@pytest.mark.parametrize(
    ("name", "channels", "out"),
    [("a.png", 1, "b.png"), ("a.png", 3, "b.tif"), ("a.tif", 3, "b.png"), ("a.png", 4, "b.png")],
)
def test_sixteen_bits_are_kept(run, name, channels, out):
    write(name, RAMP.repeat(channels, axis=0))
    assert run(f"fill {name} --at 0,0 --color red --out {out}") == (0, "Filled 1 pixel\n", "")
    with rasterio.open(out) as raster:
        assert raster.read()[:3, 0, 0].tolist() == [65535, 0, 0]
        assert (raster.read()[..., 1:] == RAMP[..., 1:]).all()


@pytest.mark.parametrize(("colour", "paint"), [("red", [255, 0, 0]), ("9", [9])])
def test_a_geotiff_keeps_its_place_and_nodata(run, colour, paint):
    write("a.tif", np.array([[[1, 2, 0, 1]]], np.uint8), nodata=0, **PLACE)
    line = f"fill a.tif --at 0,0 --color {colour} --tolerance 5 --out"
    assert "Save it as .tif" in run(f"{line} b.png")[2]
    assert run(f"{line} b.tif") == (0, "Filled 2 pixels\n", "")
    with rasterio.open("b.tif") as raster:
        assert (raster.crs, raster.transform, raster.nodata) == (*PLACE.values(), 0)
        assert (raster.read()[:, 0, 1].tolist(), raster.dataset_mask().tolist()) == (paint, [[255, 255, 0, 255]])


def test_classes_keep_their_numbers(run):
    write("a.tif", np.array([[[11, 41, 0]]], np.uint8), {11: (0, 0, 255), 41: (0, 128, 0)}, nodata=0, **PLACE)
    for colour, number, entry in (("green", 41, (0, 128, 0, 255)), ("red", 1, (255, 0, 0, 255))):
        assert run(f"fill a.tif --at 0,0 --color {colour} --out b.tif")[0] == 0
        with rasterio.open("b.tif") as raster:
            assert (raster.read(1).tolist(), raster.colormap(1)[number]) == ([[number, 41, 0]], entry)


def test_a_world_file_places_the_copy(run, tmp_path):
    Image.new("L", (2, 2)).save("a.png")
    (tmp_path / "a.pgw").write_text("10\n0\n0\n-10\n500005\n15\n")
    assert run("fill a.png --at 0,0 --color 9 --out b.tif")[0] == 0
    with rasterio.open("b.tif") as raster:
        assert raster.transform == PLACE["transform"]


@pytest.mark.parametrize("name", ["a.gif", "a.png", "a.webp", "a.tif"])
def test_several_frames_are_refused(run, name):
    first, second = Image.new("RGB", (2, 2), "white"), Image.new("RGB", (2, 2), "blue")
    first.save(name, save_all=True, append_images=[second])
    assert "several frames" in run(f"fill {name} --at 0,0 --color red --out b.png")[2]
    first.save(name)
    assert run(f"fill {name} --at 0,0 --color red --out b.png")[:2] == (0, "Filled 4 pixels\n")
