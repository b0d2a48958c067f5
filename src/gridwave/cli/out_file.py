"""The file that --out names: the checks that come before any work, and how it is to be written."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import gridwave as gw
from gridwave.cli import flags
from gridwave.errors import FileError, InputError, option, printable
from gridwave.formats.files import extension
from gridwave.formats.loading import Loaded
from gridwave.formats.results.targets import CONTOUR_FORMATS, PICTURE_FORMATS, Target, check_format
from gridwave.formats.results.text_files import save_json
from gridwave.render.scene import Scene

_SAVING = {"contours": "contours", "crs": "out_crs", "variable": "out_variable"}  # save's options, and our flags


class OutFile:
    """`kind` is that of the result, in the table of what `save` writes. There is no `target` for a picture."""

    @flags.in_messages(saving=True)
    def __init__(self, given: dict[str, Any], loaded: Loaded, formats: tuple[str, ...], kind: str) -> None:
        self.name, self.target, axes = given["out"], None, len(loaded.grid.shape)
        check_out(self.name, formats, loaded.files, axes)
        self._saving = {name: given[flag] for name, flag in _SAVING.items() if given.get(flag) is not None}
        self.is_picture = bool(self.name) and extension(self.name) in PICTURE_FORMATS
        self._contours = None
        if "contours" in self._saving and extension(self.name or "") in CONTOUR_FORMATS:
            from gridwave.render.picture import drawn_contours  # here, to keep start-up quick

            self._contours = drawn_contours(self._saving.pop("contours"), "distance" if kind == "numbers" else kind)
        if self.name and not self.is_picture:
            self.target = Target(self.name, kind, axes, loaded.grid.frame, **self._saving)
        elif name := next(iter(self._saving), None):
            drawn = f".geojson, {', '.join(CONTOUR_FORMATS[:-1])} or {CONTOUR_FORMATS[-1]}"
            needed = {"variable": ".zarr", "crs": ".geojson", "contours": drawn}[name]
            raise InputError(f"{option(name)} says how to write a file. It needs --out FILE{needed}.")

    @flags.in_messages(saving=True)
    def save(self, scene: Scene, result: Any, **saving: Any) -> None:
        if self.is_picture:
            gw.Picture(replace(scene, contours=self._contours)).save(self.name)
        elif self.name:
            gw.save(self.name, result, **self._saving, **saving)

    def saves_facts(self, facts: dict[str, Any]) -> bool:
        """Write what --json prints, if the file is for JSON, and say whether it is."""
        if is_json := self.target is not None and self.target.format == ".json":
            save_json(self.name, facts)
        return is_json


def check_out(out: str | None, formats: tuple[str, ...], inputs: Sequence[str], axes: int = 2) -> None:
    """Refuse, before any work is done, a file that can't be written or that the map was read from."""
    if out is None:
        return
    check_format(out, formats, axes)
    for path in inputs:
        inside = os.path.realpath(out).startswith(os.path.realpath(path) + os.sep)
        if inside or (os.path.exists(out) and os.path.exists(path) and os.path.samefile(out, path)):
            raise InputError(f"--out would write over the input, {printable(path)}. Choose another name.")
    if "-" in inputs and _is_standard_input(out):
        raise InputError("--out would write over the input. Choose another name.")
    folder = os.path.dirname(out.rstrip("/" + os.sep))  # a store may be named with a slash at its end
    if not os.path.isdir(folder or "."):
        raise FileError(f"--out: there is no folder {printable(folder)}.")


def _is_standard_input(path: str) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.fstat(sys.stdin.fileno()))
    except OSError:
        return False
