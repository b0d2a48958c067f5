"""Several searches of one map, side by side in a file."""

from gridwave.formats.files import extension
from gridwave.formats.results.replacing import binary_file
from gridwave.render.scene import Scene

COMPARISON_FORMATS = (".png", ".gif", ".html")


def save_comparison(path: str, scenes: list[Scene]) -> None:
    from gridwave.render.images.comparison import write_gif, write_png  # which load Pillow
    from gridwave.render.page.comparison_page import write_page

    with binary_file(path) as file:
        {".png": write_png, ".gif": write_gif, ".html": write_page}[extension(path)](scenes, file)
