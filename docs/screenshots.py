"""A frame of the app as an image, much as a terminal would show it.

Run with a folder's name, it draws every screen of the snapshot tests there: small and large, dark
and light.
"""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from perceptron_lab.ui.cells.braille import BLANK, dots_of
from perceptron_lab.ui.cells.picture import BLOCKS
from perceptron_lab.ui.cells.terminal_style import pens
from perceptron_lab.ui.screen import frame_of

WIDTH, HEIGHT = 10, 20  # of a cell
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")


@cache
def font(bold):
    return ImageFont.truetype(FONTS / f"DejaVuSansMono{'-Bold' if bold else ''}.ttf", 16.6)


@cache
def cell(char, ink, ground, bold):
    image = Image.new("RGB", (WIDTH, HEIGHT), ground)
    pen = ImageDraw.Draw(image)
    if halves := BLOCKS.get(char):
        left, top, width, height = halves
        pen.rectangle((5 * left, 10 * top, 5 * (left + width) - 1, 10 * (top + height) - 1), ink)
    elif 0 < ord(char) - BLANK < 256:
        for x, y in dots_of(ord(char) - BLANK):
            pen.rectangle((5 * x + 1, 5 * y + 1, 5 * x + 3, 5 * y + 3), ink)
    elif char != "\0":
        pen.text((0, 0), char, ink, font(bold))
    return image


def screenshot(canvas, style):
    style = replace(style, colours="16") if style.colours == "none" else style
    image, table = Image.new("RGB", (canvas.width * WIDTH, canvas.height * HEIGHT)), pens(style)
    for y, (chars, numbers) in enumerate(zip(*style.cells(canvas), strict=True)):
        for x, (char, number) in enumerate(zip(chars, numbers, strict=True)):
            pen = table[number]
            colours = [tuple(colour.get_truecolor()) for colour in (pen.colour, pen.ground)]
            ink, ground = colours[::-1] if pen.reverse else colours
            image.paste(cell(chr(char), ink, ground, pen.bold), (x * WIDTH, y * HEIGHT))
    return image


def draw_snapshots(folder):
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from test_app_snapshots import LARGE, SCREENS, SMALL, VIEWS, screen_after

    folder.mkdir(exist_ok=True)
    for name, case in (VIEWS | SCREENS).items():
        for size in SMALL, LARGE:
            lab = screen_after(case, size).lab
            for theme in "dark", "light":
                image = screenshot(frame_of(lab), replace(lab.style, light=theme == "light"))
                image.save(folder / f"{name}-{size[0]}-{theme}.png")


if __name__ == "__main__":
    draw_snapshots(Path(sys.argv[1]))
