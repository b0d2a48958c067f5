"""Volumes, and the spacing of any map, from files and back."""

import io
import itertools
import json

import numpy as np
import pytest
import samples
import tifffile
import xarray as xr
import zarr
from PIL import Image
from samples_volumes import COSTS, IMAGEJ, OME, SCENARIO, VOXELS, tiff

import gridwave as gw
from gridwave.errors import InputError
from gridwave.formats.text.moving_ai import read_scenario

OPEN = COSTS % 7 != 0
SPACING = (3.0, 0.3, 0.7)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load(name, content, **options):
    with open(name, "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    return gw.load(name, **options)


def stored(name, values):
    if name.endswith(".json"):
        with open(name, "w") as file:
            json.dump(values.tolist(), file)
    else:
        (np.save if name.endswith(".npy") else zarr.save_array)(name, values)
    return name


@pytest.mark.parametrize("name", ["a.npy", "a.json", "a.zarr"])
def test_an_array_of_three_axes_is_a_volume(name):
    grid = gw.load(stored(name, OPEN))
    assert (grid.moves.kind, grid.spacing, grid.passable.tolist()) == (6, None, OPEN.tolist())
    assert gw.load(stored("b" + name, COSTS), costs="values", moves=26).cost.tolist() == COSTS.tolist()
    assert gw.load("b" + name, walls=[7]).find(8) == (0, 1, 1)


@pytest.mark.parametrize("name", ["a.npy", "a.json", "a.zarr"])
def test_a_colour_picture_is_refused_unless_the_call_says_volume(name):
    stored(name, np.ones((5, 6, 3), np.uint8))
    with pytest.raises(InputError, match="stack=True"):
        gw.load(name, walls=[0])
    for says in ({"stack": True}, {"moves": 18}, {"moves": iter([(1, 0, 0)])}, {"spacing": (1, 2, 3)}):
        assert gw.load(name, walls=[0], **says).shape == (5, 6, 3)


def test_layers_of_text_in_json():
    assert load("a.json", '[["S#", ".."], ["..", "#G"]]', stack=True).find("G") == (1, 1, 1)


def test_stack_is_refused_where_there_is_no_volume():
    with pytest.raises(InputError, match="stack= doesn't apply"):
        load("a.txt", "..\n..\n", stack=True)
    with pytest.raises(InputError, match="this map is 2-D"):
        gw.load(stored("a.npy", OPEN[0]), stack=True)
    with pytest.raises(InputError, match="heights, which are 2-D"):
        load("a.tif", IMAGEJ, stack=True, pace="tobler")
    with pytest.raises(InputError, match="or 3-D"):
        gw.load(stored("a.npy", OPEN[None]))


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.txt", "..\n..\n", {}),
        ("a.txt", "+--+--+\n|     |\n+  +  +\n|     |\n+--+--+\n", {}),
        ("a.png", samples.png([[255, 255], [255, 255]]), {}),
        ("a.asc", "ncols 2\nnrows 2\nxllcorner 5\nyllcorner 5\ncellsize 30\n1 1\n1 1\n", {"moves": 4}),
    ],
)
def test_spacing_replaces_the_frame_of_any_map(name, content, options):
    grid = load(name, content, spacing=(3, 4), **options)
    assert (grid.frame, grid.spacing, gw.shortest_path(grid, (0, 0), (1, 1)).cost) == (None, (3, 4), 7)
    with pytest.raises(InputError, match="spacing must be"):
        gw.load(name, spacing=(3, 4, 5))


def test_spacing_on_parse_and_on_heights():
    assert gw.shortest_path(gw.parse("..\n..", moves=8, spacing=(3, 4)), (0, 0), (1, 1)).cost == 5
    hill = load("a.csv", "0,10\n0,10\n", pace="naismith", spacing=(1, 100))
    assert round(gw.shortest_path(hill, (0, 0), (0, 1)).cost) == 132


def test_a_spaced_map_is_saved_with_its_cell_sizes_and_no_world():
    grid = gw.Grid.from_cost(COSTS[0], spacing=(3, 4))
    for name in ("a.asc", "a.tif"):
        gw.save(name, grid)
        back = gw.load(name)
        assert back.cost.tolist() == COSTS[0].tolist()
        assert np.abs(back.frame.transform)[[4, 0]].tolist() == [3, 4]
    gw.save("p.csv", gw.shortest_path(grid, (0, 0), (0, 1)))
    assert np.loadtxt("p.csv", str).tolist() == ["row,col", "0,0", "0,1"]


