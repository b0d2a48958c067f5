"""Damaged files, and small ones that ask for gigabytes or hours. Each gets one short line."""

import io
import json
import struct

import numpy as np
import pytest
import samples
import samples_rasters

import gridwave as gw
from gridwave.formats import files
from gridwave.formats.levels.tiled import properties
from gridwave.runtime import memory


def refusal(path, content=None, **options):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(gw.GridwaveError) as caught:
        gw.load(path, **options)
    message = str(caught.value).replace(str(path.parent), "")
    assert "\n" not in message
    assert len(message) < 700
    return message


def npy(descr, shape, data):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": descr, "fortran_order": False, "shape": shape})
    return file.getvalue() + data


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (npy("|u1", (), b"\1"), "a single value"),
        (npy("<U0", (10**5, 10**4), b""), "holds nothing"),
        (npy("<U1", (1, 1), b"\xff\xff\xff\x7f"), "no character"),
        (npy("|u1", (10**6, 10**6), b"\1"), "cut short"),
    ],
    ids=["0-d", "no bytes", "no character", "short"],
)
def test_an_array(tmp_path, content, cause):
    assert cause in refusal(tmp_path / "map.npy", content, walls="1")


def test_an_array_of_text_is_read_in_either_order(tmp_path):
    np.save(tmp_path / "map.npy", np.asfortranarray([["#", "é"], [".", "."]], ">U1"))
    assert gw.load(tmp_path / "map.npy").passable.tolist() == [[False, True], [True, True]]


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(11))


@pytest.mark.parametrize("key", ["image", "origin", "resolution", "negate", "mode"])
@pytest.mark.parametrize("value", ["*a11", "{a: *a11}", "0x" + "f" * 9000], ids=["list", "mapping", "number"])
def test_a_yaml_value_too_large_to_quote(tmp_path, key, value):
    assert f"{key} must be" in refusal(tmp_path / "map.yaml", f"{ALIASES}{samples.YAML}{key}: {value}")


@pytest.mark.parametrize("value", ['!!int ""', '!!float ""', "!" + "x" * 9000 + " 1"], ids=["int", "float", "long"])
def test_a_yaml_tag(tmp_path, value):
    assert "isn't plain YAML" in refusal(tmp_path / "map.yaml", f"image: {value}")


@pytest.mark.parametrize("text", ["[1]", '{"init": 1}', "[" * 50_000], ids=["list", "mapping", "deep"])
def test_a_prj_of_json(tmp_path, text):
    pytest.importorskip("rasterio")
    (tmp_path / "hill.prj").write_text(text)
    assert "hill.prj" in refusal(tmp_path / "hill.asc", samples.ASC)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_geokey_that_is_no_number(tmp_path):
    data = samples_rasters.geotiff("+proj=tmerc +lon_0=3 +ellps=intl")  # with no code, each parameter is a GeoKey
    ellipsoid = struct.pack("<2d", 6378388, 297)
    meridian = data.index(ellipsoid) + len(ellipsoid)
    data = data[:meridian] + struct.pack("<d", np.nan) + data[meridian + 8 :]
    assert "damaged" in refusal(tmp_path / "map.tif", data)


@pytest.mark.parametrize(
    ("head", "layers", "cause"), [("", 10**7, "10,000,000 pages"), ('<!DOCTYPE OME [<!ENTITY a "b">]>', 1, "entity")]
)
def test_the_notes_of_an_ome_tiff(tmp_path, head, layers, cause):
    notes = f'{head}<OME><Image><Pixels SizeZ="{layers}" SizeC="1" SizeT="1"/></Image></OME>'
    pytest.importorskip("tifffile").imwrite(tmp_path / "scan.tif", np.ones((2, 2)), description=notes, metadata=None)
    assert cause in refusal(tmp_path / "scan.tif", stack=True)


@pytest.mark.parametrize("name", ["map.csv", "map.json"])
def test_a_long_cell(tmp_path, name, monkeypatch):
    def table(length):
        rows = [["a", "b"] * 50 for _ in range(100)]
        rows[50][0] = "c" * length
        return json.dumps(rows) if name == "map.json" else "\n".join(map(",".join, rows))

    assert "257 characters, and a cell may have up to 256" in refusal(tmp_path / name, table(257), walls="a")
    (tmp_path / name).write_text(table(256))
    assert gw.load(tmp_path / name, walls="a").passable.sum() == 5001
    monkeypatch.setattr(memory, "available", lambda: 20_000_000)
    assert "shorter names" in refusal(tmp_path / name, walls="a")


@pytest.mark.parametrize(
    "text",
    ["# " * 5000 + "\n" + "#\n" * 5000, "+-" * 5000 + "+\n" + "|\n+\n" * 2000 + "+-" * 5000 + "+"],
    ids=["characters", "lines"],
)
def test_one_long_line_among_many_short_ones(tmp_path, text):
    assert "far shorter" in refusal(tmp_path / "map.txt", text)


@pytest.mark.parametrize(
    ("layers", "cause"),
    [([["S.", ".."], [".G"]], "layer 1 has 1 rows"), ([["S.", ".."], ["..", "G"]], "row 1 of layer 1 has 1 cells")],
)
def test_ragged_layers_of_text(tmp_path, layers, cause):
    assert cause in refusal(tmp_path / "cave.json", json.dumps(layers), stack=True)


def test_an_xml_default(tmp_path):
    text = samples.tmx(head='<!DOCTYPE map [<!ATTLIST tile a CDATA "b">]>')
    assert "an attribute's default" in refusal(tmp_path / "map.tmx", text, layer="ground")


