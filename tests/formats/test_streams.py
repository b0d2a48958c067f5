"""Pipes and devices, which have no size and may never end."""

import io
import os
import sys

import pytest

import gridwave as gw
from gridwave.errors import TooLargeError
from gridwave.formats import files
from gridwave.formats.pictures.painting import fill_picture
from gridwave.runtime import memory


class Endless:
    given = 0

    def read(self, count):
        self.given += count
        return b"." * count


def test_a_stream_is_read_whole_up_to_the_limit(monkeypatch):
    data = bytes(range(256)) * 10_000
    monkeypatch.setattr(files, "MAX_STREAM_BYTES", len(data))
    assert files.read_stream(io.BytesIO(data)) == data
    with pytest.raises(TooLargeError, match=r"up to 2\.56 MB.*Save it as a file"):
        files.read_stream(io.BytesIO(data + b"."))


def test_an_endless_stream_stops_before_memory_runs_out(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 30_000_000)
    stream = Endless()
    with pytest.raises(TooLargeError, match=r"Reading this stream would need.*Save it as a file"):
        files.read_stream(stream)
    assert stream.given < 32_000_000


@pytest.mark.skipif(not os.path.exists("/dev/zero"), reason="no such device")
def test_an_endless_device_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_STREAM_BYTES", 5_000_000)
    with pytest.raises(TooLargeError, match="/dev/zero: A stream may hold up to 5 MB"):
        gw.load("/dev/zero")


def test_a_closed_standard_input_is_named(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(gw.GridwaveError, match="standard input: It is closed"):
        gw.load("-")


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs a path for a pipe")
def test_a_picture_in_a_pipe_is_filled(tmp_path):
    reading, writing = os.pipe()
    with open(reading, "rb"):
        with open(writing, "wb") as pipe:
            pipe.write(b"P2 3 1 255 255 255 0\n")
        assert fill_picture(f"/dev/fd/{reading}", (0, 0), (255, 0, 0, 255), str(tmp_path / "out.png"), 0, None) == 2
