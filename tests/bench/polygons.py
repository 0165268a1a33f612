#!/usr/bin/env python3
"""How well traced polygons cover the opaque pixels of a game's ships, beside the game's own.

    tests/bench/polygons.py target/debug/shakedown /usr/share/naev/dat

It needs NumPy and Pillow, and shares no code with Shakedown. A pixel is opaque if its alpha is over 25, and covered if
its middle is inside the polygon of its frame. The sheets and polygons are found as Naev 0.8 finds them.
"""
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
from PIL import Image


def polygons(file):
    return [[np.array(polygon.findtext(axis).split(","), float) for axis in "xy"] for polygon in ET.parse(file).getroot()]


def inside(polygon, width, height):
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, height / 2 - 0.5 - np.arange(height))
    crossings = np.zeros((height, width), bool)
    for x0, y0, x1, y1 in zip(*polygon, *np.roll(polygon, 1, axis=1)):
        if y0 != y1:
            crossings ^= ((y0 > y) != (y1 > y)) & (x < x0 + (x1 - x0) * (y - y0) / (y1 - y0))
    return crossings


def measure(opaque, columns, rows, file):
    """The share covered, that in the worst frame, the share of the polygons that is empty, and corners in each."""
    height, width = opaque.shape[0] // rows, opaque.shape[1] // columns
    counts = []
    for frame, polygon in enumerate(polygons(file)[: columns * rows]):
        top, left = frame // columns * opaque.shape[0] // rows, frame % columns * opaque.shape[1] // columns
        hull, within = opaque[top : top + height, left : left + width], inside(polygon, width, height)
        counts.append([(hull & within).sum(), hull.sum(), within.sum(), len(polygon[0])])
    both, hull, within, corners = np.array(counts).T
    return both.sum() / hull.sum(), (both / hull).min(), 1 - both.sum() / within.sum(), corners.mean()


def main(program, game):
    results = {"traced": [], "the game's": []}
    for file in sorted((game / "ships").glob("*.xml")):
        ship = ET.parse(file).getroot()
        gfx = ship.find("GFX")
        if gfx is None:
            print(f"{ship.get('name')} has no GFX, and so no polygons")
            continue
        opaque = np.array(Image.open(game / f"gfx/ship/{gfx.text.split('_')[0]}/{gfx.text}.png").convert("RGBA"))[..., 3] > 25
        with tempfile.TemporaryDirectory() as plugin:
            command = [program, "remake", ship.get("name"), "--polygons", "--data", game, "--into", plugin]
            subprocess.run(command, check=True, capture_output=True)
            for whose, root in zip(results, [Path(plugin), game]):
                own = root / f"gfx/ship_polygon/{gfx.text}.xml"
                if own.exists():
                    results[whose].append(measure(opaque, int(gfx.get("sx", 8)), int(gfx.get("sy", 8)), own))
    for whose, ships in results.items():
        cover, worst_frame, empty, corners = np.array(ships).T
        print(
            f"{whose}: {len(ships)} ships, cover {cover.mean():.1%}, worst ship {cover.min():.1%}, "
            f"worst frame {worst_frame.min():.1%}, empty {empty.mean():.1%}, corners {corners.mean():.0f}"
        )


main(sys.argv[1], Path(sys.argv[2]))
