"""An array in too many chunks is refused before a task is made for each."""

import dask.array as da
import pytest
import zarr

import gridwave as gw


@pytest.mark.parametrize(
    "make",
    [
        lambda: da.ones((3000, 3000), dtype=bool, chunks=1),
        lambda: zarr.create_array({}, shape=(10**8, 10**8), chunks=(2048, 2048), dtype=bool),
    ],
)
def test_too_many_chunks(make):
    with pytest.raises(gw.GridwaveError, match="up to 4,000,000"):
        gw.distributed.label(make())
    with pytest.raises(gw.GridwaveError, match="up to 4,000,000"):
        gw.distributed.distance_field(make(), (0, 0))
