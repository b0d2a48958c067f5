"""An output has the right permissions, and a write that fails leaves nothing behind."""

import errno
import os
import signal
import stat
import struct
import sys
import threading

import numpy as np
import pytest
import zarr

import gridwave as gw
from gridwave.formats.results.replacing import replacing
from gridwave.formats.results.scratch_store import ScratchStore, replacing_store

GRID = gw.parse("S.#\n..G")
ACCESS, DEFAULT = "system.posix_acl_access", "system.posix_acl_default"

posix = pytest.mark.skipif(os.name != "posix", reason="modes and groups")
kinds = pytest.mark.parametrize("name", ["out.csv", "out.npy", "out.zarr"])


def permissions(path):
    status = path.stat()
    names = [name for name in os.listxattr(path) if name in (ACCESS, DEFAULT)] if sys.platform == "linux" else []
    return oct(status.st_mode), status.st_uid, status.st_gid, {name: os.getxattr(path, name) for name in names}


def let_in(path, name, user):
    """Set an ACL, as setfacl would: the owner, one user, the group, the mask and the others."""
    entries = [(1, 7, -1), (2, 7, user), (4, 5, -1), (16, 7, -1), (32, 0, -1)]
    try:
        os.setxattr(path, name, struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries))
    except (AttributeError, OSError):
        pytest.skip("no ACLs here")


def give_another_group(path):
    groups = [4321] if os.getuid() == 0 else [group for group in os.getgroups() if group != os.getgid()]
    try:
        os.chown(path, -1, groups[0])
    except (IndexError, OSError):
        pytest.skip("no other group")


@posix
@kinds
@pytest.mark.parametrize("folder", ["plain", "setgid", "default ACL"])
def test_a_new_output_is_like_any_new_file(tmp_path, name, folder):
    if folder == "setgid":
        give_another_group(tmp_path)
        tmp_path.chmod(0o2775)
    elif folder == "default ACL":
        let_in(tmp_path, DEFAULT, 1234)
    (tmp_path / "file").touch()
    (tmp_path / "folder").mkdir()
    gw.save(tmp_path / name, GRID)
    for path in [tmp_path / name, *(tmp_path / name).rglob("*")]:
        assert permissions(path) == permissions(tmp_path / ("folder" if path.is_dir() else "file"))


def test_a_new_output_is_written_in_a_plain_folder(tmp_path):
    """On Windows, a folder made with mode 0o700 gives its files an ACL for their owner alone."""
    (tmp_path / "folder").mkdir()
    with replacing(str(tmp_path / "out.txt")) as scratch, open(scratch, "w"):
        assert os.stat(os.path.dirname(scratch)).st_mode == (tmp_path / "folder").stat().st_mode


@posix
@kinds
@pytest.mark.parametrize("own", ["mode", "group", "ACL"])
def test_a_replaced_output_keeps_its_own(tmp_path, name, own):
    out = tmp_path / name
    gw.save(out, GRID)
    out.chmod(0o710)
    if own == "group":
        give_another_group(out)
    elif own == "ACL":
        let_in(out, ACCESS, 1234)
    before = permissions(out)
    gw.save(out, GRID)
    assert permissions(out) == before


@posix
def test_a_private_file_is_private_while_it_is_rewritten(tmp_path):
    (tmp_path / "out.txt").touch(0o600)
    with replacing(str(tmp_path / "out.txt")) as scratch, open(scratch, "w"):
        assert stat.S_IMODE(os.stat(os.path.dirname(scratch)).st_mode) & 0o077 == 0


def test_the_library_leaves_signals_alone(tmp_path):
    before = signal.getsignal(signal.SIGTERM)
    with replacing(str(tmp_path / "out.txt")) as scratch, open(scratch, "w"):
        assert signal.getsignal(signal.SIGTERM) is before


@posix
@kinds
def test_a_link_is_followed(tmp_path, name):
    real, link = tmp_path / name, tmp_path / f"link-{name}"
    gw.save(real, GRID)
    os.utime(real, (0, 0))
    link.symlink_to(real)
    gw.save(link, GRID)
    assert link.is_symlink()
    assert real.stat().st_mtime > 0


@posix
def test_a_private_file_stays_private_in_a_shared_folder(tmp_path):
    (tmp_path / "out.csv").touch(0o600)
    let_in(tmp_path, DEFAULT, 1234)
    gw.save(tmp_path / "out.csv", GRID)
    assert stat.S_IMODE((tmp_path / "out.csv").stat().st_mode) == 0o600  # whose group's bits cap any ACL


def test_a_chunk_that_is_written_after_a_failure_makes_no_folder(tmp_path, monkeypatch):
    write, begun, failed, finished = ScratchStore._write, threading.Event(), threading.Event(), threading.Event()

    def write_badly(store, key, *rest):
        if key == "c/0/0":
            begun.wait(10)
            raise OSError(errno.ENOSPC, "No space left on device")
        if key != "c/1/0":
            return write(store, key, *rest)
        begun.set()
        failed.wait(10)
        try:
            return write(store, key, *rest)
        finally:
            finished.set()

    monkeypatch.setattr(ScratchStore, "_write", write_badly)
    with pytest.raises(gw.GridwaveError, match="No space"), replacing_store(str(tmp_path / "out.zarr")) as store:
        zarr.create_array(store, data=np.ones((2, 2)), chunks=(1, 2))
    failed.set()
    assert finished.wait(10)
    assert os.listdir(tmp_path) == []


def test_the_old_store_comes_back_if_the_new_one_is_not_moved_in(tmp_path, monkeypatch):
    gw.save(tmp_path / "out.zarr", GRID)
    replace = os.replace

    def interrupted(source, target):
        if str(source).endswith("new.zarr"):
            raise KeyboardInterrupt
        replace(source, target)

    monkeypatch.setattr(os, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        gw.save(tmp_path / "out.zarr", gw.parse("..."))
    assert os.listdir(tmp_path) == ["out.zarr"]
    assert zarr.load(str(tmp_path / "out.zarr")).tolist() == GRID.passable.tolist()