def test_an_xarray_is_stacked_by_the_names_of_its_axes():
    coords = {"z": [0, 3], "y": -0.5 * np.arange(5), "x": 0.25 * np.arange(6)}
    array = xr.DataArray(COSTS, coords, ("z", "y", "x"))
    for given in (array, array.transpose("x", "z", "y"), array.expand_dims("time"), array.to_dataset(name="cost")):
        grid = gw.load(given, stack=True)
        assert (grid.spacing, grid.cost.tolist()) == ((3, 0.5, 0.25), COSTS.tolist())
    with pytest.raises(InputError, match="stack=True"):
        gw.load(array)
    uneven = array.assign_coords(x=[0, 1, 2, 4, 8, 16])
    with pytest.raises(InputError, match="evenly"):
        gw.load(uneven, stack=True)
    assert gw.load(uneven, stack=True, spacing=SPACING).spacing == SPACING
    for unusable in (array.drop_vars("z"), array.rename(y="lat", x="lon")):
        with pytest.raises(InputError, match="spacing="):
            gw.load(unusable, stack=True)


@pytest.mark.parametrize("content", [IMAGEJ, OME], ids=["ImageJ", "OME"])
def test_a_tiff_stack_has_its_spacing(content):
    grid = load("a.tif", content, stack=True)
    assert grid.spacing == pytest.approx((3, 0.5, 0.25))
    assert grid.cost.tolist() == COSTS.tolist()
    assert gw.load("a.tif", stack=True, spacing=SPACING).spacing == SPACING
    assert gw.load("a.tif", stack=True, threshold=9).passable.tolist() == (COSTS >= 9).tolist()
    for options in ({}, {"threshold": 9}):
        with pytest.raises(InputError, match=r"several pages.*stack=True.*band=1"):
            gw.load("a.tif", **options)
    page = gw.load("a.tif", band=2)
    assert (page.cost.tolist(), page.spacing) == (COSTS[1].tolist(), (0.5, 0.25))
    assert gw.shortest_path(grid, (0, 0, 0), (0, 0, 1)).space.length_unit == "µm"


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("shape", [(1, 1, 5), (3, 5, 6), (5, 6, 3), (5, 1, 1), (1, 5, 6), (5, 1, 6)])
def test_a_stack_of_any_shape_comes_back(shape):
    costs = np.arange(1, np.prod(shape) + 1, dtype=np.uint8).reshape(shape)
    assert load("a.tif", tiff(costs), stack=True).cost.tolist() == costs.tolist()
    gw.save("b.tif", gw.Grid.from_cost(costs, spacing=SPACING))
    back = gw.load("b.tif", stack=True)
    assert (back.spacing, back.cost.tolist()) == (SPACING, costs.tolist())


@pytest.mark.parametrize("compression", [None, "tiff_lzw", "packbits"])
def test_pages_from_pillow(compression):
    first, *others = map(Image.fromarray, COSTS)
    first.save("a.tif", save_all=True, append_images=others, compression=compression)
    assert gw.load("a.tif", stack=True).cost.tolist() == COSTS.tolist()


def test_pages_written_one_by_one():
    for layer in COSTS:
        tifffile.imwrite("a.tif", layer, append=True)
    assert gw.load("a.tif", stack=True).cost.tolist() == COSTS.tolist()
    tifffile.imwrite("a.tif", COSTS[0, :2], append=True)
    with pytest.raises(InputError, match="differ in size"):
        gw.load("a.tif", stack=True)


def test_the_channels_of_a_stack():
    both = np.stack([COSTS, COSTS + 1], axis=1)
    with pytest.raises(InputError, match="2 channels"):
        load("a.tif", tiff(both, imagej=True, metadata={"axes": "ZCYX"}), stack=True)
    assert gw.load("a.tif", stack=True, band=2).cost.tolist() == (COSTS + 1).tolist()
    with pytest.raises(InputError, match="many volumes"):
        load("a.tif", tiff(both, imagej=True, metadata={"axes": "TZYX"}), stack=True)
    coloured = tiff(OPEN[..., None] * np.uint8([0, 255, 0]), photometric="rgb")
    assert load("a.tif", coloured, stack=True, threshold=128).passable.tolist() == OPEN.tolist()


@pytest.mark.parametrize("white", [1, 255])
def test_a_mask_needs_its_walls_named(white):
    with pytest.raises(InputError, match=r"walls=\[0\]"):
        load("a.tif", tiff(OPEN * np.uint8(white)), stack=True)
    assert gw.load("a.tif", stack=True, walls=[0]).passable.tolist() == OPEN.tolist()
    assert gw.load("a.tif", stack=True, invert=True).passable.tolist() == (~OPEN).tolist()


