"""Small pictures for the fuzz tests."""

import io

import samples
from PIL import Image, ImageDraw


def maze(kind, **settings):
    image = Image.new("RGB", (24, 24), "white")
    pen = ImageDraw.Draw(image)
    pen.line([(8, 2), (21, 2), (21, 21), (2, 21), (2, 2)], "black")
    pen.circle((12, 18), 4, "red")
    file = io.BytesIO()
    image.save(file, kind, **settings)
    return file.getvalue()


FUZZED = {
    "plain.gif": (maze("GIF"), {}),
    "plain.bmp": (maze("BMP"), {}),
    "marked.jpg": (maze("JPEG"), {"markers": ["red"], "inside": True}),
    "marked.webp": (maze("WEBP", lossless=True), {"markers": ["red"]}),
    "scan.tif": (maze("TIFF", compression="packbits"), {"inside": True}),
    "opencv.yaml": ("%YAML:1.0\n" + samples.YAML, {}),
}
