"""gridwave fill"""

import re
from typing import Any

import click
from PIL import ImageColor

from gridwave.cli import options, out_file, output, values
from gridwave.errors import counted
from gridwave.formats.pictures import painting
from gridwave.grid.cells import Cell


def _colour(text: str) -> tuple[int, ...]:
    text = "#" + text if re.fullmatch("[0-9a-fA-F]{6}", text) else text
    is_levels = text.replace(",", "").replace(" ", "").isdecimal()
    levels = list(map(int, text.split(","))) if is_levels else list(ImageColor.getrgb(text))
    if len(levels) not in (1, 3, 4) or not all(0 <= level <= 255 for level in levels):
        raise ValueError(text)
    return (*(levels * 3 if len(levels) == 1 else levels), 255)[:4]


_COLOUR = values.Value("COLOR", "a colour such as red, '#ff8800', 255,136,0 or a grey level", _colour)
_LEVEL = values.Value("N", "a number, since --at L,R,C or --stack means a volume", float)


@click.command("fill")
@click.argument("image", type=values.FILE)
@click.option("--at", "seed", type=values.CELL, required=True, help="Where to pour.")
@click.option("--color", required=True, metavar="COLOR", help="red, '#ff8800' or 255,136,0. In a volume, a number.")
@click.option("--tolerance", type=values.NUMBER, default=0, help="How far each channel may differ, of 255.")
@click.option(
    "--connectivity", type=values.CONNECTIVITY, help="8, or in a volume 18 or 26, also leaks through diagonals."
)
@click.option("--stack", is_flag=True, help="The pages of a TIFF are a volume. --at L,R,C says so too.")
@click.option("--out", type=values.FILE, required=True, metavar="FILE", help="The filled picture.")
@options.JSON
def command(image: str, seed: Cell, color: str, out: str, stack: bool, as_json: bool, **flooding: Any) -> None:
    """Pour a colour into a picture, as a paint bucket does, or a number into a volume."""
    is_volume = len(seed) == 3 or stack
    out_file.check_out(out, painting.output_formats(image, is_volume), [image])
    if is_volume:
        count, noun = painting.fill_volume(image, seed, _converted(_LEVEL, color), out, **flooding), "cell"
    else:
        count, noun = painting.fill_picture(image, seed, _converted(_COLOUR, color), out, **flooding), "pixel"
    if as_json:
        output.print_json({"filled": count})
    else:
        print(f"Filled {counted(count, noun)}")


def _converted(kind: values.Value, colour: str) -> Any:
    return kind.convert(colour, click.Option(["--color"]), None)
