"""gridwave regions"""

from typing import Any

import click
import numpy as np

import gridwave as gw
from gridwave.cli import options, out_file, output, scenes, values
from gridwave.cli.map_loading import advising_chunks, load_map
from gridwave.errors import counted, printable
from gridwave.formats.results.descriptions import describe
from gridwave.formats.results.targets import FORMATS, PICTURE_FORMATS
from gridwave.grid.arrays import allocate
from gridwave.grid.grid import data_of
from gridwave.grid.tiles import Tiles
from gridwave.render.scene import Scene
from gridwave.runtime.slices import bands

_FORMATS = FORMATS["regions"] + PICTURE_FORMATS
_MOST_LISTED = 20


@click.command("regions")
@options.MAP
@click.option("--connectivity", type=values.CONNECTIVITY, help="By default, what the map's moves connect.")
@click.option("--enclosed", is_flag=True, help="Only the regions that don't touch the border.")
@click.option("--by-value", is_flag=True, help="Keep different tiles apart.")
@options.WORKERS
@options.out(_FORMATS)
@options.JSON
@options.SCHEDULER
@options.READING
def command(as_json: bool, **given: Any) -> None:
    """Count and measure the connected regions of open cells."""
    if given["scheduler"]:
        from gridwave.cli import cluster  # which loads Dask

        cluster.regions(as_json, given)
        return
    loaded = load_map(given, needs_walls=not given["by_value"])
    grid, out = loaded.grid, out_file.OutFile(given, loaded, _FORMATS, "regions")
    with output.progress_bar("Labelling") as progress, advising_chunks(given["map_file"]):
        labelling = {name: given[name] for name in ("connectivity", "by_value", "workers")}
        regions = gw.label(grid, progress=progress, **labelling)
    regions = _enclosed(regions) if given["enclosed"] else regions
    scene = scenes.of_file(Scene(grid, regions=regions), loaded, given)
    out.save(scene, regions)
    if as_json:
        output.print_json(describe(regions))
        return
    output.show(scene, hint=False)
    print(counted(regions.count, "enclosed region" if given["enclosed"] else "region"))
    _print_table(regions, data_of(grid).tiles if given["by_value"] else None)


def _enclosed(regions: gw.Regions) -> gw.Regions:
    kept = np.concatenate([[False], ~regions.touches_border])
    renumbered, labels = np.cumsum(kept) * kept, allocate(regions.labels.shape, np.int32, "The labels")
    for rows in bands(labels.shape):
        labels[rows] = renumbered[regions.labels[rows]]
    return gw.Regions(regions.space, labels, int(kept.sum()))


def _print_table(regions: gw.Regions, tiles: Tiles | None) -> None:
    box = ["top", "left", "bottom", "right"]
    if regions.labels.ndim == 3:
        box = ["front", *box[:2], "back", *box[2:]]
    frame, size = regions.space.frame, "volume" if regions.labels.ndim == 3 else "area"
    is_measured = frame is not None and frame.measured
    rows = [
        ["label", *([size, "cells"] if is_measured else ["area"]), *box, "centroid", "border", *["tile"] * bool(tiles)]
    ]
    for index in np.argsort(-regions.sizes, kind="stable")[:_MOST_LISTED].tolist():
        sizes = [np.format_float_positional(regions.sizes[index], 6, fractional=False, trim="-")] * is_measured
        numbers = map(str, [index + 1, *sizes, regions.areas[index], *regions.boxes[index]])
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
