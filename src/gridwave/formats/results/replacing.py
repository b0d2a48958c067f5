"""An output file appears whole, or not at all. It is written in a scratch folder beside its place, and then moved."""

import contextlib
import os
import stat
import sys
from collections.abc import Iterator

from gridwave.errors import FileError
from gridwave.formats.files import extension, naming

_ACLS = ("system.posix_acl_access", "system.posix_acl_default")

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
                _copy_permissions(target, scratch)  # now, so that the chunks inherit from them
            yield scratch
            if is_store:
                os.replace(target, os.path.join(folder, "old"))
            if os.path.isfile(target) and os.path.isfile(scratch):
                _replace_file(target, scratch)
            else:
                os.replace(scratch, target)


@contextlib.contextmanager
def scratch_folder(target: str) -> Iterator[str]:
    """A plain folder beside `target`. One from `tempfile` would be private, and on Windows so would its files."""
    folder = os.path.join(os.path.dirname(target), ".gridwave-" + os.urandom(6).hex())
    may_hold_secrets = os.path.isfile(target) and os.name == "posix"
    _scratch_folders[folder] = target
    try:
        os.mkdir(folder, 0o700 if may_hold_secrets else 0o777)
        yield folder
    finally:
        _discard(folder, target)
        del _scratch_folders[folder]


def discard_unfinished() -> None:
    """Remove every scratch folder, for a process that is about to end without unwinding."""
    for folder, target in _scratch_folders.copy().items():
        _discard(folder, target)


def _discard(folder: str, target: str) -> None:
    import shutil  # which loads every compression library

    old = os.path.join(folder, "old")
    if os.path.exists(old) and not os.path.exists(target):  # stopped between a store's two moves
        os.replace(old, target)
    with contextlib.suppress(OSError):  # threads or workers may still be writing a store, and now can't find it
        os.rename(os.path.join(folder, "new.zarr"), os.path.join(folder, "abandoned"))
    for _ in range(3):  # a write that had already begun may land after the first pass
        shutil.rmtree(folder, ignore_errors=True)


def _replace_file(target: str, scratch: str) -> None:
    if sys.platform == "win32":
        import ctypes

        if ctypes.windll.kernel32.ReplaceFileW(target, scratch, None, 0, None, None):  # which keeps the ACL
            return
    _copy_permissions(target, scratch)
    os.replace(scratch, target)


def _copy_permissions(old: str, new: str) -> None:
    """As much of the group, the owner, the ACLs and the mode as this user may set, and this disk can hold."""
    status = os.stat(old)
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
    if sys.platform == "linux":
        for name in _ACLS:
            with contextlib.suppress(OSError):
                if name in os.listxattr(old):
                    os.setxattr(new, name, os.getxattr(old, name))
                else:
                    os.removexattr(new, name)
    with contextlib.suppress(OSError):
        os.chmod(new, stat.S_IMODE(status.st_mode))


def remove_sidecars(path: str) -> None:
    """GDAL would apply an old raster's overviews, mask, statistics and CRS to the one that has replaced it."""
    with naming(path):
        for name in {path, os.path.realpath(path)}:
            for suffix in (".aux.xml", ".ovr", ".OVR", ".ovr.aux.xml", ".msk", ".MSK", ".msk.ovr"):
                if os.path.isfile(name + suffix):
                    os.remove(name + suffix)
