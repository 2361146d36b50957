"""A frame of the app as an image, much as a terminal would show it."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from perceptron_lab.ui.braille import BLANK, dots_of
from perceptron_lab.ui.look import pens
from perceptron_lab.ui.picture import BLOCKS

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
