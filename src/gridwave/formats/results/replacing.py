"""An output file appears whole, or not at all. It is written in a scratch folder beside its place, and then moved."""

import contextlib
import io
import os
import shutil
from collections.abc import Iterator
from typing import BinaryIO

from gridwave.errors import FileError
from gridwave.formats.files import extension, naming

_scratch_folders: dict[str, str] = {}  # those in use, and the target of each


@contextlib.contextmanager
def replacing(path: str) -> Iterator[str]:
    """Yields a scratch path to write. It takes the place of `path` only if the writing succeeds.

    A new file gets the permissions of any new file in its folder, and one that is replaced keeps its own.
    """
    target = os.path.realpath(path)
    with naming(path):
        is_store = extension(path) == ".zarr" and any(
            os.path.exists(os.path.join(target, name)) for name in ("zarr.json", ".zarray", ".zgroup")
        )
        if os.path.exists(target) and not (os.path.isfile(target) or is_store):
            raise FileError("Something other than a file is already there. Choose another name.")
        with scratch_folder(target) as folder:
            scratch = os.path.join(folder, "new" + extension(path))
            if is_store:
                os.mkdir(scratch)
                _copy_permissions(target, scratch)  # first, so that the chunks inherit from them
            yield scratch
            if is_store:
                os.replace(target, os.path.join(folder, "old"))
            elif os.path.isfile(target):
                _copy_permissions(target, scratch)
            os.replace(scratch, target)


class _CheckedFile(io.BufferedWriter):
    """Given a descriptor, NumPy and Pillow write to it from C, and miss a failure in the last bytes."""

    def fileno(self) -> int:
        raise io.UnsupportedOperation("fileno")


@contextlib.contextmanager
def binary_file(path: str) -> Iterator[BinaryIO]:
    """An open file that takes the place of `path` once every byte of it is written."""
    with replacing(path) as scratch, _CheckedFile(io.FileIO(scratch, "w")) as file:
        yield file


@contextlib.contextmanager
def scratch_folder(target: str) -> Iterator[str]:
    """A folder beside `target`. One from `tempfile` is always private, which would shut out a cluster's workers."""
    folder = os.path.join(os.path.dirname(target), ".gridwave-" + os.urandom(6).hex())
    _scratch_folders[folder] = target
    try:
        os.mkdir(folder, 0o700 if os.path.isfile(target) else 0o777)
        yield folder
    finally:
        _discard(folder, target)
        del _scratch_folders[folder]


def discard_unfinished() -> None:
    """Remove every scratch folder, for a process that is about to end without unwinding."""
    for folder, target in _scratch_folders.copy().items():
        _discard(folder, target)


def _discard(folder: str, target: str) -> None:
    old = os.path.join(folder, "old")
    if os.path.exists(old) and not os.path.exists(target):  # stopped between a store's two moves
        os.replace(old, target)
    with contextlib.suppress(OSError):  # threads or workers may still be writing a store, and then can't find it
        os.rename(os.path.join(folder, "new.zarr"), os.path.join(folder, "abandoned"))
    shutil.rmtree(folder, ignore_errors=True)


def _copy_permissions(old: str, new: str) -> None:
    """As much of the group, the owner, the mode and the ACLs as this user may set, and this disk can hold."""
    status = os.stat(old)
    if os.name == "posix":
        with contextlib.suppress(OSError):
            shutil.chown(new, group=status.st_gid)
            shutil.chown(new, user=status.st_uid)
    with contextlib.suppress(OSError):
        shutil.copystat(old, new)
    os.utime(new)  # copystat gave it the old one's times too
