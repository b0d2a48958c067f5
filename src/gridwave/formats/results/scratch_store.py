"""A Zarr store that is written in a scratch folder, and stays gone once that is removed.

Zarr and Dask write many chunks at once, and go on with the others after one has failed. Zarr's own store would make
the folder again for them.
"""

import asyncio
import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from zarr.storage import LocalStore

from gridwave.formats.results.replacing import replacing


class ScratchStore(LocalStore):
    async def set(self, key: str, value: Any) -> None:
        await asyncio.to_thread(self._write, key, value)

    def _write(self, key: str, value: Any) -> None:
        for folder in reversed(Path(key).parents[:-1]):  # but never the root
            (self.root / folder).mkdir(exist_ok=True)
        (self.root / key).unlink(missing_ok=True)  # it may be a link to a file of the old store
        (self.root / key).write_bytes(value.as_numpy_array())


@contextlib.contextmanager
def replacing_store(path: str) -> Iterator[ScratchStore]:
    with replacing(path) as scratch:
        Path(scratch).mkdir(exist_ok=True)
        yield ScratchStore(scratch)
