"""A slide, drawn by matplotlib."""

from collections.abc import Iterator
from textwrap import shorten, wrap
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.offsetbox import AnnotationBbox, HPacker, TextArea
from matplotlib.patches import Patch, Rectangle

from perceptron_lab.explain.symbols import plain
from perceptron_lab.figures.slides import ROOM, Slide
from perceptron_lab.views import scene
from perceptron_lab.views.spans import length
from perceptron_lab.views.subject import GUTTER
from perceptron_lab.views.tints import CLASS_COLOURS, TINTS

CHARACTER, LINE = 0.1, 0.2  # the inches that a scene's room is counted in
LEFT, RIGHT, FOOT = 0.55, 0.3, 1.05  # margins, in inches
TITLE_LINE, TEXT_LINE, FORMULA_LINE = 0.6, 0.24, 0.32  # heights, in inches
TEXT_TOP = TITLE_LINE + 2 * FORMULA_LINE
TEXT_WIDTH, TITLE_WIDTH = 104, 64  # characters
PIXELS = 120  # of shading, to an inch
INKS = {
    "text": "#262626", "dim": "#666666", "faint": "#b4b4b4", "strong": "#000000",
    "heading": "#005faf", "right": "#1b8a3a", "wrong": "#d70000", "changed": "#b8600a",
    "positive": "#1565c8", "negative": "#d9730d", "line": "#222222", "vector": "#8700af",
    "pinned": "#d70087", "contour": "#8f7fc0",
    **{f"class{k}": colour for k, colour in enumerate(CLASS_COLOURS)},
}  # fmt: skip
# Each shape's marker, and whether it is filled.
MARKERS = {
    "ring": ("o", False), "disc": ("o", True), "triangle": ("^", True), "square": ("s", True),
    "diamond": ("D", True), "nabla": ("v", True), "star": ("*", True), "box": ("s", False),
    "delta": ("^", False), "plus": ("P", True), "dot": (".", True), "origin": ("+", True),
    "ghost": ("o", False),
}  # fmt: skip
DASHES = {"solid": "-", "dashed": "--", "dotted": ":"}
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}  # users' text stays text


