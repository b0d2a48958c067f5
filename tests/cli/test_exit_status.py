"""Whatever goes wrong, exit 1 means only no path or a failed check."""

import contextlib
import errno
import os
import signal
import subprocess
import sys

import pytest
from cli.running import MAZE

import gridwave as gw

# A child runs in another folder, and buffers its output as it does for a user.
ENVIRONMENT = os.environ | {"PYTHONPATH": os.path.dirname(gw.__path__[0]), "PYTHONUNBUFFERED": ""}

posix = pytest.mark.skipif(os.name != "posix", reason="descriptors and signals")


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "map.txt").write_text(MAZE)
    (tmp_path / "cut.txt").write_text("S#G")
    (tmp_path / "big.txt").write_text(("." * 200 + "\n") * 200)

    def call(line, **streams):
        command = ["sh", "-c", f'exec "$0" -m gridwave {line}', sys.executable]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        done = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, text=True, timeout=60, **streams)
        return done.returncode, done.stdout, done.stderr

    return call


@contextlib.contextmanager
def unread_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@posix
@pytest.mark.parametrize(
    ("line", "status"), [("field big.txt --from 0,0 --json", 0), ("path map.txt", 0), ("-h", 0), ("path cut.txt", 1)]
)
def test_a_reader_that_has_gone(shell, line, status):
    with unread_pipe() as pipe:
        assert shell(line, stdout=pipe) == (status, None, "")


@posix
def test_a_standard_error_that_fails_changes_nothing(shell):
    expected = shell("path map.txt --json")
    assert shell("path map.txt --json --walls '#' --link 0,0:0,3 2>&-") == expected
    with unread_pipe() as pipe:
        assert shell("path map.txt --json --link 0,0:0,3", stderr=pipe)[:2] == expected[:2]
        assert shell("path missing.txt", stderr=pipe)[:2] == (2, "")


@posix
def test_a_closed_standard_output(shell, tmp_path):
    assert shell("path map.txt --out path.csv >&-") == (0, "", "")
    assert (tmp_path / "path.csv").exists()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no full device")
@pytest.mark.parametrize("line", ["path cut.txt", "field big.txt --from 0,0 --json"])
def test_a_full_disk(shell, line):
    assert shell(f"{line} >/dev/full") == (2, "", "gridwave: error: standard output: No space left on device.\n")


@pytest.mark.parametrize("line", ["path -", "fill - --at 0,0 --color red --out out.png"])
def test_a_closed_standard_input(run, monkeypatch, line):
    monkeypatch.setattr(sys, "stdin", None)
    status, _, error = run(line)
    assert (status, error.count("\n")) == (2, 1)
    assert "standard input: It is closed" in error


def failing(error):
    def fail(*_, **__):
        raise error

    return fail


@pytest.mark.parametrize("error", [ZeroDivisionError("two\nlines"), EOFError(), SystemExit(1), RecursionError()])
@pytest.mark.parametrize("where", ["gridwave.shortest_path", "gridwave.cli.import_module"])
def test_an_unforeseen_error(run, monkeypatch, where, error):
    monkeypatch.setattr(where, failing(error))
    monkeypatch.delenv("GRIDWAVE_TRACEBACK", raising=False)
    status, printed, line = run("path map.txt")
    assert (status, printed, line.count("\n")) == (70, "", 1)
    assert line.startswith(f"gridwave: internal error: {type(error).__name__}")
    assert "GRIDWAVE_TRACEBACK=1" in line
    monkeypatch.setenv("GRIDWAVE_TRACEBACK", "1")
    status, _, lines = run("path map.txt")
    assert (status, "in fail" in lines) == (70, True)


@pytest.mark.parametrize(("error", "status"), [(BrokenPipeError(errno.EPIPE, "A socket"), 2), (KeyboardInterrupt, 130)])
def test_other_endings(run, monkeypatch, error, status):
    monkeypatch.setattr(gw, "shortest_path", failing(error))
    assert run("path map.txt")[0] == status


def test_shell_completion(run, monkeypatch):
    monkeypatch.setenv("COMP_WORDS", "gridwave pa")
    monkeypatch.setenv("COMP_CWORD", "1")
    monkeypatch.setenv("_GRIDWAVE_COMPLETE", "bash_complete")
    assert run("")[:2] == (0, "plain,path\n")
    monkeypatch.setenv("_GRIDWAVE_COMPLETE", "nonsense")
    assert run("")[0] == 2


SIGNALLED = """
import os, signal, numpy
from gridwave.cli import main
signal.signal(signal.{name}, signal.{handler})
save = numpy.save
numpy.save = lambda *given: (save(*given), signal.raise_signal(signal.{name}))
main()
"""


@posix
@pytest.mark.parametrize(("name", "handler"), [("SIGTERM", "SIG_DFL"), ("SIGHUP", "SIG_DFL"), ("SIGHUP", "SIG_IGN")])
def test_a_signal_during_a_write(tmp_path, name, handler):
    (tmp_path / "map.txt").write_text(MAZE)
    (tmp_path / "out.npy").write_bytes(b"old")
    script = SIGNALLED.format(name=name, handler=handler)
    command = [sys.executable, "-c", script, "field", "map.txt", "--out", "out.npy"]
    done = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, timeout=60)
    is_fatal = handler == "SIG_DFL"
    assert (done.returncode, done.stderr) == (-getattr(signal, name) if is_fatal else 0, b"")
    assert sorted(os.listdir(tmp_path)) == ["map.txt", "out.npy"]
    assert ((tmp_path / "out.npy").read_bytes() == b"old") == is_fatal


def test_a_host_program_keeps_its_signals(run):
    before = signal.getsignal(signal.SIGTERM)
    assert run("field map.txt --out out.npy")[0] == 0
    assert signal.getsignal(signal.SIGTERM) is before


# Click asks os.name when it reads the process's own arguments.
AS_ON_WINDOWS = """
import os, types, click.core
from gridwave.cli import main
click.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
main()
"""


def test_on_windows_tiles_are_taken_as_typed(tmp_path):
    (tmp_path / "map.txt").write_text("S~G\n***\n")
    command = [sys.executable, "-c", AS_ON_WINDOWS, "path", "map.txt", "--costs", "~=5", "--walls", "*", "--to", "~"]
    done = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True, timeout=60)
    assert (done.stderr, done.stdout.splitlines()[-1]) == ("", "1 move from (0, 0) to (0, 1), cost 5")
