"""When the inputs are the pixels of a square image, each unit's weights are an image too."""

from math import ceil, isqrt
from typing import NamedTuple

import numpy as np

from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.symbols import Span, unit_name
from perceptron_lab.rules import hypothesis
from perceptron_lab.text import brief_names, number
from perceptron_lab.views.fields import finite
from perceptron_lab.views.scene import Label, Mark, Scene, Shading, diagram, saying
from perceptron_lab.views.subject import Room, Subject
from perceptron_lab.views.tints import HEAT_LEVELS, HEATS

LEAST_SIDE = 4  # pixels


class Tiling(NamedTuple):
    """The width of each picture, and how many stand across and down."""

    width: int
    across: int
    down: int


def suits(setup: Setup) -> bool:
    pixels = len(setup.data.inputs)
    is_square = isqrt(pixels) ** 2 == pixels >= LEAST_SIDE**2
    is_plain = setup.data.terms == tuple((j,) for j in range(pixels))
    return is_square and is_plain and not setup.learner.kernel and not setup.learner.is_surface


def tiling(count: int, side: int, room: Room) -> Tiling:
    """Make the pictures as large as lets them all fit, with a line for each one's name."""
    widths = [side * k for k in range(6, 1, -1)] + [side * 3 // 2, *range(side, 1, -1)]
    for width in widths:
        across = max((room.columns + 1) // (width + 1), 1)
        down = max(room.rows // (ceil(width / 2) + 1), 1)
        if ceil(width / 2) < room.rows and (across * down >= count or width <= side):
            break
    down = min(down, ceil(count / across))
    return Tiling(width, min(across, ceil(count / down)), down)


def names_of(subject: Subject, count: int) -> list[Span]:
    """Return the units' names. Those that this step has changed are picked out."""
    setup, classes, earlier = subject.setup, subject.setup.data.classes, subject.earlier_w
    names = [unit_name(setup.layout.sizes, 1, k + 1) for k in range(count)]
    if classes and classes.unit_each and not setup.layout.is_network:
        names = brief_names(classes.names)
    moved = [False] * count
    if earlier is not None and setup.learner.takes_fixed_steps:
        moved = [row.any() for row in hypothesis.matrices(setup.problem, subject.w - earlier)[0]]
    return [
        (f"{name} moved", "changed") if has_moved else (name, "strong")
        for name, has_moved in zip(names, moved, strict=True)
    ]


def scene(subject: Subject) -> Scene:
    setup, room = subject.setup, subject.room
    if not suits(setup):
        return saying(
            "This view is for inputs that are the pixels of a square image, as in digits."
        )
    side = isqrt(len(setup.data.inputs))
    W = finite(hypothesis.matrices(setup.problem, subject.w)[0][:, 1:])
    largest = float(np.abs(W).max())
    tiles = list(zip(names_of(subject, len(W)), W / (largest or 1), strict=True))
    width, across, down = tiling(len(tiles), side, room)
    row = subject.current_row
    # The example joins them, unless that would make the pictures smaller.
    if row is not None and tiling(len(W) + 1, side, room).width == width:
        pixels = setup.data.values[row]
        tiles.append(((f"row {row + 1}", "heading"), pixels / (np.abs(pixels).max() or 1)))
        width, across, down = tiling(len(tiles), side, room)
    page = min(subject.unit or 0, len(W) - 1) // (across * down) * (across * down)
    tiles = tiles[page : page + across * down]

    height = ceil(width / 2)
    gap = min((room.columns - across * width) // max(across - 1, 1), 3)
    left = max(room.columns - across * (width + gap) + gap, 0) // 2
    top = max(room.rows - down * (height + 1), 0) // 2
    marks: list[Mark] = []
    for k, ((name, ink), values) in enumerate(tiles):
        x, y = left + k % across * (width + gap), top + k // across * (height + 1)
        marks.append(Label((x, y + 0.5), [(name[:width], ink)]))
        spans = (x, x + width), (y + 1 + height, y + 1)
        image = values.reshape(side, side)
        marks.append(Shading(image, *spans, HEAT_LEVELS, list(HEATS), is_smooth=False))
    caption = f"orange −{number(largest, 3)} to blue {number(largest, 3)}" if largest else "all 0"
    if across * down < len(W):
        caption = f"{min(len(tiles), len(W) - page)} of {len(W)} units; {caption}"
    return Scene([diagram(room.columns, room.rows, marks)], caption=caption)
