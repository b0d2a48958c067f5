"""Results in Zarr groups, alone and among other variables."""

import numpy as np
import pytest
import rioxarray  # noqa: F401
import tifffile
import xarray
import zarr

import gridwave as gw

pytestmark = pytest.mark.filterwarnings("ignore:Consolidated metadata")


def field_on(west=500_000, crs=32633, cols=3):
    return gw.distance_field(
        gw.Grid(np.ones((2, cols), bool), frame=gw.Frame((10, 0, west, 0, -10, 20), crs=crs)), (0, 0)
    )


def project(folder, version=3):
    coords = {"x": ("x", [500_005, 500_015, 500_025], {"note": "mine"}), "y": [15, 5], "year": [2020]}
    data = xarray.Dataset({"soil": (("year", "y", "x"), [[[1, 2, 3], [4, 5, 6]]])}, coords, {"title": "Site"})
    data.rio.write_crs(32633).to_zarr(folder / "project.zarr", zarr_format=version)
    (folder / "project.zarr" / "README").write_text("notes")
    return folder / "project.zarr"


def contents(store):
    return {file: file.read_bytes() for file in store.rglob("*") if file.is_file()}


@pytest.mark.parametrize("version", [2, 3])
def test_a_stores_other_variables_are_kept(tmp_path, version):
    store, field = project(tmp_path, version), field_on()
    gw.save(store, field, variable="time", part="nearest")
    gw.save(store, field, variable="time")
    gw.save(store, field)
    data = xarray.open_zarr(store, decode_coords="all")
    assert (sorted(data), data.title, data.x.note) == (["distance", "soil", "time"], "Site", "mine")
    assert (data.soil.values.tolist(), (store / "README").read_text()) == ([[[1, 2, 3], [4, 5, 6]]], "notes")
    assert (data["time"].values.tolist(), data["time"].rio.crs) == (field.distance.tolist(), "EPSG:32633")


@pytest.mark.parametrize(
    ("other", "variable", "cause"),
    [
        ({"west": 500_010}, "time", "another store"),
        ({"crs": 32634}, "soil2", "another store"),
        ({"cols": 4}, None, "another store"),
        ({}, "year", "another variable"),
    ],
)
def test_a_result_that_does_not_fit_a_store_is_refused(tmp_path, other, variable, cause):
    store, field = project(tmp_path), field_on(**other)
    before = contents(store)
    with pytest.raises(gw.GridwaveError, match=cause):
        gw.save(store, field, variable=variable)
    assert contents(store) == before
    store = tmp_path / "new.zarr" if other else store
    gw.save(store, field, variable="time")
    assert xarray.open_zarr(store)["time"].values.tolist() == field.distance.tolist()


def test_a_placed_result_keeps_its_place_and_replaces_its_own_kind(tmp_path):
    for west, crs in ((500_000, 32633), (400_000, 32612)):
        gw.save(tmp_path / "a.zarr", field_on(west, crs))
        array = xarray.open_zarr(tmp_path / "a.zarr", decode_coords="all")["distance"]
        assert (array.rio.crs.to_epsg(), array.x[0]) == (crs, west + 5)


@pytest.mark.parametrize("place", [{"spacing": (2, 3)}, {"frame": gw.Frame((3, 0, 0, 0, -2, 0), crs=32633)}])
def test_a_saved_grid_loads_with_no_options(tmp_path, place):
    gw.save(tmp_path / "a.zarr", gw.Grid([[True, True, False], [True] * 3], **place))
    assert gw.shortest_path(gw.load(tmp_path / "a.zarr"), (0, 0), (1, 2), moves=4).cost == 8


def test_a_result_with_no_place_is_a_bare_array(tmp_path):
    gw.save(tmp_path / "a.zarr", gw.distance_field([[True, True]], (0, 0)))
    assert zarr.load(tmp_path / "a.zarr").tolist() == [[0, 1]]


@pytest.mark.parametrize("name", ["a.tif", "a.zarr"])
@pytest.mark.parametrize("shape", [(2, 3, 4), (3, 4)])
def test_a_scans_unit_goes_out_with_its_results(tmp_path, name, shape):
    axes, corner = "ZYX"[-len(shape) :], (0,) * len(shape)
    sizes = {f"PhysicalSize{axis}{part}": value for axis in axes for part, value in (("", 2), ("Unit", "mm"))}
    scan = np.full(shape, 7, np.uint8)
    tifffile.imwrite(tmp_path / "scan.tif", scan, ome=True, photometric="minisblack", metadata={"axes": axes} | sizes)
    options = {"costs": "values"} | ({"stack": True} if len(shape) == 3 else {})
    gw.save(tmp_path / name, gw.distance_field(gw.load(tmp_path / "scan.tif", **options), corner))
    space = gw.distance_field(gw.load(tmp_path / name, **options), corner).space
    assert (space.length_unit, space.frame.sizes) == ("mm", (2,) * len(shape))
