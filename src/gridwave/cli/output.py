"""What is shown on the terminal: results, maps, animations and progress."""

import contextlib
import math
import os
import sys
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from gridwave.errors import warn
from gridwave.formats.loading import Loaded
from gridwave.formats.results.text_files import write_json
from gridwave.grid.arrays import shape_text
from gridwave.grid.cells import Cell
from gridwave.render.scene import Scene
from gridwave.render.text import as_text
from gridwave.runtime.slices import Progress

PATIENCE = 1.0  # seconds before a progress bar appears
_MOST_ROWS = 200  # and columns, where there is no terminal to fit
_FRAMES, _PLAN_FRAMES = 60, 400


def _terminal_size() -> os.terminal_size:
    import shutil  # here, to keep start-up quick

    return shutil.get_terminal_size()


def title_of(loaded: Loaded) -> str:
    return "standard input" if loaded.files[0] == "-" else os.path.basename(loaded.files[0])


def print_json(parts: dict[str, Any]) -> None:
    write_json(sys.stdout, parts)


def report_none(noun: str, reason: str, as_json: bool) -> int:
    """Say why there is no path or plan. Returns the exit status."""
    if as_json:
        print_json({"found": False, "reason": reason})
    else:
        print(f"No {noun}: {reason}.")
    return 1


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for cells in rows:
        print("  ".join(map(str.rjust, cells, widths)))


def print_reach(
    reached: int, open_cells: int | None, farthest: tuple[Cell, float] | None, word: str = "farthest"
) -> None:
    among = f" of {open_cells:,} open" if open_cells is not None and reached <= open_cells else ""
    far = f"; the {word} is {farthest[0]}, at {farthest[1]:.10g}" if farthest else ""
    print(f"Reached {reached:,}{among} cells{far}")


def fits(scene: Scene) -> bool:
    rows, cols = scene.grid.shape[-2:]
    width = _terminal_size().columns if sys.stdout.isatty() else 5 * _MOST_ROWS
    if rows > _MOST_ROWS or cols > min(width, _MOST_ROWS):
        return False
    lines = as_text(scene, width=_text_width()).split("\n")
    return max(map(len, lines)) < width and (len(scene.grid.shape) == 2 or len(lines) <= _MOST_ROWS)


def drawing(scene: Scene, until: float = math.inf) -> str:
    return as_text(scene, colour=_wants_colour(), until=until, width=_text_width())


def _text_width() -> int:
    """The room for a volume's layers, side by side."""
    return _terminal_size().columns - 1 if sys.stdout.isatty() else 80


def show(scene: Scene, *, hint: bool) -> None:
    """Print the scene if it fits. If not, `hint` says how else to see it."""
    if fits(scene):
        print(drawing(scene))
    elif hint:
        sides = shape_text(scene.grid.shape, ",")
        print(f"The map, {sides}, is too big to print. To see it, add --out FILE.png or FILE.html.")


def animate(scene: Scene) -> None:
    """Play the search, the wave or the plan in place, and leave the cursor where it began. Or else say why not."""
    remedy = "To watch it, add --out FILE.gif or FILE.html."
    if not sys.stdout.isatty():
        warn(f"--animate plays only on a terminal. {remedy}")
        return
    columns, lines = _terminal_size()
    if scene.grid.shape[-2] < lines:  # if not, no wave need be spread to see that it won't fit
        scene = scene.with_wave(whole=False)
        if scene.field is None and scene.plan is None and scene.trace is None:
            warn("--animate has no wave to play: a plain wave would not find this path.")
            return
        if fits(scene) and _frames_fit(scene, lines, columns):
            _play(scene)
            return
    room = f"{lines} lines of {columns} columns"
    warn(f"--animate can't play, as the picture doesn't fit the terminal's {room}. {remedy}")


def _frames_fit(scene: Scene, lines: int, columns: int) -> bool:
    """Fences, links and notes take lines of their own. The last frames are the widest."""
    frames = [as_text(scene, until=until, width=_text_width()).split("\n") for until in _times(scene)[-2:]]
    return all(len(frame) < lines and max(map(len, frame)) < columns for frame in frames)


def _times(scene: Scene) -> list[float]:
    """For each frame, the distance reached, the tick, or the number of expansions."""
    times: Any
    if scene.field is not None:
        times, most = np.unique(scene.field.distance[scene.field.reached]), _FRAMES
    elif scene.trace is not None:
        times, most = range(1, len(scene.trace) + 1), _FRAMES
    else:
        assert scene.plan is not None
        times, most = range(scene.plan.makespan + 1), _PLAN_FRAMES
    return [times[at] for at in np.linspace(0, len(times) - 1, min(len(times), most)).astype(int)]


def _play(scene: Scene) -> None:
    times, seconds = _times(scene), 20 if scene.plan else 3
    for until in times:
        lines = drawing(scene, until).split("\n")
        print(*(f"{line}\x1b[K" for line in lines), sep="\n", flush=True)
        time.sleep(min(0.25 if scene.plan else 0.15, seconds / len(times)))
        print(f"\x1b[{len(lines)}F", end="")
    print("\x1b[J", end="")


def _wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextlib.contextmanager
def progress_bar(description: str, patience: float | None = None) -> Iterator[Progress | None]:
    """A bar on standard error, which appears once a job has lasted a second."""
    if not sys.stderr.isatty():
        yield None
        return
    due = time.monotonic() + (PATIENCE if patience is None else patience)
    bars: list[Any] = []
    with contextlib.ExitStack() as stack:

        def report(done: int, total: int) -> None:
            if not bars and time.monotonic() >= due and done < total:
                from rich import console, progress

                bars.append(
                    stack.enter_context(progress.Progress(console=console.Console(stderr=True), transient=True))
                )
                bars[0].add_task(description, total=total)
            for bar in bars:
                bar.update(bar.task_ids[0], completed=done, total=total)

        yield report
