"""gridwave estimate"""

from typing import Any

import click

import gridwave as gw
from gridwave.cli import options, output, values
from gridwave.runtime import memory
from gridwave.search.choosing.estimates import JOBS


@click.command("estimate")
@click.argument("shape", type=values.SHAPE)
@click.argument("job", type=click.Choice(JOBS))
@click.option("--moves", type=values.MOVES, help="4, 8, octile, 16, any, knight or hex. In a volume: 6, 18, 26 or any.")
@click.option("--costs", is_flag=True, help="The cells have costs.")
@click.option("--heights", is_flag=True, help="The cells have heights.")
@click.option("--move-costs", is_flag=True, help="Each move from each cell has its own cost.")
@click.option("--fences", is_flag=True, help="The map has fences.")
@click.option("--links", type=values.COUNT, default=0, help="How many links the map has.")
@click.option("--prepared", is_flag=True, help="The map has landmarks, for many paths.")
@click.option("--states", type=values.COUNT, default=1, help="How many states the rules can be in.")
@click.option("--dtype", metavar="TYPE", help="The type of a field's distances.")
@options.JSON
def command(shape: tuple[int, ...], job: str, as_json: bool, **given: Any) -> None:
    """Say how much memory a job takes, as in: gridwave estimate 20000x20000 field"""
    given["moves"] = given["moves"] or 2 * len(shape)
    estimate, available = gw.estimate(shape, job, **given), memory.available()
    if as_json:
        parts = [{"name": name, "typical": typical, "worst": worst} for name, typical, worst in estimate.parts]
        output.print_json(
            {"typical": estimate.typical, "worst": estimate.worst, "parts": parts, "available": available}
        )
    else:
        print(f"{estimate}\n{memory.format_size(available)} is available")
