"""A diagram of the units, with this step's outputs, and of the weights between them."""

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.symbols import Line, unit_name, weight_name
from perceptron_lab.rules import hypothesis
from perceptron_lab.text import number
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.palette import INK
from perceptron_lab.ui.views.marks import strokes

LABEL = 8  # cells for a unit's name and output
# The sign of a weight and whether it is large, as a glyph in Unicode and in ASCII, and an ink.
WIRES = {
    (1, False): ("·.", "positive"), (-1, False): ("·.", "negative"),
    (1, True): ("•+", "positive"), (-1, True): ("◦-", "negative"),
}  # fmt: skip


def draw(box: Box, lab: Lab) -> None:
    page, problem, w = box.inner, lab.run.setup.problem, lab.run.state.w
    sizes, step = problem.layout.sizes, lab.last_step
    label = LABEL if page.width >= len(sizes) * (LABEL + 4) - 4 else 3
    xs = np.linspace(1, page.width - label - 1, len(sizes)).round().astype(int)
    counts = [size if size <= page.height else page.height - 1 for size in sizes]
    gaps = [min(page.height / size, 8) if size <= page.height else 1 for size in sizes]
    ys = [
        (np.arange(count) * gap + (page.height - (min(size, page.height) - 1) * gap) / 2).astype(
            int
        )
        for count, size, gap in zip(counts, sizes, gaps, strict=True)
    ]
    numbered = (
        page.width >= len(sizes) * 16 and page.height >= 3 * max(sizes) >= max(sizes) ** 2 / 2
    )
    for k, W in enumerate(hypothesis.matrices(problem, w)):
        shown = W[: counts[k + 1], 1 : counts[k] + 1]
        draw_wires(page, shown, (xs[k] + label, ys[k]), (xs[k + 1] - 1, ys[k + 1]), numbered)
        for y, bias in zip(ys[k + 1], W[:, 0], strict=False):
            if gaps[k + 1] >= 3 and label == LABEL:
                page.write(xs[k + 1], y + 1, [(f"w₀ {number(bias, 2)}", "dim")])
    for layer, size in enumerate(sizes):
        values = step.outputs(layer) if step else None
        for k, y in enumerate(ys[layer]):
            unit = page.part(xs[layer], y, label, 1)
            unit.clear("row")
            unit.write(0, 0, [(unit_name(sizes, layer, k + 1), "strong")])
            if values is not None and label == LABEL:
                unit.write_right(0, [(brief(values[k]), "text")])
        if counts[layer] < size:
            page.write(xs[layer], page.height - 1, [(f"+{size - counts[layer]}", "dim")])
    key: Line = [("•+"[page.ascii], "positive"), (" w > 0  ", "dim")]
    key += [
        ("◦-"[page.ascii], "negative"),
        (" w < 0  ", "dim"),
        ("·."[page.ascii] + " small", "dim"),
    ]
    box.label(box.top, key)
    if lab.viewing.focus == "weights":
        text = f"{weight_name(problem, lab.viewing.weight)} = {number(w[lab.viewing.weight])}"
        box.label(box.bottom, [(text, "changed")])
    elif step:
        box.label(box.bottom, [(f"outputs for row {step.row + 1}", "dim")])


def brief(value: float) -> str:
    return number(round(value, 2), 3) if abs(value) < 1000 else number(value, 1)


def draw_wires(
    page: Canvas,
    W: Floats,
    left: tuple[int, np.ndarray],
    right: tuple[int, np.ndarray],
    numbered: bool,
) -> None:
    """Only the largest weights, where all would make a thicket."""
    order = np.argsort(np.abs(W), axis=None, kind="stable")[-max(page.height, 8) :]
    units, inputs = np.unravel_index(order, W.shape)
    w = W[units, inputs]
    starts = np.column_stack([np.full(len(w), left[0]), left[1][inputs]]) + 0.5
    ends = np.column_stack([np.full(len(w), right[0]), right[1][units]]) + 0.5
    large = np.abs(w) > np.abs(w).max() / 2
    for (sign, is_large), (glyphs, ink) in WIRES.items():
        chosen = (np.sign(w) == sign) & (large == is_large)
        where = strokes(page.chars.shape, starts[chosen], ends[chosen])
        page.chars[where], page.inks[where] = ord(glyphs[page.ascii]), INK[ink]
    share = 0.72 if len(left[1]) <= len(right[1]) else 0.28  # where the wires are furthest apart
    taken: list[tuple[int, int]] = []
    for weight, (x, y) in zip(w, (starts + share * (ends - starts)).astype(int), strict=True):
        while (x, y) in taken:
            x += 7 if share < 0.5 else -7
        taken.append((x, y))
        if numbered and x > left[0]:
            page.write(x - 3, y, [(f" {brief(weight)} ", "text")])
