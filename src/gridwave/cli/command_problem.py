"""What every search command begins with: the problem that its options describe, and the file to write."""

from typing import Any

from gridwave.cli import options, output, scenes
from gridwave.cli.map_loading import load_map
from gridwave.cli.out_file import OutFile
from gridwave.errors import InputError
from gridwave.grid import Grid
from gridwave.grid.geo.vector_files import names_shapes
from gridwave.grid.grid import data_of
from gridwave.grid.sites import Places, each_its_own
from gridwave.problem.places import Place, Point, SitesFile
from gridwave.problem.problem import Problem
from gridwave.render.scene import Scene


class CommandProblem(Problem):
    def __init__(self, given: options.Options, formats: tuple[str, ...], kind: str) -> None:
        if given["radius"] is not None and given["size"]:
            raise InputError("A unit is a disc or a block: pass --radius or --size, not both.")
        if given["lonlat"] and not (given["from_xy"] or given.get("to_xy")):
            raise InputError("--lonlat says what --from-xy and --to-xy are, and neither is given.")
        files = [place for place in (*given["from"], *given.get("to", ())) if isinstance(place, SitesFile)]
        if given["name"] is not None and not any(map(names_shapes, files)):
            raise InputError("--name is an attribute of shapes, and neither --from nor --to is a file of them.")
        self._given, rules = given, options.chosen_rules(given)
        self._loaded = loaded = load_map(given)
        self.out = OutFile(given, loaded, formats, kind)
        named = {end: _places(given, flag) for end, flag in (("start", "from"), ("goal", "to")) if flag in given}
        chosen = {name: given[name] for name in ("max_cost", "radius", "size", "center", "snap")}
        chosen["read_sites"] = self._sites_in
        with output.progress_bar("Measuring the room") as progress:
            super().__init__(loaded.grid, named, rules=rules, palette=loaded, progress=progress, **chosen)

    def scene(self, **shown: Any) -> Scene:
        closures = tuple(self.closures().items())
        scene = Scene(self.drawn, searched=self.grid, rules=tuple(self.rules), closures=closures, **shown)
        return scenes.of_file(scene, self._loaded, self._given)

    def sites(self, end: str) -> Places:
        """Where the map marks the end, each marked cell is a site. A gap in a picture's wall is one site in all."""
        found = self.places(end)
        return found if self.named[end] or data_of(self.drawn).conventions.is_picture else each_its_own(found.cells)

    def report_no_path(self, as_json: bool) -> int:
        with output.progress_bar("Searching past the limit") as progress:
            reason = self.why_no_path(progress)
        return output.report_none("path", reason, as_json)

    def _sites_in(self, grid: Grid, file: str) -> Places:
        from gridwave.formats.sites import read_sites  # here, to keep start-up quick

        return read_sites(grid, file, self._given["name"] if names_shapes(file) else None)


def _places(given: options.Options, flag: str) -> list[Place]:
    points = [Point(x, y, 4326 if given["lonlat"] else None) for x, y in given[f"{flag}_xy"]]
    return [*given[flag], *points, *given.get(f"{flag}_tile", ())]