def test_a_stack_that_is_cut_short_is_refused():
    for content in (IMAGEJ, OME, tiff(COSTS, metadata=None, compression="zlib")):
        with tifffile.TiffFile(io.BytesIO(content)) as file:
            last = file.pages[1].dataoffsets[0]
        with pytest.raises(InputError, match="cut short"):
            load("a.tif", content[: last - 9], stack=True)


def test_a_voxel_map_is_read_as_z_y_x():
    for name, text in (("cave.3dmap", VOXELS), ("cave", "\ufeff" + VOXELS.replace("\n", " \r\n\r\n"))):
        grid = load(name, text)
        assert (grid.shape, grid.moves) == ((2, 3, 4), gw.Moves(26, metric="length"))
        assert np.argwhere(~grid.passable).tolist() == [[0, 0, 1], [0, 1, 1], [1, 2, 3]]
    assert load("a.3dmap", "voxel 1 1 2").passable.all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("voxel 4 3\n", "opens with"),
        (VOXELS + "4 0 0\n", "line 5: 4 0 0 is off the map"),
        (VOXELS + "1 0\n", "line 5: expected"),
        (VOXELS + "-1 0 0\n", "line 5: expected"),
        (VOXELS + "1.5 0 0\n", "line 5: expected"),
    ],
)
def test_a_faulty_voxel_map(text, message):
    with pytest.raises(InputError, match=message):
        load("a.3dmap", text)


def test_a_voxel_scenario():
    load("cave.3dmap", VOXELS)
    with pytest.raises(InputError, match="gridwave scen"):
        load("a.3dscen", SCENARIO)
    assert [(query.start, query.goal) for query in read_scenario("a.3dscen")] == [
        ((0, 0, 0), (1, 2, 0)),
        ((0, 0, 0), (0, 0, 2)),
    ]


