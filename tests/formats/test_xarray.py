"""xarrays and Zarr stores, in and out, checked against xarray and rioxarray."""

import numpy as np
import pytest
import rioxarray
import xarray as xr
import zarr

import gridwave as gw
from gridwave.formats.zarr_stores import write_zarr

pytestmark = pytest.mark.filterwarnings("ignore:Consolidated metadata")

INF = np.inf
COST = np.array([[1.0, 2, 3], [4, 5, 6]])
NORTH_UP = (30, 0, 500000, 0, -30, 4000000)
TRANSFORMS = [NORTH_UP, (30, 0, 500000, 0, 10, 4000000), (30, 5, 500000, 5, -30, 4000000)]
PACKED = {"cost": {"dtype": "uint8", "scale_factor": 0.1, "_FillValue": 255}}


def placed(values=COST):
    rows, cols = np.shape(values)
    coords = {"y": 3999985.0 - 30 * np.arange(rows), "x": 500015.0 + 30 * np.arange(cols)}
    return xr.DataArray(values, coords, ("y", "x"), "cost").rio.write_crs(32633)


@pytest.fixture
def store(tmp_path):
    return tmp_path / "map.zarr"


def test_a_data_array_is_a_raster():
    for grid in gw.load(placed()), gw.load(placed().T), gw.load(placed().to_dataset(), variable="cost"):
        assert (grid.cost.tolist(), grid.frame.transform, grid.frame.crs.to_epsg()) == (COST.tolist(), NORTH_UP, 32633)
        assert gw.shortest_path(grid, (0, 0), (0, 1)).cost == 45
    assert gw.shortest_path(gw.load(placed(COST > 0)), (0, 0), (1, 1)).cost == pytest.approx(30 * 2**0.5)


def test_longitude_and_latitude_are_degrees_even_as_float32():
    coords = {"lon": np.float32(170 + 0.001 * np.arange(3)), "lat": np.float32([0, 0.001])}
    grid = gw.load(xr.DataArray(np.ones((3, 2)), coords, ("lon", "lat")))
    assert grid.shape == (2, 3)
    assert gw.shortest_path(grid, (0, 0), (0, 2)).cost == pytest.approx(222.6, rel=0.01)


def test_uneven_coordinates_are_refused_by_name():
    with pytest.raises(gw.GridwaveError, match="'x' isn't evenly spaced"):
        gw.load(placed().assign_coords(x=[0, 1, 5]))


@pytest.mark.parametrize("zarr_format", [2, 3])
def test_a_store_is_decoded_as_xarray_does(store, zarr_format):
    dataset = xr.Dataset({"cost": (("y", "x"), [[1.5, np.nan, 1.5]])})
    dataset.to_zarr(store, encoding=PACKED, zarr_format=zarr_format)
    grids = [gw.load(store, costs="values"), gw.load(store, variable="cost")]
    grids += [gw.load(xr.open_zarr(store, mask_and_scale=decodes).cost) for decodes in (True, False)]
    grids += [gw.load((store / "cost").rename(store.with_name("bare.zarr")), costs="values")]
    for grid in grids:
        np.testing.assert_allclose(grid.cost, [[1.5, INF, 1.5]])


def test_nodata_may_be_the_number_as_stored(store):
    xr.Dataset({"cost": (("y", "x"), [[1.5, 9.9]])}).to_zarr(store, encoding=PACKED)
    for grid in gw.load(store, variable="cost", nodata=99), gw.load(xr.open_zarr(store), nodata=99):
        np.testing.assert_allclose(grid.cost, [[1.5, INF]])


def test_zero_is_no_wall_in_a_plain_store(store):
    zarr.save_group(str(store), cost=np.array([[0, 1]]), scale=np.arange(5), zarr_format=2)
    assert gw.load(store, costs="values").cost.tolist() == [[0, 1]]


@pytest.mark.parametrize(
    "variables",
    [
        {"cost": (("time", "y", "x"), COST[None]), "time_bnds": (("time", "nv"), [[0, 1]])},
        {"cost": (("band", "y", "x"), COST[None])},
        {"cost": (("y", "x"), COST), "lat": (("y", "x"), COST + 40)},
    ],
)
def test_a_group_gives_its_map(store, variables):
    xr.Dataset(variables).to_zarr(store)
    for grid in gw.load(store, costs="values"), gw.load(store, variable="cost"):
        assert grid.cost.tolist() == COST.tolist()


