"""One row gives a format every option that its kind of map has."""

import numpy as np
import pytest
import xarray as xr

import gridwave as gw
from gridwave.formats import format_table
from gridwave.formats.arrays.zarr_stores import StoredLayer
from gridwave.formats.format_table import Format
from gridwave.formats.loading import meaning_of, read
from gridwave.formats.raster import Raster


def read_npz(request):
    with request.source.open() as file, np.load(file, allow_pickle=False) as arrays:
        return Raster(arrays[request.get("variable", "arr_0")], nodata=-1)


@pytest.fixture
def archive(tmp_path, monkeypatch):
    options = ("walls", "costs", "charge", "nodata", "pace", "friction", "max_slope", "variable")
    row = Format("NumPy archive", f"{__name__}:read_npz", ".npz", options, magic=rb"PK\x03\x04", moves="octile")
    monkeypatch.setattr(format_table, "FORMATS", [*format_table.FORMATS, row])
    np.savez(tmp_path / "map.npz", [[1, -1], [3, 5]], hill=[[0, 10]])
    return tmp_path / "map.npz"


def test_a_new_row_is_found_by_extension_and_by_content(archive):
    for path in archive, archive.with_name("map"):
        path.write_bytes(archive.read_bytes())
        loaded = read(path, {})
        assert (loaded.format, loaded.unknown, loaded.files) == ("NumPy archive", 1, (str(path),))
        assert loaded.grid.cost.tolist() == [[1, np.inf], [3, 5]]
        assert loaded.grid.moves == gw.Moves("octile")


def test_a_new_row_has_the_options_that_it_lists(archive):
    assert gw.load(archive, walls=[5]).passable.tolist() == [[True, False], [True, False]]
    hill = gw.load(archive, variable="hill", pace="naismith", spacing=100)
    assert round(gw.shortest_path(hill, (0, 0), (0, 1)).cost) == 132
    with pytest.raises(gw.GridwaveError, match=r"band= doesn't apply to this format \(NumPy archive\)"):
        gw.load(archive, band=1)


@pytest.mark.filterwarnings("ignore:Consolidated metadata")
@pytest.mark.parametrize("variable", [None, "cost"])
@pytest.mark.parametrize(
    "options", [{"costs": "values"}, {"costs": {3: 9, "other": 2}, "walls": [5]}, {"walls": [1], "nodata": 3}]
)
def test_a_store_has_its_meaning_before_it_is_read(tmp_path, monkeypatch, variable, options):
    values, options = np.array([[1, 3], [5, 7]]), options | {"variable": variable}
    xr.Dataset({"cost": (("y", "x"), values)}).to_zarr(tmp_path / "map.zarr")
    grid = gw.load(tmp_path / "map.zarr", **options)
    monkeypatch.setattr(StoredLayer, "__getitem__", None)
    meaning = meaning_of(tmp_path / "map.zarr", options)
    cells = meaning.pricing.cells(values, meaning.nodata)
    assert cells.tolist() == (grid.passable if grid.cost is None else grid.cost).tolist()
    assert meaning.moves == grid.moves
