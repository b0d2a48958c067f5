"""An output file appears whole, or not at all."""

import contextlib
import os
from collections.abc import Iterator

from gridwave.errors import FileError
from gridwave.formats.files import extension, naming


@contextlib.contextmanager
def replacing(path: str) -> Iterator[str]:
    """Yields a scratch path to write. It takes the place of `path` only if the writing succeeds."""
    import shutil
    import tempfile

    target = os.path.realpath(path)
    with naming(path):
        is_store = extension(path) == ".zarr" and any(
            os.path.exists(os.path.join(target, name)) for name in ("zarr.json", ".zarray", ".zgroup")
        )
        if os.path.exists(target) and not (os.path.isfile(target) or is_store):
            raise FileError("Something other than a file is already there. Choose another name.")
        with tempfile.TemporaryDirectory(prefix=".gridwave-", dir=os.path.dirname(target)) as folder:
            scratch = os.path.join(folder, "new" + extension(path))
            yield scratch
            if os.path.isfile(target) and os.path.isfile(scratch):
                shutil.copymode(target, scratch)
            elif is_store:
                os.replace(target, os.path.join(folder, "old"))
            os.replace(scratch, target)


def remove_sidecars(path: str) -> None:
    """GDAL would apply an old raster's overviews, mask, statistics and CRS to the one that has replaced it."""
    with naming(path):
        for name in {path, os.path.realpath(path)}:
            for suffix in (".aux.xml", ".ovr", ".OVR", ".ovr.aux.xml", ".msk", ".MSK", ".msk.ovr"):
                if os.path.isfile(name + suffix):
                    os.remove(name + suffix)
