"""Against the single-machine results, on a real cluster of two worker processes."""

import json
import os
import signal
import warnings

import dask
import dask.array as da
import numpy as np
import pytest
import xarray
import zarr
from support import open_cells, pick, random_costs, random_mask, random_moves, seeds

import gridwave as gw
from gridwave.cli import main

CHUNKS = ((5, 1, 9, 3), (7, 11, 2))

pytestmark = pytest.mark.usefixtures("client")


def spiral(side):
    mask, (row, col), (down, right) = np.zeros((side, side), bool), (0, 0), (0, 1)
    for length in [side - 1, *np.repeat(np.arange(side - 1, 0, -2), 2)]:
        for _ in range(length):
            mask[row, col], row, col = True, row + down, col + right
        down, right = right, -down
    return mask


@pytest.fixture
def some_in_this_thread(seed):
    """Four seeds show that the tasks travel. The rest are for the seams, which need no cluster."""
    with dask.config.set({} if seed < 4 else {"scheduler": "synchronous"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Running on a single-machine scheduler")
        yield


@seeds(16)
def test_fields(seed, some_in_this_thread):
    rng = np.random.default_rng(seed)
    mask = random_mask(rng, (18, 20))
    moves, limit, charge = random_moves(rng, mask.shape), pick(rng, [None, None, 9]), pick(rng, ["enter", "mean"])
    local, chunked = gw.Grid(mask), da.from_array(mask, CHUNKS)
    if seed % 2:
        cost = np.where(mask, random_costs(rng, mask.shape), -1)
        local = gw.Grid.from_cost(cost, charge=charge, nodata=-1)
        chunked = gw.distributed.from_cost(da.from_array(cost, CHUNKS), charge=charge, nodata=-1)
    sources = open_cells(rng, local, 2)
    expected = gw.distance_field(local, sources, moves=moves, max_cost=limit).distance
    found = gw.distributed.distance_field(chunked, sources, moves=moves, max_cost=limit)
    assert (found.chunks, found.dtype) == (CHUNKS, expected.dtype)
    np.testing.assert_allclose(found.compute(), expected, rtol=1e-12)


@seeds(8)
def test_labels(seed, some_in_this_thread):
    image, connectivity = np.random.default_rng(seed).random((18, 20)) < 0.35 + seed / 30, 4 + seed % 2 * 4
    expected = gw.label(image, connectivity=connectivity)
    found = gw.distributed.label(da.from_array(image, CHUNKS), connectivity=connectivity).compute()
    np.testing.assert_array_equal(found, expected.labels)


def test_diagonals_at_chunk_corners():
    for image, source in ((np.eye(4, dtype=bool), (0, 0)), (np.eye(4, dtype=bool)[::-1], (3, 0))):
        chunked = xarray.DataArray(image).chunk(2)
        assert gw.distributed.label(chunked, connectivity=8).max().compute() == 1
        assert gw.distributed.distance_field(chunked, source, moves=gw.Moves(8, corners="allow")).max().compute() == 3
        assert gw.distributed.distance_field(chunked, source, moves=8).max().compute() == 0


def test_a_spiral_survives_the_death_of_a_worker(client, monkeypatch):
    mask, killed = spiral(21), []

    def kill_one_midway(done, total):
        if done >= 3 and not killed:
            killed.append(next(iter(client.run(os.getpid).values())))
            os.kill(killed[0], signal.SIGKILL)

    monkeypatch.setattr("gridwave.runtime.slices._REPORT_SECONDS", 0)
    found = gw.distributed.distance_field(da.from_array(mask, 8), (0, 0), progress=kill_one_midway).compute()
    np.testing.assert_array_equal(found, gw.distance_field(mask, (0, 0)).distance)
    assert (len(killed), found.max() > 200) == (1, True)
    client.wait_for_workers(2)


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="from_cost"):
        gw.distributed.distance_field(da.ones((4, 4)), (0, 0))
    with pytest.raises(ValueError, match="negative"):
        gw.distributed.distance_field(gw.distributed.from_cost(-da.ones((4, 4))), (0, 0))
    with pytest.raises(ValueError, match="on a wall"):
        gw.distributed.distance_field(da.zeros((4, 4), dtype=bool), (0, 0))


def test_zarr_in_and_out_of_the_command_line(client, tmp_path, capsys):
    walls = np.random.default_rng(3).random((30, 20)) < 0.3
    walls[0, 0] = False
    zarr.create_array(str(tmp_path / "in.zarr"), data=walls.astype(np.uint8), chunks=(8, 8))
    shared = [str(tmp_path / "in.zarr"), "--walls", "1", "--out", str(tmp_path / "out.zarr"), "--json"]
    field, regions = gw.distance_field(~walls, (0, 0)), gw.label(~walls)
    for arguments, expected, count in (
        (["field", "--from", "0,0", "--scheduler", client.scheduler.address], field.distance, field.reached.sum()),
        (["regions", "--scheduler", "local"], regions.labels, regions.count),
    ):
        with pytest.raises(SystemExit, match="0"):
            main(arguments + shared)
        assert json.loads(capsys.readouterr().out)["count"] == count
        np.testing.assert_array_equal(zarr.load(str(tmp_path / "out.zarr")), expected)