@pytest.mark.parametrize("name", ["Simple", "Complex"])
def test_real_voxel_scenarios_get_their_lengths_on_legal_paths(real_maps, name):
    queries = read_scenario(real_maps / "voxel" / f"{name}.3dmap.3dscen")
    grid = gw.load(queries[0].map_file)
    for query in queries[:: len(queries) // 25]:
        path = gw.shortest_path(grid, query.start, query.goal)
        steps = np.diff(path.cells, axis=0)
        assert (path[0], path[-1], np.abs(steps).max()) == (query.start, query.goal, 1)
        assert path.cost == pytest.approx(query.length, abs=1e-4)
        assert np.linalg.norm(steps, axis=1).sum() == pytest.approx(query.length, abs=1e-4)
        for ends in itertools.pairwise(path):
            assert grid.passable[tuple(slice(min(axis), max(axis) + 1) for axis in zip(*ends, strict=True))].all()


@pytest.mark.parametrize("name", ["a.npy", "a.zarr", "a.json", "a.tif"])
def test_a_saved_volume_loads_again(name):
    stack = {"stack": True} if name == "a.tif" else {}
    gw.save(name, gw.Grid(OPEN))
    assert gw.load(name, **stack).passable.tolist() == OPEN.tolist()
    priced = gw.Grid.from_cost(np.where(OPEN, COSTS, np.inf))
    gw.save(name, priced)
    assert gw.load(name, costs="values", **stack).cost.tolist() == priced.cost.tolist()


def test_results_keep_their_spacing():
    grid = gw.Grid(OPEN, spacing=SPACING)
    field, regions = gw.distance_field(grid, (0, 0, 0)), gw.label(grid)
    for result, values in ((field, field.distance), (regions, regions.labels)):
        gw.save("a.tif", result)
        gw.save("a.zarr", result, variable="v")
        for read in (tifffile.imread("a.tif"), xr.open_zarr("a.zarr", mask_and_scale=False).v, result.to_xarray()):
            np.testing.assert_array_equal(read, values)
        assert gw.load("a.tif", stack=True).spacing == gw.load("a.zarr", variable="v", stack=True).spacing == SPACING
    array = field.to_xarray()
    assert (array.dims, array.z.values.tolist()) == (("z", "y", "x"), [1.5, 4.5])
    gw.save("a.tif", OPEN, like=grid)
    assert tifffile.imread("a.tif").tolist() == OPEN.tolist()


def test_the_tables_of_a_volume():
    grid = gw.Grid(np.ones((2, 1, 1), bool), moves=6)
    field = gw.distance_field(grid, (0, 0, 0))
    path = field.path_to((1, 0, 0))
    for result, options, lines in [
        (path, {}, ["layer,row,col", "0,0,0", "1,0,0"]),
        (path.cells, {"like": grid}, ["layer,row,col", "0,0,0", "1,0,0"]),
        ([None, path], {}, ["path,layer,row,col", "1,0,0,0", "1,1,0,0"]),
        (field, {}, ["layer,row,col,value", "0,0,0,0", "1,0,0,1"]),
        (field, {"part": "flow"}, ["layer,row,col,deeper,down,right", "0,0,0,0,0,0", "1,0,0,-1,0,0"]),
    ]:
        gw.save("a.csv", result, **options)
        assert np.loadtxt("a.csv", str).tolist() == lines


def test_the_flow_of_a_volume_is_a_stack_of_three_channels():
    field = gw.distance_field(OPEN, (0, 0, 0))
    gw.save("a.tif", field, part="flow")
    flow = np.moveaxis(tifffile.imread("a.tif"), 1, 3)
    assert flow[OPEN].tolist() == field.flow[OPEN].tolist()
    assert (flow[~OPEN] == -128).all()


@pytest.mark.parametrize("name", ["a.geojson", "a.asc"])
def test_flat_formats_refuse_a_volume(name):
    path = gw.shortest_path(OPEN, (0, 0, 0), (1, 0, 0))
    for result in (gw.Grid(OPEN), path, [path], gw.distance_field(OPEN, (0, 0, 0)), gw.label(OPEN)):
        with pytest.raises(InputError, match="only 2-D"):
            gw.save(name, result)
    with pytest.raises(InputError, match="only 2-D"):
        gw.save(name, OPEN, like=OPEN)


def test_a_scan_with_a_spacing_is_crossed_in_26_directions():
    gw.save("a.tif", gw.Grid(np.ones((3, 3, 3), bool), spacing=(2, 1, 2)))
    for options, cost in (({}, 6), ({"spacing": (4, 2, 4)}, 12), ({"moves": 6}, 10)):
        assert gw.shortest_path(gw.load("a.tif", stack=True, **options), (0, 0, 0), (2, 2, 2)).cost == cost


def scan(dtype, inside, outside=0):
    values = np.full((5, 8, 9), outside, dtype)
    values[2, 3, 1:8] = inside
    return values


@pytest.mark.parametrize(("dtype", "inside"), [("u1", 1), ("u1", 255), ("u2", 255), ("u2", 65535)])
def test_a_mask_of_a_thin_vessel_is_not_silently_costs(tmp_path, dtype, inside):
    tifffile.imwrite(tmp_path / "mask.tif", scan(dtype, inside))
    with pytest.raises(gw.GridwaveError, match=r"a mask.*walls=\[0\]"):
        gw.load(tmp_path / "mask.tif", stack=True)
    assert gw.load(tmp_path / "mask.tif", stack=True, walls=[0]).passable.sum() == 7


@pytest.mark.parametrize(
    ("dtype", "outside", "threshold", "walls"), [("u2", 40, 500, "0-499"), ("i2", -1000, 200, "-1024-199")]
)
def test_a_threshold_in_a_scans_own_values(tmp_path, dtype, outside, threshold, walls):
    tifffile.imwrite(tmp_path / "scan.tif", scan(dtype, 900, outside))
    with pytest.raises(gw.GridwaveError, match="give their range as walls"):
        gw.load(tmp_path / "scan.tif", stack=True, threshold=threshold)
    assert gw.load(tmp_path / "scan.tif", stack=True, walls=walls).passable.sum() == 7


@pytest.mark.parametrize("across", [1, 0.5])
def test_an_xarray_keeps_its_spacing(across):
    coords = {"z": np.arange(3) * 2.5, "y": np.arange(5) * across, "x": np.arange(6) * across}
    array = xr.DataArray(np.ones((3, 5, 6)), coords, ("z", "y", "x"))
    assert gw.Grid.from_cost(array).spacing == gw.load(array, stack=True).spacing == (2.5, across, across)


def test_a_thin_volume_in_a_call_that_takes_no_moves():
    thin = np.ones((5, 5, 3), bool)
    with pytest.raises(gw.GridwaveError, match=r"give it Grid\(array, moves=6\)"):
        gw.clearance(thin, edge=True)
    assert gw.clearance(gw.Grid(thin, moves=6), edge=True).max() == 2


def test_layers_that_differ_are_called_layers():
    with pytest.raises(gw.GridwaveError, match="layer 1 has 3 rows and layer 0 has 2"):
        gw.Grid([np.ones((2, 5), bool), np.ones((3, 5), bool)])


def test_layers_of_text_in_json_name_the_option(tmp_path):
    (tmp_path / "house.json").write_text(json.dumps([["S.#", "..#"], ["#..", "##G"]]))
    with pytest.raises(gw.GridwaveError, match=r"seem to be rows.*stack=True"):
        gw.load(tmp_path / "house.json")
    assert gw.load(tmp_path / "house.json", stack=True).shape == (2, 2, 3)
