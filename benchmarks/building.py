"""The time that a wheel takes to build, beside that of the first release."""

import io
import resource
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from harness import judge

ROOT = Path(__file__).parents[1]
FIRST_RELEASE = "d8f93fc"


def cpu_seconds(commit):
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def wheel():
    """CPU time to build a wheel of the last commit, over that of the first release"""
    now, then = cpu_seconds("HEAD"), cpu_seconds(FIRST_RELEASE)
    judge("a wheel", now / then, most=0.6, detail=f"{now:.0f} s against {then:.0f} s")
