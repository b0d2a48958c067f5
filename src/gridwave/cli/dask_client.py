"""The Dask cluster that a command runs on: the one at an address, or one that it starts on this machine."""

import asyncio
import contextlib
import logging
import os
from collections.abc import Iterator
from typing import Any

from gridwave.errors import FileError, need, printable
from gridwave.formats.files import naming
from gridwave.formats.results.replacing import scratch_folder

dask = need("distributed", "dask", "A Dask cluster")

_CONNECT_SECONDS = 10


class _Client(dask.Client):  # type: ignore[misc,name-defined]
    async def _ensure_connected(self, timeout: float | None = None) -> None:
        """Dask's time-out leaves out the handshake, so it waits for ever on a port that accepts and is silent."""
        await asyncio.wait_for(super()._ensure_connected(timeout), timeout)


@contextlib.contextmanager
def connected(scheduler: str, out: str | None) -> Iterator[None]:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # or it logs each error that it also raises
    is_local = scheduler == "local"
    with _local_client() if is_local else _remote_client(scheduler) as client, client.as_current():
        if out and not is_local:
            _check_shared(client, out)
        try:
            yield
        except dask.KilledWorker:
            raise FileError(
                "Workers died on one chunk again and again, most likely for want of memory. Use smaller chunks."
            ) from None
        except (dask.CancelledError, dask.comm.CommClosedError) as error:
            raise FileError(f"The Dask cluster dropped the job: {error}") from None


def _local_client() -> Any:
    # Even with no dashboard, a scheduler would take port 8787.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    try:
        return dask.Client(
            dashboard_address=None, silence_logs=logging.CRITICAL, threads_per_worker=1, scheduler_kwargs=scheduler
        )
    except (OSError, ValueError, RuntimeError) as error:
        raise FileError(f"Can't start a Dask cluster on this machine: {error}") from None


def _remote_client(address: str) -> Any:
    try:
        # As the default, a client that failed to connect would stay in Dask's settings.
        return _Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except TimeoutError:
        reason = f"none answered in {_CONNECT_SECONDS:g} seconds."
    except Exception as error:  # what answers may be anything, such as the dashboard
        reason = str(error)[:200] or type(error).__name__
    raise FileError(f"Can't reach a Dask scheduler at {printable(address)}: {reason}")


def _check_shared(client: Any, out: str) -> None:
    """A worker with a disk of its own would write its chunks there, and they would read as empty here."""
    with naming(out), scratch_folder(os.path.realpath(out)) as probe:
        if not all(client.run(os.path.isdir, probe).values()):
            raise FileError("A worker can't see this folder. Choose one on a disk that all share.")
