"""A frame as an SVG picture. It needs no file or font from elsewhere."""

from dataclasses import replace
from html import escape
from itertools import groupby

from perceptron_lab.ui.cells.braille import BLANK, dots_of
from perceptron_lab.ui.cells.canvas import SPACE, Canvas
from perceptron_lab.ui.cells.terminal_style import TerminalStyle, pens

WIDTH, HEIGHT, MARGIN = 10, 20, 10  # of a cell, and around them all
FONT = "'DejaVu Sans Mono', Menlo, Consolas, monospace"
# A block's left, top, width and height, in halves of a cell.
BLOCKS = {
    "▀": (0, 0, 2, 1),
    "▄": (0, 1, 2, 1),
    "▌": (0, 0, 1, 2),
    "▐": (1, 0, 1, 2),
    "█": (0, 0, 2, 2),
}
# Borders are drawn as lines, from a cell's middle, since few fonts join them up.
BORDERS = {
    "─": "m-5 0h10", "│": "m0-10v20", "╭": "m5 0q-5 0-5 5v5", "╮": "m-5 0q5 0 5 5v5",
    "╰": "m5 0q-5 0-5-5v-5", "╯": "m-5 0q5 0 5-5v-5", "┤": "h-5m5-10v20",
}  # fmt: skip


def picture(canvas: Canvas, style: TerminalStyle) -> str:
    """Return the text of an SVG file that shows the canvas in true colour."""
    style = replace(style, colours="true")
    table = pens(style)
    inks = [pen.colour.get_truecolor().hex for pen in table]
    grounds = [pen.ground.get_truecolor().hex for pen in table]
    chars, numbers = style.cells(canvas)
    tints, shapes = [], []
    for row, (line, used) in enumerate(zip(chars.tolist(), numbers.tolist(), strict=True)):
        x, y = 0, row * HEIGHT
        for ground, cells in groupby(grounds[pen] for pen in used):
            length = len(list(cells)) * WIDTH
            if ground != grounds[0]:
                tints.append(block(x, y, length, HEIGHT, ground))
            x += length
        for k, (char, pen) in enumerate(zip(line, used, strict=True)):
            if char not in (SPACE, 0):
                shapes.append(shape(char, k * WIDTH, y, inks[pen], table[pen].bold))
    width, height = canvas.width * WIDTH + 2 * MARGIN, canvas.height * HEIGHT + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" font-family="{FONT}" font-size="16.5">\n'
        f'<rect width="{width}" height="{height}" rx="8" fill="{grounds[0]}"/>\n'
        f'<g transform="translate({MARGIN} {MARGIN})" shape-rendering="crispEdges">\n'
        f"{''.join(tints)}\n{''.join(shapes)}\n</g></svg>\n"
    )


def block(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<path d="M{x:g} {y:g}h{width:g}v{height:g}h-{width:g}z" fill="{fill}"/>'


def shape(char: int, x: int, y: int, ink: str, bold: bool) -> str:
    """Return the SVG for one character. Blocks, braille and borders need no font."""
    across, down = WIDTH / 2, HEIGHT / 2
    if halves := BLOCKS.get(chr(char)):
        left, top, width, height = halves
        return block(x + left * across, y + top * down, width * across, height * down, ink)
    if 0 < char - BLANK < 256:
        dots = "".join(
            f"M{x + 5 * i + 1} {y + 5 * j + 1}h3v3h-3z" for i, j in dots_of(char - BLANK)
        )
        return f'<path d="{dots}" fill="{ink}"/>'
    if border := BORDERS.get(chr(char)):
        return f'<path d="M{x + across:g} {y + down:g}{border}" fill="none" stroke="{ink}"/>'
    weight = ' font-weight="bold"' if bold else ""
    return f'<text x="{x}" y="{y + 15}" fill="{ink}"{weight}>{escape(chr(char))}</text>'