def drawn(slide: Slide) -> Figure:
    """Return a figure with a heading, the scene's panels side by side, and a legend."""
    room, panels = slide.room, slide.scene.panels
    text = [
        part for panel in panels for line in panel.text for part in wrap(plain(line), TEXT_WIDTH)
    ]
    width = LEFT + room.columns * CHARACTER + RIGHT
    height = TEXT_TOP + TEXT_LINE * len(text) + room.rows * LINE + FOOT
    figure = Figure((width, height), facecolor="white")
    write_heading(figure, slide, text)

    left = 0.0
    legend: dict[str, Artist] = {}
    for panel in panels:
        if panel.is_diagram:  # only a diagram grows taller than the usual room
            columns, rows, gutter = length(panel.across.span), room.rows, 0
        else:
            columns, rows, gutter = room.columns - left, ROOM.rows, GUTTER * (2 if left else 1)
        x = LEFT + (left + gutter) * CHARACTER
        y = FOOT + (room.rows - rows) * LINE / 2
        size = (columns - gutter) * CHARACTER / width, rows * LINE / height
        legend |= draw_panel(figure.add_axes((x / width, y / height, *size)), panel)
        left += columns
    if legend:
        entry_width = max(map(len, legend)) + 6  # with its sample
        across = min(len(legend), max(100 // entry_width, 1), 8)
        box = figure.legend(
            list(legend.values()), list(legend), loc="lower center", ncols=across, frameon=False
        )
        for each in box.get_texts():
            each.set(**LITERAL)
    return figure


def write_heading(figure: Figure, slide: Slide, text: list[str]) -> None:
    """Write the title, the formulas and any text. A long formula shrinks to fit."""
    width, height = figure.get_size_inches()

    def write(x: float, down: float, words: str, **style: Any) -> Any:
        return figure.text(x / width, 1 - down / height, words, va="center", **style)

    title = shorten(slide.title, TITLE_WIDTH, placeholder="…")
    middle = TITLE_LINE / 2
    write(LEFT, middle, title, size=13, weight="bold", **LITERAL)
    write(width - RIGHT, middle, slide.place, size=10, color=INKS["dim"], ha="right", **LITERAL)
    for k, formula in enumerate(slide.mathematics):
        down = TITLE_LINE + 0.05 + k * FORMULA_LINE
        line = write(LEFT, down, f"${formula}$", size=13, math_fontfamily="cm")
        inches = line.get_window_extent().width / figure.dpi
        line.set_fontsize(13 * min(1, slide.room.columns * CHARACTER / inches))
    for k, words in enumerate(text):
        write(LEFT, TEXT_TOP + k * TEXT_LINE, words, size=11, **LITERAL)


def draw_panel(axes: Axes, panel: scene.Panel) -> dict[str, Artist]:
    """Draw a panel, and return its legend: a sample for each meaning."""

    if panel.is_diagram:
        axes.set_axis_off()
    for ruler, axis in (axes.xaxis, panel.across), (axes.yaxis, panel.up):
        ruler.set_label_text(axis.name, size=12, **LITERAL)
        if axis.ticks is not None:
            ruler.set_ticks(
                [at for at, _ in axis.ticks], [text for _, text in axis.ticks], **LITERAL
            )
    axes.set(xlim=panel.across.span, ylim=panel.up.span, autoscale_on=False)  # ticks may move them
    axes.spines[:].set_color(INKS["faint"])
    legend: dict[str, Artist] = {}
    for order, mark in enumerate(panel.marks):
        before = set(axes.get_children())
        legend |= {meaning: sample for meaning, sample in draw(axes, mark) if meaning}
        for artist in set(axes.get_children()) - before:  # equals keep the order of drawing
            artist.set_zorder(order / len(panel.marks))
    backing = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8}
    for words, y, ink in (panel.remark, 0.96, "changed"), (panel.note, 0.04, "dim"):
        if words:
            place: dict[str, Any] = {"transform": axes.transAxes, "ha": "right", "va": "center"}
            axes.text(0.985, y, words, color=INKS[ink], bbox=backing, **place, **LITERAL)
    return dict(reversed(legend.items()))


def draw(axes: Axes, mark: scene.Mark) -> Iterator[tuple[str, Artist]]:
    """Draw a mark, and yield its entries for the legend."""
    style: dict[str, Any]
    match mark:
        case scene.Lines(path, ink, stroke, meaning, width) if len(path):
            thin = ink in ("faint", "contour") or len(path) > 400
            thickness = (0.9 if thin else 1.6) * width
            style = {"color": INKS[ink], "linestyle": DASHES[stroke]}
            axes.plot(*np.clip(path, -1e100, 1e100).T, linewidth=thickness, **style)
            yield meaning, Line2D([], [], **style)
        case scene.Curve(xs, ys, ink, stroke, meaning):
            yield meaning, axes.plot(xs, ys, DASHES[stroke], color=INKS[ink], linewidth=2)[0]
        case scene.Arrow(start, end, ink, name, meaning):
            style = {"arrowstyle": "-|>", "color": INKS[ink], "linewidth": 2, "shrinkA": 0}
            axes.annotate("", end, start, arrowprops=style)
            axes.annotate(name, end, (4, 4), textcoords="offset points", color=INKS[ink], size=13)
            yield meaning, Line2D([], [], color=INKS[ink], marker=">", markevery=[-1])
        case scene.Points(xs, ys, shape, ink, meaning):
            yield meaning, scatter(axes, xs, ys, shape, ink, 9)
        case scene.Examples():
            yield from draw_examples(axes, mark)
        case scene.Ring((x, y), role):
            ink, meaning = ("changed", "this row") if role == "current" else ("wrong", "witness")
            style = {"marker": "o", "color": INKS[ink], "fillstyle": "none", "mew": 1.8, "ls": ""}
            axes.plot(x, y, markersize=18, **style)
            yield meaning, Line2D([], [], markersize=13, **style)
        case scene.Shading():
            draw_shading(axes, mark)
            if mark.meaning:
                yield mark.meaning, Patch(color=TINTS[mark.tints[-1]].light)
        case scene.Label(place, words, align):
            parts: list[Artist] = [
                TextArea(text, textprops={"color": INKS[ink], "size": 9.5, **LITERAL})
                for text, ink in words
            ]
            row = HPacker(children=parts, align="baseline", pad=1, sep=0)
            anchor = {"left": 0, "centre": 0.5, "right": 1}[align], 0.5
            axes.add_artist(AnnotationBbox(row, place, box_alignment=anchor, frameon=False, pad=0))
        case scene.Card(across, up, tint):
            style = {"facecolor": TINTS[tint].light, "edgecolor": INKS["faint"]}
            axes.add_patch(Rectangle((across[0], up[0]), length(across), length(up), **style))


def scatter(axes: Axes, xs: Any, ys: Any, shape: str, ink: str, size: float) -> Line2D:
    """Draw points. A shape that has no marker is a class's own letter or digit."""
    marker, is_filled = MARKERS.get(shape) or (f"${shape}$" if shape.isalnum() else "o", True)
    face = INKS[ink] if is_filled else "white"
    edge = size / 6 if shape in MARKERS else 0.2
    style: dict[str, Any] = {"markersize": size, "markerfacecolor": face, "markeredgewidth": edge}
    return axes.plot(xs, ys, linestyle="", marker=marker, color=INKS[ink], **style)[0]


def draw_examples(axes: Axes, examples: scene.Examples) -> Iterator[tuple[str, Artist]]:
    size = 10 if len(examples.xs) <= 20 else 6.5
    if examples.is_crowd:
        size = 3
    entries: list[tuple[str, Artist]] = []
    if examples.wrong is not None and examples.wrong.any():
        xs, ys = examples.xs[examples.wrong], examples.ys[examples.wrong]
        crosses = axes.plot(xs, ys, "x", color=INKS["wrong"], ms=1.6 * size, mew=size / 7)[0]
        yield "wrong", crosses
    for k, style in enumerate(examples.styles):
        own = examples.classes == k
        points = scatter(axes, examples.xs[own], examples.ys[own], style.shape, style.ink, size)
        entries.append((style.meaning, points))
    yield from reversed(entries)


def draw_shading(axes: Axes, shading: scene.Shading) -> None:
    (left, right), (bottom, top) = shading.across, shading.up
    corners = axes.transData.transform([(left, bottom), (right, top)])
    columns, rows = (np.ptp(corners, axis=0) / axes.figure.dpi * PIXELS).astype(int) + 1
    names = [TINTS[tint].light if tint not in ("", "base") else "none" for tint in shading.tints]
    colours = (to_rgba_array(names) * 255).round().astype(np.uint8)
    extent = left, right, bottom, top
    axes.imshow(
        colours[shading.bands(rows, columns)], extent=extent, aspect="auto", interpolation="none"
    )
