"""xarrays and Zarr stores, in and out, checked against xarray and rioxarray."""

import pickle

import numpy as np
import pytest
import rioxarray
import xarray as xr
import zarr

import gridwave as gw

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
        ({}, "variable='cost'"),
        ({"variable": "z"}, "'cost', 'risk'"),
        ({"variable": "cost"}, "band=1"),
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


def far_corner(grid):
    return float(gw.distance_field(grid, (0, 0)).distance[-1, -1])


def test_a_georeferenced_store_needs_no_variable(store):
    placed().to_zarr(store)
    assert gw.load(store).frame.transform == NORTH_UP
    assert far_corner(gw.load(store)) == far_corner(gw.load(store, variable="cost"))


def test_every_constructor_takes_the_frame_and_nodata():
    array = placed([[1, 255, 3], [4, 5, 6]]).assign_attrs(_FillValue=255)
    for given in array, array.T, array.expand_dims(band=[1]), array.chunk(1):
        grids = [gw.Grid(given < 255), gw.Grid.from_cost(given), gw.Grid.from_heights(given)]
        for grid in *grids, gw.Grid.from_tiles(given, walls=[]):
            assert grid.frame == gw.load(array).frame
            assert grid.passable.tolist() == [[True, False, True], [True] * 3]
    assert gw.Grid.from_move_costs(placed().T.expand_dims(move=4, axis=2)).frame.transform == NORTH_UP


def test_a_call_s_own_spacing_describes_the_axes_as_they_stand():
    grid = gw.Grid.from_cost(placed().T.assign_attrs(_FillValue=2), spacing=(1, 2))
    assert (grid.spacing, grid.cost.tolist()) == ((1, 2), [[1, 4], [INF, 5], [3, 6]])
    assert gw.Grid.from_cost(xr.DataArray(COST)).frame is None


def test_grids_in_chunks_take_them_too(store):
    array = placed([[1, 255, 3], [4, 5, 99]]).assign_attrs(_FillValue=255, valid_max=50, units="ft")
    array.to_zarr(store)
    for given in array.T.chunk(2), store:
        for name in "from_cost", "from_heights":
            found = gw.distributed.distance_field(getattr(gw.distributed, name)(given), (0, 0))
            expected = gw.distance_field(getattr(gw.Grid, name)(array), (0, 0)).distance
            np.testing.assert_allclose(found.compute(scheduler="synchronous"), expected)
    assert gw.distributed.distance_field(array > 0, (0, 0))[0, 2].compute(scheduler="synchronous") == 60


def test_a_dataset_s_flat_variable_is_not_preferred():
    dataset = xr.Dataset({"cost": (("time", "y", "x"), COST[None]), "quality": (("y", "x"), COST * 0)})
    with pytest.raises(gw.GridwaveError, match="variable='cost'"):
        gw.load(dataset)
    assert gw.load(dataset, variable="cost").cost.tolist() == COST.tolist()


@pytest.mark.parametrize(
    ("attrs", "expected"),
    [
        ({"valid_range": [2, 30]}, [INF, 2, 30, INF]),
        ({"valid_max": 30}, [1, 2, 30, INF]),
        ({"valid_min": 2, "_FillValue": 30}, [INF, 2, INF, 31]),
        ({"valid_range": [2, 30], "scale_factor": 0.1}, [INF, 0.2, 3, INF]),
        ({"valid_range": [0.15, 3.05], "scale_factor": 0.1}, [INF, 0.2, 3, INF]),
    ],
)
def test_values_out_of_the_valid_range_are_walls(attrs, expected):
    stored = xr.Dataset({"cost": (("y", "x"), np.int16([[1, 2, 30, 31]]), attrs)})
    for dataset in stored, xr.decode_cf(stored):
        for grid in gw.load(dataset), gw.Grid.from_cost(dataset.cost):
            np.testing.assert_allclose(grid.cost, [expected])


def in_units(unit, step, values=COST):
    coords = {
        dim: (dim, step * (np.arange(size) + 7), {"units": unit}) for dim, size in zip("yx", values.shape, strict=True)
    }
    return xr.DataArray(values, coords, ("y", "x"))


@pytest.mark.parametrize(("unit", "step"), [("km", 0.03), ("ft", 30 / 0.3048), ("meters", 30)])
def test_coordinates_are_converted_and_go_out_as_they_came(unit, step):
    for array in in_units(unit, step), in_units(unit, step).rio.write_crs(32633):
        field = gw.distance_field(gw.load(array), (0, 0))
        assert field.distance[0, 1] == pytest.approx(45)
        assert (field.to_xarray() * array).shape == COST.shape
        assert gw.load(field.to_xarray()).frame.transform == pytest.approx(gw.load(array).frame.transform)


def test_what_cannot_be_measured_needs_a_spacing():
    curved = xr.DataArray(COST, {"lat": (("j", "i"), COST + 40), "lon": (("j", "i"), COST)}, ("j", "i"))
    unplaced = xr.DataArray(COST, dims=("y", "x"), attrs={"crs": 32633})
    for array, cause in (in_units("furlong", 2), "'furlong'"), (curved, "curvilinear"), (unplaced, "no numbers"):
        for read in gw.load, gw.Grid.from_cost:
            with pytest.raises(gw.GridwaveError, match=f"{cause}.*spacing"):
                read(array)
            assert read(array, spacing=5).spacing == (5, 5)


