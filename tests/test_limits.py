"""What happens in a container, and in a process whose memory or threads run out."""

import pytest

from gridwave.runtime import memory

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
