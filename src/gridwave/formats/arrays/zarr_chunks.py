"""Reads a Zarr array's chunks, at a cost in proportion to what its files and its shape hold."""

import math
import os
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwave.errors import InputError, TooLargeError, printable
from gridwave.formats.arrays.xarrays import xarray
from gridwave.grid.cells import Shape

MOST_SMALL_CHUNKS, SMALL_CHUNK_CELLS = 100_000, 1024
DAMAGED = "The store is damaged"
_HEADER_BYTES = 1024  # the most that any codec adds to a chunk
_SPARSE = 8  # with fewer than one chunk in so many stored, it is quicker to read those singly


def lazy_values(array: Any) -> Any:
    """What an xarray Variable takes as its data, to read it only when asked."""
    return xarray.core.indexing.LazilyIndexedArray(_Unread(array))


class _Unread(xarray.backends.BackendArray):  # type: ignore[misc]
    def __init__(self, array: Any) -> None:
        self._array, self.shape, self.dtype = array, array.shape, array.dtype

    def __getitem__(self, key: Any) -> Any:
        indexing = xarray.core.indexing
        return indexing.explicit_indexing_adapter(key, self.shape, indexing.IndexingSupport.BASIC, self._read)

    def _read(self, key: tuple[int | slice, ...]) -> Any:
        """Zarr takes as long over a chunk that has no file as over one that has."""
        array = self._array
        spans = [range(side)[part] for side, part in zip(array.shape, key, strict=True)]
        window = [span if isinstance(span, range) else range(span, span + 1) for span in spans]
        stored, count = stored_chunks(array, window)
        if _SPARSE * (len(stored) + 1) > count or any(span.step != 1 for span in window):
            return array[key]
        values: NDArray[Any] = np.zeros(list(map(len, window)), array.dtype)
        if array.fill_value is not None:
            values[...] = array.fill_value
        for chunk in stored:
            inside = tuple(
                slice(part.start - span.start, part.stop - span.start) for part, span in zip(chunk, window, strict=True)
            )
            values[inside] = array[chunk]
        return values.reshape([len(span) for span in spans if isinstance(span, range)])


def stored_chunks(array: Any, window: list[range]) -> tuple[list[tuple[slice, ...]], int]:
    """The part of the window in each chunk that has a file, and how many chunks it touches. Each file is checked."""
    sides, folder = array.shards or array.chunks, os.path.join(array.store.root, array.path, "")
    touched = [range(span.start // side, -(-span.stop // side)) for span, side in zip(window, sides, strict=True)]
    stored, name_of, most = [], array.metadata.encode_chunk_key, _most_bytes(array)
    for place in product(*touched):
        if os.access(path := folder + name_of(place), os.F_OK):
            if array.dtype.kind in "biuf" and max(os.path.getsize(path), _declared_bytes(array, path)) > most:
                raise InputError(f"{DAMAGED}: the chunk {printable(name_of(place))} holds far more than its cells.")
            along = zip(place, sides, window, strict=True)
            stored.append(tuple(slice(max(at * side, s.start), min((at + 1) * side, s.stop)) for at, side, s in along))
    return stored, math.prod(map(len, touched))


def _most_bytes(array: Any) -> int:
    """In one file. Zarr inflates all of it before it looks at the size. A filter may widen each value to 8 bytes."""
    cells = math.prod(array.shards or array.chunks)
    return int(
        2 * cells * (8 if array.filters else array.dtype.itemsize) + _HEADER_BYTES * cells // math.prod(array.chunks)
    )


def _declared_bytes(array: Any, path: str) -> int:
    """What a chunk says that it inflates to, under Zarr's two usual compressors; or else 0."""
    if array.shards or not array.compressors:
        return 0
    with open(path, "rb") as file:
        head = file.read(18).ljust(18, b"\0")
    codec = type(array.compressors[-1]).__name__
    if codec.startswith("Blosc"):
        return int.from_bytes(head[4:8], "little")
    if codec.startswith("Zstd") and head[4] >> 7:  # RFC 8878, 3.1.1.1: the size has 4 or 8 bytes
        start = 5 + (not head[4] & 32) + (0, 1, 2, 4)[head[4] & 3]
        return int.from_bytes(head[start : start + (1 << (head[4] >> 6))], "little")
    return 0


def check_chunks(shape: Shape, chunks: Shape) -> None:
    """Each chunk takes its time, even if it has no file, so a few bytes of metadata could ask for hours."""
    count = math.prod(-(-side // max(chunk, 1)) for side, chunk in zip(shape, chunks, strict=True))
    if count > MOST_SMALL_CHUNKS and math.prod(map(min, shape, chunks)) < SMALL_CHUNK_CELLS:
        raise TooLargeError(
            f"This array has {count:,} chunks of shape {chunks}, and may have up to {MOST_SMALL_CHUNKS:,} that hold "
            f"fewer than {SMALL_CHUNK_CELLS:,} cells. Save it in larger chunks, such as 512 × 512."
        )