def test_classes_that_multiply(tmp_path, monkeypatch):
    monkeypatch.setattr(properties, "MOST_INHERITED", 1000)
    kinds = [
        {"name": f"c{n}", "members": [{"name": name, "type": "class", "propertyType": f"c{n + 1}"} for name in "ab"]}
        for n in range(12)
    ]
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": kinds}))
    text = samples.tmx().replace('<tile id="0"', '<tile id="0" type="c0"')
    assert "over 1,000 properties" in refusal(tmp_path / "map.tmx", text, property="solid")


def test_a_picture_of_one_long_row(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 20_000_000)
    assert "This picture would need" in refusal(tmp_path / "map.png", samples.png(np.zeros((1, 2_000_000))))


def test_a_failed_allocation_names_the_file():
    with pytest.raises(gw.GridwaveError, match=r"map\.png: It needs more memory"), files.naming("map.png"):
        raise MemoryError


@pytest.fixture
def zarr():
    pytest.importorskip("xarray")
    return pytest.importorskip("zarr")


@pytest.mark.parametrize(
    ("part", "change", "cause"),
    [
        ("0.0", lambda _: "junk", "damaged"),
        (".zarray", lambda _: "[]", "isn't a Zarr store"),
        (".zarray", lambda old: json.dumps(json.loads(old) | {"chunks": [0, 0]}), "damaged|isn't a Zarr store"),
        (".zarray", lambda old: json.dumps(json.loads(old) | {"chunks": [10**7, 10**7]}), "One chunk"),
    ],
)
def test_a_store(zarr, tmp_path, part, change, cause):
    store = tmp_path / "map.zarr"
    zarr.create_array(store, data=np.ones((4, 4)), chunks=(2, 2), zarr_format=2, compressors={"id": "zlib"})
    (store / part).write_text(change((store / part).read_bytes()))
    message = refusal(store, walls=[0])
    assert any(words in message for words in cause.split("|"))


def test_millions_of_tiny_chunks(zarr, tmp_path):
    zarr.create_array(tmp_path / "map.zarr", shape=(3000, 3000), chunks=(1, 1), dtype="u1")
    assert "9,000,000 chunks" in refusal(tmp_path / "map.zarr", walls=[1])


def test_a_coordinate_of_tiny_chunks(zarr, tmp_path):
    group = zarr.open_group(tmp_path / "map.zarr")
    group.create_array("x", shape=(10**7,), chunks=(1,), dtype="f8", dimension_names=["x"])
    assert "10,000,000 chunks" in refusal(tmp_path / "map.zarr", variable="x")


def test_workers_are_refused_tiny_chunks_but_not_many_large_ones(zarr, tmp_path):
    pytest.importorskip("dask.array")
    from gridwave.distributed.chunks import as_chunked

    zarr.create_array(tmp_path / "large.zarr", shape=(20_000, 20_000), chunks=(32, 32), dtype="u1")
    zarr.create_array(tmp_path / "tiny.zarr", shape=(3000, 3000), chunks=(1, 1), dtype="u1")
    assert as_chunked(tmp_path / "large.zarr").shape == (20_000, 20_000)
    with pytest.raises(gw.GridwaveError, match="larger chunks"):
        as_chunked(tmp_path / "tiny.zarr")


@pytest.mark.parametrize(("codec", "side"), [("zlib", 8), ("zstd", 8), ("zstd", 256), ("blosc", 256)])
@pytest.mark.parametrize("attributes", [{}, {"_ARRAY_DIMENSIONS": ["y", "x"]}], ids=["plain", "xarray"])
def test_a_chunk_that_inflates_is_refused_unread(zarr, tmp_path, codec, side, attributes):
    group = zarr.open_group(tmp_path / "map.zarr", zarr_format=2)
    shapes = {"shape": (side, side), "chunks": (side, side)}
    array = group.create_array("a", **shapes, dtype="u1", compressors={"id": codec}, attributes=attributes)
    (tmp_path / "map.zarr/a/0.0").write_bytes(array.compressors[0].encode(bytes(4_000_000)))
    assert "chunk 0.0 holds far more than its cells" in refusal(tmp_path / "map.zarr", walls=[1])


@pytest.mark.parametrize("layout", [{"zarr_format": 2}, {}, {"shards": (1, 4, 6)}], ids=["2", "3", "shards"])
def test_only_the_chunks_that_have_files_are_read(zarr, tmp_path, monkeypatch, layout):
    array = zarr.create_array(
        tmp_path / "map.zarr", shape=(2, 61, 61), chunks=(1, 2, 3), dtype="u1", fill_value=3, **layout
    )
    array[0, 0, 0], array[1, 3:5, 58:], array[1, 60, 60] = 9, 5, 7
    expected, asked, get = array[1], [], zarr.storage.LocalStore.get
    monkeypatch.setattr(zarr.storage.LocalStore, "get", lambda *given, **more: asked.append(1) or get(*given, **more))
    assert np.array_equal(gw.load(tmp_path / "map.zarr", band=2, costs="values").cost, expected)
    assert len(asked) < 50


def test_a_voxel_map_is_refused_before_it_is_built(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 3_600_000_000)  # room for its cells, but not to add its walls
    assert "3,000 × 3,000 × 3,000 cells would need 7.06 GB" in refusal(tmp_path / "map.3dmap", "voxel 3000 3000 3000")
