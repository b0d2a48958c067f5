import gzip
import math
import struct
import sys
import zlib
from types import MappingProxyType

import numpy as np
import pytest
import rasterio
import zstandard
from PIL import Image
from samples import ASC, YAML, packed, png, tmj, tmx

import gridwave as gw

INF = math.inf


@pytest.fixture
def load(tmp_path):
    def write_and_load(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return gw.load(tmp_path / name, **options)

    (tmp_path / "room.png").write_bytes(png([[254, 205, 0], [100, 254, 254]]))
    return write_and_load


def claiming(side):
    data = bytearray(png([[0]]))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


@pytest.mark.parametrize("name", ["a.png", "a.BMP", "a.gif", "a.pgm", "a.jpg"])
def test_light_is_open(tmp_path, name):
    mask = np.kron([[1, 0, 1]], np.ones((8, 8))).astype(bool)
    Image.fromarray(np.where(mask, 200, 60).astype(np.uint8)).save(tmp_path / name)
    np.testing.assert_array_equal(gw.load(tmp_path / name, invert=True).passable, ~mask)
    assert gw.load(tmp_path / name, threshold=30).passable.all()
    np.testing.assert_array_equal(gw.load((tmp_path / name).rename(tmp_path / "bare")).passable, mask)


def test_palettes_depth_and_transparency(tmp_path):
    indexed = Image.fromarray(np.array([[0, 1]], np.uint8))
    indexed.putpalette([255, 255, 255, 0, 0, 0])
    deep, clear = np.array([[40_000, 300]], np.uint16), np.array([[[0, 0, 0, 0], [0, 0, 0, 255]]], np.uint8)
    for image in (indexed, Image.fromarray(deep), Image.fromarray(clear)):
        image.save(tmp_path / "a.png")
        assert gw.load(tmp_path / "a.png").passable.tolist() == [[True, False]]


def test_a_picture_past_pillows_guard_loads_and_leaves_it_alone(load, monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 600_000)
    assert load("a.png", png(np.full((1500, 1000), 255))).passable.all()
    assert Image.MAX_IMAGE_PIXELS == 600_000


def test_a_ros_map(load):
    grid = load("a.yaml", YAML)
    assert (grid.tiles.tolist(), grid.moves.kind) == ([[0, -1, 100], [-1, 0, 0]], "octile")
    assert grid.passable.tolist() == [[True, False, False], [False, True, True]]
    assert (grid.frame.to_cell(-0.9, -1.9), gw.shortest_path(grid, (1, 1), (1, 2)).cost) == ((1, 0), 0.5)
    assert load("a.yaml", YAML, unknown="free").passable.sum() == 5
    assert load("a.yaml", YAML.replace("negate: 0", "negate: true")).passable.tolist()[0] == [False, False, True]
    assert load("a.yaml", YAML + "mode: Scale", costs={91: 7}).cost.tolist() == [[1, 1, INF], [7, 1, 1]]
    assert load("a.yaml", YAML + "mode: raw").tiles.tolist() == [[-1, -1, 0], [100, -1, -1]]
    turned = load("a.yaml", YAML.replace("-2, 0]", f"-2, {math.pi / 2}]").replace("0.5", "5e-1"))
    np.testing.assert_allclose(turned.frame.to_world((1, 2)), (-1.25, -0.75))
    loose = YAML.replace("0.196", "0.25")
    assert load("a.yaml", loose).tiles.tolist() == grid.tiles.tolist()
    assert load("a.yaml", loose, unknown="free").passable.sum() == 5


@pytest.mark.parametrize(
    "text",
    [
        ASC,
        ASC.replace("\n", "\r\n").upper(),
        ASC.replace("1 2 -1\n4", "1\n2,0 -1.0 4"),
        ASC.replace("xllcorner 10", "XLLCENTER 11").replace("cellsize 2", "dy 2\ndx 2"),
        ASC.replace("NODATA_value -1\n", "").replace("-1", "-9999"),
        ASC.replace("-1", "nan"),
        ASC.replace("value -1", "value 1e+20").replace("-1", "1.00000002004e+20"),
        ASC.replace("value -1", "value -9999.9").replace("-1", "-9999.900390625"),
    ],
)
def test_an_ascii_grid(load, text):
    for name in ("a.asc", "a.txt"):
        grid = load(name, text)
        assert (grid.cost.tolist(), grid.frame.transform) == ([[1, 2, INF], [4, 5, 6]], (2, 0, 10, 0, -2, 24))
        assert gw.shortest_path(grid, (0, 0), (0, 1)).cost == 3


def test_a_geotiff_is_masked_and_scaled(tmp_path):
    profile = {"height": 1, "width": 3, "count": 1, "dtype": "float32", "nodata": -3.4e38, "crs": "EPSG:32612"}
    with rasterio.open(tmp_path / "a.tif", "w", transform=rasterio.Affine(2, 0, 5, 0, 3, 7), **profile) as raster:
        raster.write(np.array([[1, 2, -3.4e38]], np.float32), 1)
        raster.scales, raster.offsets = [10], [1]
    grid = gw.load(tmp_path / "a.tif")
    assert (grid.cost.tolist(), grid.frame.to_cell(8, 8)) == ([[11, 21, INF]], (0, 1))


@pytest.mark.parametrize(
    "data",
    [
        '<data encoding="csv">1,2,0,\n0,2147483650,1</data>',
        '<data><tile gid="1"/><tile gid="2"/><tile/><tile/><tile gid="2"/><tile gid="1"/></data>',
        *(
            f'<data encoding="base64" compression="{name}">\n {packed([1, 2, 0, 0, 2 + 2**28, 1], compress)}\n</data>'
            for name, compress in [
                ("", bytes),
                ("zlib", zlib.compress),
                ("gzip", gzip.compress),
                ("zstd", zstandard.compress),
            ]
        ),
    ],
    ids=["csv", "xml", "base64", "zlib", "gzip", "zstd"],
)
def test_a_tiled_map(load, data):
    assert load("a.tmx", tmx(data), property="solid").passable.tolist() == [[True, False, True]] * 2
    assert load("a.tmx", tmx(data), layer="ground").passable.tolist() == [[False, False, True], [True, False, False]]


def test_an_infinite_hex_map_keeps_its_own_coordinates(load):
    grid = load("a.json", tmj(orientation="hexagonal", staggeraxis="y", staggerindex="odd"), layer="ground")
    assert grid.passable.tolist() == [[True, False, True, True, True, False]]
    assert (grid.frame.to_cell(-2, -1), grid.frame.measured, grid.moves.kind) == ((0, 0), False, "hex-even-r")


BOMB = f'<data encoding="base64" compression="zlib">{packed(np.zeros(10**6))}</data>'
BROKEN = {
    "cut.png": (png(np.random.default_rng(0).integers(255, size=(40, 40)))[:500], "cut short"),
    "huge.png": (claiming(10**6), "header claims"),
    "short.asc": (ASC.replace(" 6\n", "\n\n\n\n"), "claims 2 × 3 values, but the file holds 5"),
    "long.asc": (ASC + "7", "holds 7"),
    "huge.asc": (ASC.replace("ncols 3", "ncols 3000000000"), "the file holds 6"),
    "word.asc": (ASC.replace(" 5 ", " five "), "line 8: 'five'"),
    "minus.asc": (ASC.replace(" 5 ", " -5 "), "negative"),
    "cut.tif": (b"II*\0\x08\0\0\0\x09", "damaged"),
    "lost.yaml": (YAML.replace("room", "lost"), "lost.png"),
    "code.yaml": (YAML + "x: !!python/object/apply:os.getcwd []", "line 7.*plain YAML"),
    "keys.yaml": ("image: room.png", "resolution"),
    "bomb.tmx": (tmx(BOMB), "inflates to more"),
    "entity.tmx": (tmx(head='<!DOCTYPE map [<!ENTITY a "b">]>'), "entity"),
    "cut.tmx": (tmx()[:-9], "XML is broken"),
    "huge.tmx": (tmx().replace('width="3" height="2"', 'width="9999999" height="9999999"'), "memory"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_names_itself_and_the_cause(load, name):
    with pytest.raises(gw.GridwaveError, match=f"{name}: .*{BROKEN[name][1]}"):
        load(name, BROKEN[name][0], **({"layer": "ground"} if name.endswith("tmx") else {}))


def test_a_tiled_map_with_no_options_lists_them(load):
    with pytest.raises(ValueError, match=r"layer=.*'ground'.*'solid'"):
        load("a.tmx", tmx())


def test_a_missing_extra_gives_the_command(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "rasterio", None)
    with pytest.raises(gw.GridwaveError, match=r'pip install "gridwave\[geo\]"'):
        load("a.tif", b"II*\0")


def test_costs_may_be_any_mapping(tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 1\nwidth 3\nmap\n.T.\n")
    assert gw.shortest_path(gw.load(tmp_path / "a.map", costs=MappingProxyType({"T": 3})), (0, 0), (0, 2)).cost == 4
    (tmp_path / "a.pgm").write_text("P2 2 1 255 254 205\n")
    settings = "image: a.pgm\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    (tmp_path / "a.yaml").write_text(settings)
    with pytest.raises(gw.GridwaveError, match="open them too"):
        gw.load(tmp_path / "a.yaml", costs=MappingProxyType({-1: 2}))
