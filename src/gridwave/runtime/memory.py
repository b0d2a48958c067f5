"""The one check that comes before every large allocation, and the guard for those that fail all the same."""

import sys
from collections.abc import Callable, Iterator
from functools import wraps
from typing import NamedTuple, ParamSpec, TypeVar

from gridwave.errors import TooLargeError

# Asking the system takes longer than a small search, so small requests aren't checked.
UNCHECKED_BYTES = 16 << 20
REMEDY = "Use a smaller map, or free some memory."

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def require(size: int, purpose: str, remedy: str = REMEDY) -> None:
    """Raise `TooLargeError` unless `size` more bytes can be had."""
    if size < UNCHECKED_BYTES:
        return
    free = available()
    if size > free:
        raise TooLargeError(
            f"{purpose} would need {format_size(size)} of memory, and {format_size(free)} is available. {remedy}"
        )


def guarded(call: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """For a public call, so that a temporary which can't be had is a `TooLargeError` too.

    It adds a frame, so warn with `errors.warn`. A call too quick to bear that catches the error itself, at no cost.
    """

    @wraps(call)
    def guard(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        try:
            return call(*arguments, **options)
        except MemoryError as error:
            raise refusal(error) from None

    return guard


def refusal(error: MemoryError) -> TooLargeError:
    """What to raise in place of NumPy's or Python's own error."""
    if isinstance(error, TooLargeError):
        return error
    error.__traceback__ = None  # whose frames hold the job's arrays, while the caller may try a smaller job
    detail = f" {error}." if str(error) else ""
    return TooLargeError(f"This job ran out of memory.{detail} {REMEDY}")


def available() -> int:
    """The bytes that this process can still take: the least that any limit on it allows."""
    import psutil  # which start-up can't afford, and which knows of neither limit below

    free: int = psutil.virtual_memory().available
    return max(0, min([free, *_container_room(), *_address_room()]))


def format_size(size: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:,.1f} TB"


class _GroupFiles(NamedTuple):
    """Where one version of Linux's control groups keeps its figures."""

    folder: str
    limit: str
    usage: str
    cached: tuple[str, ...]  # pages of files, which leave out tmpfs: that is listed with the anonymous pages
    unwritten: tuple[str, ...]  # those of them that can't be dropped yet


_VERSION_1 = _GroupFiles(
    "/memory",
    "memory.limit_in_bytes",
    "memory.usage_in_bytes",
    cached=("total_active_file", "total_inactive_file"),
    unwritten=("total_dirty", "total_writeback"),
)
_VERSION_2 = _GroupFiles(
    "",
    "memory.max",
    "memory.current",
    cached=("active_file", "inactive_file"),
    unwritten=("file_dirty", "file_writeback"),
)


def _container_room(groups: str = "/proc/self/cgroup", root: str = "/sys/fs/cgroup") -> Iterator[int]:
    for line in _read(groups).splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        files = _VERSION_1 if controllers else _VERSION_2
        parts = group.rstrip("/").split("/")
        for depth in range(len(parts)):  # a limit on any enclosing group binds too
            folder = root + files.folder + "/".join(parts[: depth + 1])
            most, used = _read(f"{folder}/{files.limit}"), _read(f"{folder}/{files.usage}")
            if most.isdigit() and used.isdigit():
                yield int(most) - int(used) + _clean_cache(_figures(f"{folder}/memory.stat"), files)


def _clean_cache(figures: dict[str, int], files: _GroupFiles) -> int:
    """The file cache that counts as used, but which the system drops when memory is wanted."""
    cached = sum(figures.get(name, 0) for name in files.cached)
    unwritten = sum(figures.get(name, 0) for name in files.unwritten)
    return max(cached - unwritten, 0)


def _address_room() -> Iterator[int]:
    if sys.platform != "win32":
        import resource

        for limit, usage in ((resource.RLIMIT_AS, "VmSize:"), (resource.RLIMIT_DATA, "VmData:")):
            most = resource.getrlimit(limit)[0]
            if most != resource.RLIM_INFINITY:
                yield most - _figures("/proc/self/status").get(usage, 0) * 1024


def _figures(path: str) -> dict[str, int]:
    rows = (line.split() for line in _read(path).splitlines())
    return {row[0]: int(row[1]) for row in rows if len(row) > 1 and row[1].isdigit()}


def _read(path: str) -> str:
    try:
        with open(path, encoding="ascii", errors="replace") as file:
            return file.read().strip()
    except OSError:
        return ""
