"""What happens in a container, and in a process whose memory or threads run out."""

import threading
import weakref

import numpy as np
import pytest
from test_memory import needs_linux, python

import gridwave as gw
from gridwave.runtime import memory
from gridwave.runtime.threads import in_threads

MB = 10**6
GROUPS = {
    1: ("4:memory:/", "memory/memory.limit_in_bytes", "memory/memory.usage_in_bytes", "memory/memory.stat"),
    2: ("0::/", "memory.max", "memory.current", "memory.stat"),
}


@pytest.mark.parametrize(
    ("version", "figures", "expected"),
    [
        (1, {"total_cache": 1800, "total_active_file": 1800}, 1900),
        (2, {"file": 1800, "active_file": 1800}, 1900),
        (1, {"total_active_file": 1000, "total_inactive_file": 800, "total_dirty": 500, "total_writeback": 50}, 1350),
        (2, {"active_file": 1000, "inactive_file": 800, "file_dirty": 500, "file_writeback": 50}, 1350),
        (1, {"total_cache": 1800, "total_shmem": 1800, "total_active_anon": 1800}, 100),
        (2, {"file": 1800, "shmem": 1800, "active_anon": 1800}, 100),
        (2, {"active_file": 10, "file_dirty": 30}, 100),
    ],
)
def test_a_containers_clean_file_cache_is_available(tmp_path, version, figures, expected):
    line, limit, usage, stat = GROUPS[version]
    rows = "\n".join(f"{name} {size * MB}" for name, size in figures.items())
    (tmp_path / "memory").mkdir()
    for name, text in {"groups": line, limit: 2000 * MB, usage: 1900 * MB, stat: rows}.items():
        (tmp_path / name).write_text(str(text))
    assert list(memory._container_room(str(tmp_path / "groups"), str(tmp_path))) == [expected * MB]


LIMITED = """
import resource, threading, numpy as np, gridwave as gw
def leave(room):
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + room, resource.getrlimit(resource.RLIMIT_AS)[1]))
"""


@needs_linux
def test_a_temporary_that_cannot_be_had_is_our_own_error():
    script = """
grid = gw.Grid(np.ones((2, 3_000_000), bool))
cells, line = np.zeros((900_000, 2), np.int64), np.zeros(3_000_000)
frame = gw.Frame((1, 0, 0, 0, 1, 0))
leave(12_000_000)
for job in (
    lambda: gw.inflate(grid, 1),
    lambda: gw.Grid.from_cost([line, line]),
    lambda: grid.with_walls(cells),
    lambda: grid.with_links(cells, cells),
    lambda: grid.nearest_open((0, 0)),
    lambda: gw.smooth(grid, cells),
    lambda: gw.visible(grid, cells, cells),
    lambda: frame.to_cell(line, line),
    lambda: frame.to_world(cells),
):
    try:
        job()
    except MemoryError as error:
        print(type(error).__name__)
"""
    assert python(LIMITED + script).split() == ["TooLargeError"] * 9


def test_a_job_that_ran_out_of_memory_lets_go_of_its_arrays():
    held = []

    @memory.guarded
    def job():
        array = np.zeros(9)
        held.append(weakref.ref(array))
        np.zeros(2**60, np.uint8)

    with pytest.raises(gw.GridwaveError, match=r"ran out of memory\. Unable to allocate") as caught:
        job()
    assert isinstance(caught.value, MemoryError)
    assert held[0]() is None


@needs_linux
@pytest.mark.parametrize("threads", [0, 1])
def test_a_job_makes_do_with_the_threads_that_fit(threads):
    script = f"""
grid = gw.Grid.from_cost(np.ones((1100, 1100))).with_cost((5, 5), 2)
threading.stack_size(1 << 29)
leave(({threads} << 29) + (1 << 28))
print(gw.distance_field(grid, (0, 0), workers=4).distance[-1, -1])
print(gw.distance_matrix(grid, [(0, 0)] * 4, [(0, 3)] * 4, workers=4).sum())
"""
    assert python(LIMITED + script).split() == ["2198.0", "48.0"]


def test_there_may_be_no_memory_even_to_describe_a_thread(monkeypatch):
    def refuse(thread):
        raise MemoryError

    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert in_threads(str, 3, workers=3) == ["0", "1", "2"]