def test_a_choice_is_asked_for(store):
    xr.Dataset({name: (("time", "y", "x"), [COST, 2 * COST]) for name in ("cost", "risk")}).to_zarr(store)
    for options, message in (
        ({}, "--variable cost"),
        ({"variable": "z"}, "'cost', 'risk'"),
        ({"variable": "cost"}, "--band 1"),
        ({"variable": "cost", "band": 3}, "from 1 to 2"),
    ):
        with pytest.raises(gw.GridwaveError, match=message):
            gw.load(store, **options)
    assert gw.load(store, variable="cost", band=2).cost.tolist() == (2 * COST).tolist()


def test_a_damaged_chunk_is_refused(store):
    zarr.save_array(str(store), COST)
    (store / "c/0/0").write_bytes(b"broken")
    with pytest.raises(gw.GridwaveError, match="damaged"):
        gw.load(store, costs="values")


def test_a_dropped_frame_gets_a_warning(store):
    placed().to_zarr(store)
    with pytest.warns(UserWarning, match="--variable cost"):
        unnamed = gw.load(store, costs="values")
    with pytest.warns(UserWarning, match="gw.load"):
        direct = gw.Grid.from_cost(placed())
    for grid in unnamed, direct:
        assert (grid.frame, gw.shortest_path(grid, (0, 0), (0, 1)).cost) == (None, 2)
    assert gw.load(store, variable="cost").frame.transform == NORTH_UP


def test_no_warning_where_no_frame_is_dropped(recwarn):
    gw.Grid.from_cost(xr.DataArray(COST))
    gw.Grid.from_cost(placed(), frame=gw.Frame(NORTH_UP))
    assert not [warning for warning in recwarn if "gw.load" in str(warning.message)]


def test_heights_and_friction(store):
    placed().to_zarr(store)
    expected = gw.Grid.from_heights(COST, friction=COST, frame=gw.Frame(NORTH_UP), moves="octile")
    for grid in gw.load(placed(), friction=placed().T), gw.load(store, variable="cost", friction=store):
        np.testing.assert_allclose(*(gw.distance_field(each, (0, 0)).distance for each in (grid, expected)))
    with pytest.raises(gw.GridwaveError, match="another grid"):
        gw.load(placed(), friction=placed()[::-1])


@pytest.mark.parametrize("transform", TRANSFORMS)
@pytest.mark.parametrize("cost", [COST, COST[:1], COST[:1, :1]])
def test_rioxarray_opens_results_in_their_place(store, transform, cost):
    grid = gw.Grid.from_cost(cost, frame=gw.Frame(transform, crs="EPSG:32633"))
    field, tif = gw.distance_field(grid, (0, 0)), store.with_suffix(".tif")
    gw.save(tif, field)
    write_zarr(str(store), field.distance, grid.frame, "distance")
    with rioxarray.open_rasterio(tif) as from_tif:
        for array in from_tif, xr.open_zarr(store).distance, field.to_xarray():
            assert (array.rio.crs.to_epsg(), tuple(array.rio.transform())[:6]) == (32633, transform)
            assert array.values.ravel().tolist() == field.distance.ravel().tolist()
            assert gw.load(array).frame.transform == transform
    assert gw.load(store, variable="distance").frame.transform == transform


@pytest.mark.parametrize("transform", TRANSFORMS)
def test_a_slice_keeps_its_place(transform):
    grid = gw.Grid(np.ones((4, 6), bool), frame=gw.Frame(transform, crs=32633))
    part = gw.load(gw.label(grid).to_xarray()[1:, 1::2])
    np.testing.assert_allclose(part.frame.to_world((1, 1)), grid.frame.to_world((2, 3)), rtol=1e-12)


def test_results_mark_their_empty_cells():
    field, regions = gw.distance_field([[True, False]], (0, 0)).to_xarray(), gw.label([[True, False]]).to_xarray()
    assert (field.values.tolist(), field.rio.nodata, field.dims) == ([[0, -1]], -1, ("y", "x"))
    assert (regions.values.tolist(), regions.rio.nodata) == ([[1, 0]], 0)


@pytest.mark.parametrize("name", ["x", "a/b", "", "spatial_ref"])
def test_an_unfit_name_writes_nothing(store, name):
    with pytest.raises(gw.GridwaveError, match="name"):
        write_zarr(str(store), COST, None, name)
    assert not list(store.parent.iterdir())
