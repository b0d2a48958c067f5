"""--scheduler. A cluster that can't be reached, or a store that can't be read on one, is one line and exit 2."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import threading
import types

import distributed
import numpy as np
import pytest
import zarr
from cli.running import result

import gridwave as gw
from gridwave.cli import dask_client


@pytest.fixture(autouse=True)
def store(tmp_path):
    zarr.create_array(str(tmp_path / "map.zarr"), data=np.ones((8, 8), bool), chunks=(4, 4))
    return tmp_path / "map.zarr"


@pytest.fixture
def no_cluster(monkeypatch):
    """Dask's own threads do the work."""
    client = types.SimpleNamespace(as_current=contextlib.nullcontext)
    monkeypatch.setattr(dask_client, "_local_client", lambda: contextlib.nullcontext(client))


def refusal(outcome):
    status, printed, error = outcome
    assert (status, printed, error.count("\n")) == (2, "", 1), error
    return error


@pytest.mark.parametrize("answer", [None, b"", b"HTTP/1.1 400 Bad Request\r\n\r\n"])
def test_a_port_that_is_no_scheduler(run, monkeypatch, answer):
    def serve():
        with server.accept()[0] as connection:
            connection.sendall(answer)

    monkeypatch.setattr(dask_client, "_CONNECT_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as server:
        if answer is not None:
            threading.Thread(target=serve, daemon=True).start()
        address = f"127.0.0.1:{server.getsockname()[1]}"
        assert f"Can't reach a Dask scheduler at {address}" in refusal(run(f"regions map.zarr --scheduler {address}"))


def test_two_local_clusters_at_once(monkeypatch):
    monkeypatch.setattr("distributed.deploy.local.CPU_COUNT", 1)  # each worker is slow to start
    with dask_client.connected("local", None):
        first = distributed.get_client().cluster.scheduler.http_server
        with dask_client.connected("local", None):
            second = distributed.get_client().cluster.scheduler.http_server
            assert len({first.port, second.port, 8787}) == 3


def test_a_damaged_chunk_on_a_local_cluster(store, tmp_path):
    """In a process of its own, since its workers would log to the same standard error."""
    (store / "c" / "1" / "1").write_bytes(b"damaged")
    command = [
        sys.executable,
        "-m",
        "gridwave",
        "field",
        "map.zarr",
        "--from=0,0",
        "--out=out.zarr",
        "--scheduler=local",
    ]
    environment = os.environ | {"PYTHONPATH": os.path.dirname(gw.__path__[0])}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)
    assert "damaged" in refusal((done.returncode, done.stdout, done.stderr))
    assert os.listdir(tmp_path) == ["map.zarr"]


@pytest.mark.parametrize(
    "line", ["field map.zarr --from 0,0", "field map.zarr --from 0,0 --toward", "regions map.zarr"]
)
@pytest.mark.usefixtures("no_cluster")
def test_only_a_scheduler_chooses_chunks_and_their_json_is_part_of_the_whole(run, line):
    whole, in_chunks = (result(run(f"{line} --json {flags}")) for flags in ("", "--scheduler local"))
    assert {"distance", "labels"} & (whole.keys() - in_chunks.keys())
    assert "count" in in_chunks
    assert in_chunks == {key: whole[key] for key in in_chunks}


@pytest.mark.usefixtures("no_cluster")
def test_a_store_that_outgrows_memory_is_sent_to_chunks(run, store, monkeypatch):
    zarr.create_array(str(store), shape=(3000, 3000), dtype=bool, chunks=(1000, 1000), fill_value=True, overwrite=True)
    monkeypatch.setattr("gridwave.runtime.memory.available", lambda: 17_000_000)
    assert "--scheduler local" in refusal(run("regions map.zarr"))
    assert result(run("regions map.zarr --json --scheduler local")) == {"count": 1}


@pytest.mark.parametrize("line", ["field map.zarr --from 0,0", "regions map.zarr"])
def test_a_store_that_loads_but_whose_result_outgrows_memory_is_sent_to_chunks(run, store, monkeypatch, line):
    zarr.create_array(str(store), shape=(3000, 3000), dtype=bool, chunks=(1000, 1000), fill_value=True, overwrite=True)
    monkeypatch.setattr("gridwave.runtime.memory.available", lambda: 33_000_000)
    assert result(run("info map.zarr --json"))["open"] == 9_000_000
    assert refusal(run(line)).count("--scheduler local") == 1


def with_chunks(metadata, shape, chunks):
    return metadata | {"shape": shape, "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": chunks}}}


@pytest.mark.usefixtures("no_cluster")
@pytest.mark.parametrize("command", ["regions map.zarr", "field map.zarr --from 0,0"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda _: [],
        lambda metadata: metadata | {"data_type": "nonsense"},
        lambda metadata: with_chunks(metadata, [8, 8], [0, 0]),
        lambda metadata: with_chunks(metadata, [8, 8], [3, 3]),
        lambda metadata: with_chunks(metadata, [0, 8], [4, 4]),
        lambda metadata: with_chunks(metadata, [3000, 3000], [1, 1]),
    ],
    ids=["a list", "no type", "empty chunks", "other chunks", "no cells", "nine million chunks"],
)
def test_bad_metadata(run, store, command, damage):
    (store / "zarr.json").write_text(json.dumps(damage(json.loads((store / "zarr.json").read_text()))))
    refusal(run(f"{command} --scheduler local"))


@pytest.mark.usefixtures("no_cluster")
@pytest.mark.parametrize(
    "error",
    [distributed.KilledWorker("task", None, 3), distributed.CancelledError(), distributed.comm.CommClosedError()],
)
def test_a_cluster_that_fails_midway(run, monkeypatch, error):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(gw.distributed, "label", fail)
    assert "internal" not in refusal(run("regions map.zarr --scheduler local"))
