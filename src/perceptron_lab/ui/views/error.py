"""The error over time: on the data, and on examples that the learner never meets."""

from math import ceil, floor, log10

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.symbols import Line
from perceptron_lab.rules import rule
from perceptron_lab.text import number
from perceptron_lab.ui import history
from perceptron_lab.ui.canvas import Box
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.views.axes import Range, Ticks, lay_out, round_up, ticks
from perceptron_lab.ui.views.graph import PLOTEXT, graph

POINTS = 120
SHORT = 100  # steps, past which time is on a log scale


def decades(span: Range, most: int) -> Ticks:
    every = ceil((span[1] - span[0]) / max(most, 2))
    powers = range(ceil(span[0] / every) * every, floor(span[1]) + 1, every)
    return [(k, number(10.0**k, 4) if abs(k) < 4 else number(10.0**k, 1)) for k in powers]


def draw(box: Box, lab: Lab) -> None:
    if not lab.peek(PLOTEXT):
        return
    curves: list[tuple[Floats, Floats, str, str, str]] = []  # with its name, ink and glyph
    for run, name, inks in (
        (lab.pinned, "pinned", ("pinned",) * 2),
        (lab.run, "", ("line", "negative")),
    ):
        kind = run and {"test": "held-out", "true": "true"}.get(run.experiment.unseen_kind or "")
        for unseen in (True, False) if kind else (False,) if run else ():
            assert run
            steps, errors, whole = history.curve(run, POINTS, unseen)
            called = f"its {kind}" if name and unseen else kind if unseen else name or "empirical"
            curves.append((steps, errors, str(called), inks[unseen], "•+"[lab.look.ascii] * unseen))
            if not whole:
                lab.draw_again()

    last = max(steps[-1] for steps, *_ in curves)
    long = last > SHORT
    end = ceil(log10(last) * 2) / 2 if long else round_up(max(last, 10))
    across = (-end / 40, end)
    times = decades(across, box.inner.width // 9) if long else ticks(across, box.inner.width / 9, 1)

    every = np.concatenate([errors for _, errors, *_ in curves])
    high, low = float(every.max()), float(every[every > 0].min(initial=np.inf))
    steep = lab.run.setup.unit != rule.THRESHOLD and high > 100 * low
    top = round_up(min(max(high, 1e-100), 1e300)) if high else 1.0
    up: Range = (0.0, top * 1.001)
    if steep:
        up = (max(floor(log10(low)), ceil(log10(top)) - 300) - 0.01, ceil(log10(top)) + 0.01)
    labels = decades(up, box.inner.height // 2) if steep else None
    names = "steps, log scale" if long else "steps", "log scale" * steep
    page, axes = lay_out(box, box.inner, across, up, names, False, times, labels)

    key: Line = []
    for steps, errors, name, ink, glyph in curves:
        xs = np.log10(np.maximum(steps, 0.9)) if long else steps
        graph(page, axes, xs, np.log10(np.maximum(errors, 1e-320)) if steep else errors, ink, glyph)
        key[:0] = [("  " + (glyph or "▞*"[page.ascii]), ink), (f" {name}", "dim")]
    key[0] = key[0][0].lstrip(), key[0][1]
    box.label(box.top, key, key[:6], key[:4], key[:2])
