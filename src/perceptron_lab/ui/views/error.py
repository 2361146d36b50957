"""The error over time: on the data, and on examples that the learner never meets."""

from collections.abc import Iterator
from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.symbols import Line
from perceptron_lab.run.run import Run
from perceptron_lab.text import number
from perceptron_lab.ui import history
from perceptron_lab.ui.canvas import Box
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.views.axes import Range, Ticks, around, lay_out, length, round_up, ticks
from perceptron_lab.ui.views.graph import PLOTEXT, graph

POINTS = 100
SHORT = 100  # steps, past which time is on a log scale
STEEP = 6  # the most error over the least, past which error is too

# Whether pinned, and whether of unseen examples: the glyph in Unicode and in ASCII, and the ink.
STYLES = {
    (False, False): ("", "line"), (False, True): ("•+", "negative"),
    (True, False): ("▪%", "pinned"), (True, True): ("◦,", "pinned"),
}  # fmt: skip


class Curve(NamedTuple):
    steps: Floats
    errors: Floats
    name: str
    ink: str
    glyph: str  # empty for a solid line


def curves_of(lab: Lab, run: Run, pinned: bool) -> Iterator[Curve]:
    kind = {"test": "held-out", "true": "true"}.get(run.experiment.unseen_kind or "")
    for unseen in (False, True) if kind else (False,):
        steps, errors, whole = history.curve(run, POINTS, unseen)
        if not whole:
            lab.draw_again()
        glyphs, ink = STYLES[pinned, unseen]
        name = f"{'its ' * pinned}{kind}" if unseen else "pinned" if pinned else "empirical"
        yield Curve(steps, errors, name, ink, glyphs[lab.style.ascii] if glyphs else "")


def log_ticks(span: Range, most: int, within: tuple[int, ...] = (1,)) -> Ticks:
    """At powers of ten, and at these multiples of them if there is room."""
    every = ceil(length(span) / max(most, 2))
    powers = range(floor(span[0] / every) * every, floor(span[1]) + 1, every)
    within = within if length(span) * len(within) <= most + 1 else (1,)
    found = [(k + log10(by), number(by * 10.0**k, 4)) for k in powers for by in within]
    return [(at, text) for at, text in found if span[0] <= at <= span[1]]


def draw(box: Box, lab: Lab) -> None:
    if not lab.peek(PLOTEXT):
        return
    own, inner = list(curves_of(lab, lab.run, False)), box.inner
    pinned = (
        list(curves_of(lab, lab.viewing.pinned, True))
        if lab.viewing.pinned and lab.viewing.pinned.setup.problem.m
        else []
    )

    last = max(curve.steps[-1] for curve in own + pinned)
    long = last > SHORT
    end = ceil(log10(last) * 4) / 4 if long else round_up(max(last, 10))
    across = (-end / 40, end)
    times = log_ticks(across, inner.width // 8) if long else ticks(across, inner.width / 9, 1)

    every = np.minimum(np.concatenate([curve.errors for curve in own + pinned]), 1e300)
    high, low = max(float(every.max()), 1e-100), float(every[every > 1e-100].min(initial=np.inf))
    # A log scale would flatten the rise in true error that shows overfitting.
    floors = [float(curve.errors.min()) for curve in own if curve.glyph]
    steep = not lab.run.setup.learner.counts_mistakes and high / STEEP > max([low, *floors])
    up = around([log10(low), log10(high)] if steep else [0, high if every.any() else 1], 0.04)
    labels = log_ticks(up, inner.height // 2, (1, 2, 5)) if steep else None
    names = "steps (log)" if long else "steps", "log" * steep
    page, axes = lay_out(box, inner, across, up, names, times, labels)

    for steps, errors, _, ink, glyph in pinned + own:
        xs = np.log10(np.maximum(steps, 0.9)) if long else steps
        ys = np.log10(np.maximum(errors, 1e-320)) if steep else errors
        graph(page, axes, xs, ys, ink, glyph)
    key: Line = []
    for curve in own + pinned:
        glyph = curve.glyph or "▞*"[page.ascii]
        key += [("  " * bool(key) + glyph, curve.ink), (f" {curve.name}", "dim")]
    box.label(box.top, key, key[:6], key[:4], key[:2])