def test_depths_are_negative_heights():
    depths = placed().assign_attrs(positive="down", units="ft")
    expected = far_corner(gw.Grid.from_heights(-0.3048 * COST, frame=gw.load(depths).frame))
    for grid in gw.load(depths, pace="tobler"), gw.Grid.from_heights(depths):
        assert far_corner(grid) == pytest.approx(expected)


def test_the_earth_may_have_another_radius():
    mapping = ((), 0, {"grid_mapping_name": "latitude_longitude", "earth_radius": 3389500.0})
    mars = xr.DataArray(
        [[1, 1]], {"lat": [0], "lon": [0, 1], "crs": mapping}, ("lat", "lon"), attrs={"grid_mapping": "crs"}
    )
    assert far_corner(gw.load(mars)) == pytest.approx(3389500 * np.pi / 180)
    assert gw.distance_field(gw.load(mars), (0, 0)).to_xarray().dims == ("lat", "lon")


@pytest.mark.parametrize("white", [1, 255])
def test_a_mask_of_bytes_is_not_taken_for_costs(store, white):
    mask = placed(np.uint8([[0, white]]))
    mask.to_zarr(store)
    for given in mask, store:
        with pytest.raises(gw.GridwaveError, match=f"mask of 0 and {white}"):
            gw.load(given)
        assert gw.load(given, walls=[0]).passable.tolist() == [[False, True]]
    assert gw.load(placed(np.uint8([[0, white, 2]]))).cost.tolist() == [[0, white, 2]]


def test_flags_are_classes():
    cover = placed([[1, 2]]).assign_attrs(flag_values=[1, 2], flag_meanings="grass bog")
    with pytest.raises(gw.GridwaveError, match="classes"):
        gw.load(cover)
    assert gw.load(cover, costs={1: 1, 2: 9}).cost.tolist() == [[1, 9]]


def scan(z_unit="mm", unit="mm"):
    coords = {"depth": ("depth", [30, 32], {"units": z_unit}), "y": ("y", np.float32([0.3, 0.2, 0.1]), {"units": unit})}
    return xr.DataArray(np.ones((2, 3, 7)), coords | {"x": ("x", np.linspace(0.1, 0.7, 7), {"units": unit})})


def test_a_volume_s_result_has_the_input_s_coordinates(store):
    for grid in gw.load(scan(), stack=True), gw.Grid.from_cost(scan().T):
        field = pickle.loads(pickle.dumps(gw.distance_field(grid, (0, 0, 0))))
        assert (field.to_xarray() * scan()).shape == scan().shape
        assert (field.to_xarray().depth.values.tolist(), field.to_xarray().depth.units) == ([30, 32], "mm")
    gw.save(store, field, variable="distance")
    assert gw.load(store, costs="values").spacing == grid.spacing


@pytest.mark.parametrize(("z_unit", "unit", "depth"), [("meters", "m", 2), ("mm", "m", 0.002), ("m", "mm", 2000)])
def test_a_volume_s_spacing_is_in_the_unit_of_x(z_unit, unit, depth):
    assert gw.load(scan(z_unit, unit), stack=True).spacing == pytest.approx((depth, 0.1, 0.1))


@pytest.mark.parametrize("array", [scan("hPa"), scan(""), scan().drop_vars("depth"), scan("m", "degrees_east")])
def test_a_volume_with_no_usable_spacing_needs_one(array):
    with pytest.raises(gw.GridwaveError, match="spacing"):
        gw.load(array, stack=True)
    assert gw.load(array, spacing=(3, 2, 1)).spacing == (3, 2, 1)


def test_heights_and_friction(store):
    placed().to_zarr(store)
    expected = gw.Grid.from_heights(COST, friction=COST, frame=gw.Frame(NORTH_UP), moves="octile")
    for grid in gw.load(placed(), friction=placed().T), gw.load(store, variable="cost", friction=store):
        np.testing.assert_allclose(*(gw.distance_field(each, (0, 0)).distance for each in (grid, expected)))
    assert far_corner(gw.Grid.from_heights(placed(), friction=placed().T)) == pytest.approx(far_corner(grid))
    for read in gw.load, gw.Grid.from_heights:
        np.testing.assert_array_equal(read(placed(), friction=placed()[::-1]).cost, expected.cost)
    np.testing.assert_array_equal(grid.frame.resample(placed()[::-1]), COST)


@pytest.mark.parametrize("transform", TRANSFORMS)
@pytest.mark.parametrize("cost", [COST, COST[:1], COST[:1, :1]])
def test_rioxarray_opens_results_in_their_place(store, transform, cost):
    grid = gw.Grid.from_cost(cost, frame=gw.Frame(transform, crs="EPSG:32633"))
    field, tif = gw.distance_field(grid, (0, 0)), store.with_suffix(".tif")
    gw.save(tif, field)
    gw.save(store, field, variable="distance")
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
        gw.save(store, gw.Grid.from_cost(COST), variable=name)
    assert not list(store.parent.iterdir())
