"""Whatever is done to a file, reading it gives a grid or a GridwaveError. `make fuzz` runs this at length."""

import contextlib
import io
import os
import random

import numpy as np
import pyogrio.raw
import pytest
import samples
import samples_levels
import samples_pictures
import samples_rasters
import samples_text
import samples_volumes
import shapely

import gridwave as gw
from gridwave.formats.text.moving_ai import read_scenario

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "0"))


def npy(dtype=np.int16):
    file = io.BytesIO()
    np.save(file, np.eye(2, dtype=np.int16).astype(dtype))
    return file.getvalue()


FILES = {
    "maze.txt": ("Title\nS.# \n #.G\n", {}),
    "costs.csv": ('a;b\n1,5;2\n"3";inf\n', {"costs": "values"}),
    "walls.tsv": ("0\t1\n1\t0\n", {"walls": "1"}),
    "rows.json": ("[[0, 1.5], [1, 0]]", {"walls": [1]}),
    "text.json": ('["S#", ".G"]', {}),
    "yard.map": (samples.MOVING_AI, {}),
    "yard.scen": (samples.SCENARIO, {}),
    "hill.asc": (samples.ASC, {}),
    "room.yaml": (samples.YAML + "mode: scale\n", {}),
    "level.tmx": (samples.tmx(), {"property": "solid"}),
    "level.tmj": (samples.tmj(), {"layer": "ground"}),
    "plan.png": (samples.png([[0, 255]]), {}),
    "plan.pgm": ("P2\n2 1\n255\n0 255\n", {}),
    "sites.geojson": (samples.GEOJSON, {}),
    "sites.tsv": ("name\tx\ty\nMill\t1\t2\n", {}),
    "words.npy": (npy("U2"), {"walls": "1"}),
    "mask.npy": (npy(), {"walls": [1]}),
    **samples_levels.FUZZED,
    **samples_pictures.FUZZED,
    **samples_rasters.FUZZED,
    **samples_text.FUZZED,
    **samples_volumes.FUZZED,
}
WORDS = [
    "",
    "-",
    "-1",
    "0",
    "nan",
    "1e999",
    "9" * 30,
    "null",
    "true",
    "[]",
    "{}",
    '"',
    ",",
    ";",
    " ",
    "\n",
    "\t",
    "é",
    "\\u0000",
]
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def damage(file, content, read, times=120):
    """Read the file again and again, with a few random edits each time. One that fails is left in its folder."""
    rng = random.Random(None if EXAMPLES else file.name)
    for _ in range(EXAMPLES or times):
        data = bytearray(content.encode() if isinstance(content, str) else content)
        for _ in range(rng.choice([1, 1, 2, 4])):
            start = rng.randint(0, len(data))
            word = rng.choice(WORDS).encode() if rng.random() < 0.6 else rng.randbytes(rng.randint(0, 3))
            data[start : start + rng.choice([len(word), rng.randint(0, 6)])] = word
        file.write_bytes(data)
        with contextlib.suppress(gw.GridwaveError):
            assert read()


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_gives_a_grid_or_our_error(tmp_path, name):
    (content, options), file = FILES[name], tmp_path / name
    (tmp_path / "room.png").write_bytes(FILES["plan.png"][0])
    (tmp_path / "yard.map").write_text(samples.MOVING_AI)
    (tmp_path / "cave.3dmap").write_text(samples_volumes.VOXELS)
    (tmp_path / "hill.asc").write_text(samples.ASC)
    frame = gw.load(tmp_path / "hill.asc").frame

    def read():
        if name.endswith("scen"):
            return read_scenario(file)
        if name.startswith("sites."):
            return frame.rasterize(file).shape == (2, 3)
        return min(gw.load(file, **options).shape) > 0

    damage(file, content() if callable(content) else content, read)


@pytest.mark.parametrize("part", ["a.shp", "a.shx", "a.dbf", "a.prj", "a.gpkg", "a.fgb", "a.shp.zip"])
def test_a_damaged_vector_file_gives_cells_or_our_error(tmp_path, part):
    file = tmp_path / ("a.shp" if part in ("a.shx", "a.dbf", "a.prj") else part)
    lines = shapely.to_wkb([shapely.LineString([(0, 0), (2, 1)])])
    pyogrio.raw.write(file, lines, [np.ones(1)], ["toll"], crs="EPSG:32633", geometry_type="LineString")
    frame = gw.Grid(np.ones((2, 3), bool), frame=gw.Frame((1, 0, 0, 0, -1, 2), crs=32633)).frame
    sound = (tmp_path / part).read_bytes()
    damage(tmp_path / part, sound, lambda: frame.rasterize(file, value="toll").shape == (2, 3), times=25)


@pytest.mark.parametrize(("version", "part"), [(3, "zarr.json"), (3, "c/0/0"), (2, ".zarray"), (2, "0.0")])
def test_a_damaged_store_gives_a_grid_or_our_error(tmp_path, version, part):
    zarr = pytest.importorskip("zarr")
    store = tmp_path / "map.zarr"
    zarr.create_array(store, data=np.ones((2, 3), np.uint8), chunks=(2, 2), zarr_format=version)
    sound = (store / part).read_bytes()
    damage(store / part, sound, lambda: min(gw.load(store, walls=[0]).shape) > 0)
