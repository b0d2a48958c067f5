"""gridwave regions"""

from typing import Any

import click
import numpy as np

import gridwave as gw
from gridwave.cli import cluster, options, out_file, output, values
from gridwave.errors import printable
from gridwave.formats.descriptions import describe
from gridwave.formats.saving import ARRAY_FORMATS
from gridwave.grid.arrays import allocate
from gridwave.grid.grid import data_of
from gridwave.grid.tiles import Tiles
from gridwave.render.picture import PICTURE_FORMATS
from gridwave.render.scene import Scene
from gridwave.runtime.slices import bands

_FORMATS = ARRAY_FORMATS + PICTURE_FORMATS
_MOST_LISTED = 20


@click.command("regions")
@options.MAP
@click.option("--connectivity", type=values.CONNECTIVITY, help="By default, what the map's moves connect.")
@click.option("--enclosed", is_flag=True, help="Only the regions that don't touch the border.")
@click.option("--by-value", is_flag=True, help="Keep different tiles apart.")
@options.WORKERS
@options.out(_FORMATS)
@options.OUT_CRS
@options.OUT_VARIABLE
@options.JSON
@options.SCHEDULER
@options.READING
def command(map_file: str, out: str | None, as_json: bool, **given: Any) -> None:
    """Count and measure the connected regions of open cells."""
    if given["scheduler"] or cluster.suits_regions(map_file, out, given):
        cluster.regions(map_file, out, as_json, given)
        return
    grid, source = options.load_map(map_file, given, needs_walls=not given["by_value"])
    out_file.check_out(out, _FORMATS, source, len(grid.shape))
    saving = out_file.saving_options(out, given, grid)
    with output.progress_bar("Labelling") as progress:
        labelling = {name: given[name] for name in ("connectivity", "by_value", "workers")}
        regions = gw.label(grid, progress=progress, **labelling)
    regions = _enclosed(regions) if given["enclosed"] else regions
    scene = Scene(grid, regions=regions, title=output.title_of(source))
    if out and not out_file.save_picture(out, scene):
        gw.save(out, regions, **saving)
    if as_json:
        output.print_json(describe(regions))
        return
    output.show(scene, hint=False)
    print(output.counted(regions.count, "enclosed region" if given["enclosed"] else "region"))
    _print_table(regions, data_of(grid).tiles if given["by_value"] else None)


def _enclosed(regions: gw.Regions) -> gw.Regions:
    kept = np.concatenate([[False], ~regions.touches_border])
    renumbered, labels = np.cumsum(kept) * kept, allocate(regions.labels.shape, np.int32, "The labels")
    for rows in bands(labels.shape):
        labels[rows] = renumbered[regions.labels[rows]]
    return gw.Regions(labels, int(kept.sum()), regions._wrap, regions._frame)


def _print_table(regions: gw.Regions, tiles: Tiles | None) -> None:
    box = ["top", "left", "bottom", "right"]
    if regions.labels.ndim == 3:
        box = ["front", *box[:2], "back", *box[2:]]
    rows = [["label", "area", *box, "centroid", "border", *["tile"] * bool(tiles)]]
    for index in np.argsort(-regions.areas, kind="stable")[:_MOST_LISTED].tolist():
        numbers = map(str, [index + 1, regions.areas[index], *regions.boxes[index]])
        centroid = ", ".join(f"{part:.1f}" for part in regions.centroids[index])
        rows.append([*numbers, centroid, "yes" if regions.touches_border[index] else "no"])
        if tiles:
            first = regions.boxes[index, 0]
            within = np.unravel_index((regions.labels[first] == index + 1).argmax(), regions.labels.shape[1:])
            rows[-1].append(printable(str(tiles.at(first, *map(int, within)))))
    if regions.count:
        output.print_table(rows)
    if regions.count > _MOST_LISTED:
        print(f"and {regions.count - _MOST_LISTED:,} more, no larger; --json lists them all")
