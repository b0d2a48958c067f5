"""Measures how far each kind of moves is from the true distance on open ground, and draws that to the file named."""

import sys

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import gridwave as gw

SIDE, RING, GAP = 401, 170, 24
ERRORS = (-30, -8, 0, 8, 42)  # in per cent, and their colours
INKS = np.array([(33, 102, 172), (146, 197, 222), (250, 250, 247), (244, 165, 110), (165, 15, 38)])
NAMES = {4: "moves=4", 8: "moves=8", "octile": 'moves="octile"', 16: "moves=16", "any": 'moves="any"'}


def coloured(error):
    return np.stack([np.interp(error, ERRORS, channel) for channel in INKS.T], axis=-1).astype(np.uint8)


centre = SIDE // 2
true = np.hypot(*(np.indices((SIDE, SIDE)) - centre))
picture = Image.new("RGB", (3 * (SIDE + GAP) + GAP, 2 * (SIDE + 90) + GAP), "white")
pen, font = ImageDraw.Draw(picture), ImageFont.load_default(22)
corners = [(GAP + col * (SIDE + GAP), 76 + row * (SIDE + 90)) for row in range(2) for col in range(3)]

for (moves, name), (x, y) in zip(NAMES.items(), corners, strict=False):
    distance = gw.distance_field(np.ones((SIDE, SIDE), bool), (centre, centre), moves=moves).distance
    error = 100 * (distance - true) / true.clip(1)
    far = error[true > 20]
    worst, area = far[np.abs(far).argmax()], 100 * ((distance <= RING).sum() / (true <= RING).sum() - 1)
    print(f"{name:<15} worst {worst:+.1f}%, mean {far.mean():+.1f}%, area {area:+.1f}%")

    pixels = coloured(error)
    pixels[np.abs(distance - RING) <= 1.5] = 30
    picture.paste(Image.fromarray(pixels), (x, y))
    pen.rectangle((x, y, x + SIDE, y + SIDE), outline="silver")
    circle = (x + centre - RING, y + centre - RING, x + centre + RING, y + centre + RING)
    for angle in range(0, 360, 6):
        pen.arc(circle, angle, angle + 3, (0, 150, 110), 3)
    pen.text((x, y - 60), name, "black", font)
    pen.text((x, y - 32), f"{worst:+.1f}% at worst, {far.mean():+.1f}% on average", "dimgrey", font)

x, y = corners[-1]
pen.text((x, y), "Error of the distance from the centre", "black", font)
picture.paste(Image.fromarray(coloured(np.linspace(ERRORS[0], ERRORS[-1], SIDE)[None].repeat(28, 0))), (x, y + 40))
for mark in (-20, 0, 20, 40):
    pen.text((x + np.interp(mark, ERRORS[::4], (0, SIDE)), y + 74), f"{mark}%", "dimgrey", font, "ma")
pen.line((x, y + 152, x + 44, y + 152), (30, 30, 30), 3)
pen.text((x + 58, y + 140), f"Where the field says {RING}", "black", font)
for left in (0, 18, 36):
    pen.line((x + left, y + 192, x + left + 9, y + 192), (0, 150, 110), 3)
pen.text((x + 58, y + 180), f"Where it really is {RING}", "black", font)
picture.save(sys.argv[1] if len(sys.argv) > 1 else "true_distance.png", optimize=True)
