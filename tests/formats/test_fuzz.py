"""Whatever is done to a file, reading it gives a grid or a GridwaveError. `make fuzz` runs this at length."""

import contextlib
import io
import os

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
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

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
EDITS = st.lists(
    st.tuples(
        st.floats(0, 1), st.integers(0, 6), st.sampled_from([word.encode() for word in WORDS]) | st.binary(max_size=3)
    ),
    min_size=1,
    max_size=4,
)


FUZZING = settings(
    max_examples=EXAMPLES or 120,
    derandomize=not EXAMPLES,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def edited(content, edits):
    data = bytearray(content.encode() if isinstance(content, str) else content)
    for place, length, replacement in edits:
        start = int(place * len(data))
        data[start : start + length] = replacement
    return data


@pytest.mark.parametrize("name", FILES)
@FUZZING
@given(edits=EDITS)
def test_a_damaged_file_gives_a_grid_or_our_error(tmp_path, name, edits):
    content, options = FILES[name]
    data = edited(content() if callable(content) else content, edits)
    for file, body in (("room.png", FILES["plan.png"][0]), ("yard.map", samples.MOVING_AI.encode()), (name, data)):
        (tmp_path / file).write_bytes(body)
    if name.endswith("3dscen"):
        (tmp_path / "cave.3dmap").write_text(samples_volumes.VOXELS)
    if name.startswith("sites."):
        (tmp_path / "hill.asc").write_text(samples.ASC)
    with contextlib.suppress(gw.GridwaveError):
        if name.endswith("scen"):
            assert read_scenario(tmp_path / name)
        elif name.startswith("sites."):
            assert gw.load(tmp_path / "hill.asc").frame.rasterize(tmp_path / name).shape == (2, 3)
        else:
            assert min(gw.load(tmp_path / name, **options).shape) > 0


@pytest.mark.parametrize("part", ["a.shp", "a.shx", "a.dbf", "a.prj", "a.gpkg", "a.fgb", "a.shp.zip"])
def test_a_damaged_vector_file_gives_cells_or_our_error(tmp_path, part):
    file = tmp_path / ("a.shp" if part in ("a.shx", "a.dbf", "a.prj") else part)
    lines = shapely.to_wkb([shapely.LineString([(0, 0), (2, 1)])])
    pyogrio.raw.write(file, lines, [np.ones(1)], ["toll"], crs="EPSG:32633", geometry_type="LineString")
    frame = gw.Grid(np.ones((2, 3), bool), frame=gw.Frame((1, 0, 0, 0, -1, 2), crs=32633)).frame
    sound = (tmp_path / part).read_bytes()

    @settings(FUZZING, max_examples=EXAMPLES or 25)
    @given(edits=EDITS)
    def read(edits):
        (tmp_path / part).write_bytes(edited(sound, edits))
        with contextlib.suppress(gw.GridwaveError):
            assert frame.rasterize(file, value="toll").shape == (2, 3)

    read()


@pytest.mark.parametrize(("version", "part"), [(3, "zarr.json"), (3, "c/0/0"), (2, ".zarray"), (2, "0.0")])
def test_a_damaged_store_gives_a_grid_or_our_error(tmp_path, version, part):
    zarr = pytest.importorskip("zarr")
    store = tmp_path / "map.zarr"
    zarr.create_array(store, data=np.ones((2, 3), np.uint8), chunks=(2, 2), zarr_format=version)
    sound = (store / part).read_bytes()

    @FUZZING
    @given(edits=EDITS)
    def read(edits):
        (store / part).write_bytes(edited(sound, edits))
        with contextlib.suppress(gw.GridwaveError):
            assert min(gw.load(store, walls=[0]).shape) > 0

    read()
