"""Runs the benchmarks named, or all but the huge ones. It exits with 1 if a bar is missed."""

import sys

import bottlenecks
import counts
import crowds
import eikonal
import fields
import fleets
import harness
import lines
import paths
import playground
import prepared
import reading
import regions
import rules
import scale
import sight
import slow_ends
import slow_fields
import slow_paths
import slow_portable
import slow_rules
import steps
import timed
import traffic
import volumes

USUAL = [fields.field, fields.other_fields, fields.cost, fields.workers, fields.clearance, fields.small_jobs]
USUAL += [steps.slope, steps.rough_slope, steps.priced_moves, steps.fences_and_links, steps.avoid]
USUAL += [steps.fenced_paths, eikonal.eikonal_costs, eikonal.eikonal_others, bottlenecks.bottleneck]
USUAL += [paths.path, paths.smooth, paths.edit, paths.four_moves, paths.eight_moves, paths.cost_path, paths.batch]
USUAL += [
    regions.label,
    regions.measures,
    regions.fills,
    regions.islands,
    rules.rules,
    rules.keys,
    scale.start_up,
]
USUAL += [prepared.prepared_costs, prepared.prepared_others, prepared.preparing]
USUAL += [paths.prepared_path, paths.prepared_in_vain, paths.weighted_path]
USUAL += [lines.exact_lines, lines.line_batch, lines.short_lines]
USUAL += [sight.field_of_view, traffic.traffic]
USUAL += [counts.chokepoints, counts.count_paths]
USUAL += [playground.drag]
USUAL += [reading.tables, reading.texts, reading.levels, reading.empty_chunks]
VOLUME = [volumes.volume_costs, volumes.volume_steps, volumes.volume_corners, volumes.volume_corner_steps]
VOLUME += [volumes.volume_regions, volumes.volume_paths, volumes.volume_any_direction]
USUAL += VOLUME
TIME = [crowds.crowd, timed.blizzards, timed.long_wait, timed.late_opening, fleets.fleet, fleets.hopeless_fleet]
USUAL += TIME
SLOW = [*slow_fields.ROWS, *slow_paths.ROWS, *slow_ends.ROWS, *slow_rules.ROWS, *slow_portable.ROWS]
USUAL += SLOW
HUGE = [scale.memory, scale.volume_memory, scale.limits, scale.cluster]

if __name__ == "__main__":
    groups = {"usual": USUAL, "huge": HUGE, "volume": VOLUME, "time": TIME, "slow": SLOW} | {
        benchmark.__name__: [benchmark] for benchmark in USUAL + HUGE
    }
    if unknown := set(sys.argv[1:]) - set(groups):
        sys.exit(f"No benchmark is called {', '.join(unknown)}. There are: {', '.join(groups)}.")
    for name in sys.argv[1:] or ["usual"]:
        for benchmark in groups[name]:
            print(f"{benchmark.__name__}: {benchmark.__doc__}", flush=True)
            benchmark()
    sys.exit(f"Missed: {'; '.join(harness.missed)}" if harness.missed else 0)
