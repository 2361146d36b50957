"""Whether any weights get every row right, with the evidence drawn on the plot."""

from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_lab.analysis.separability import Separability
from perceptron_lab.explain.symbols import Line
from perceptron_lab.run.reasons import proof
from perceptron_lab.run.segment import Segment
from perceptron_lab.run.setup import Setup
from perceptron_lab.text import number
from perceptron_lab.ui.canvas import Box
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.memo import remembered
from perceptron_lab.ui.views.plot import draw_scene, has_places
from perceptron_lab.ui.views.scene import Scene


def verdict(lab: Lab, found: Separability) -> Line:
    settings = lab.run.setup.settings
    if found.separable is None:
        return [("Undecided: these data are too large, or too close to call.", "changed")]
    if not found.separable:
        why = "A bias that is free to move would do it." if found.bias_is_obstacle else ""
        return [("Not separable. ", "wrong"), (f"{proof(found, 8).capitalize()}. {why}", "text")]
    if not found.margin or not found.mistake_bound:
        return [("Separable.", "right")]
    sizes = f"Margin γ = {number(found.margin, 3)}, radius R = {number(found.radius, 3)}. "
    applies = settings.rule == "perceptron" and settings.batch == 1 and settings.alpha > 0
    applies &= not (any(settings.weights) or settings.decay or lab.run.applied)
    bound = f"(R/γ)² = {number(found.mistake_bound, 6 if found.mistake_bound > 999 else 4)}"
    line = [("Separable. ", "right"), (sizes, "text")]
    if not applies:
        return [*line, (bound, "strong"), (" bounds a plain perceptron from zero.", "text")]
    line += [("At most ", "text"), (bound, "strong"), (" updates; ", "text")]
    return [*line, (f"{lab.run.state.updates:,} so far.", "strong")]


def draw(box: Box, lab: Lab) -> None:
    run, inner = lab.run, box.inner
    if not run.setup.data.classes:
        return inner.write_centred([("Separability is about classes. This f is a number.", "dim")])
    if not (found := lab.peek(run.segment.facts.separability)):
        return inner.write_centred([("Solving the linear program…", "dim")])
    lines = inner.wrap(verdict(lab, found), 1)[: max(inner.height - 3, 0)]
    inner.write_lines(1, 0, lines)
    first, pair = run.experiment.setup.data, lab.viewing.features_shown
    scene = Scene(run.setup, first, None, witness=found.witness, pair=pair)
    if found.weights is not None:
        setup = as_perceptron(run.segment)
        margin = found.margin * float(np.linalg.norm(found.weights)) if found.margin else 0.0
        scene = replace(scene, setup=setup, w=found.weights, margin=margin, called="best")
    elif not has_places(run.setup):
        scene = replace(scene, w=run.state.w)
    return draw_scene(box, inner.part(0, len(lines)), scene)


@remembered
def as_perceptron(segment: Segment) -> Setup:
    """The same examples, for the unit that the best weights belong to."""
    setup = segment.setup
    if setup.learner.counts_mistakes:
        return setup
    typed: dict[str, Any] = dict.fromkeys(("h", "delta", "update"))
    settings = replace(setup.settings, rule="perceptron", hidden=(), loss="squared", **typed)
    return Setup.of(setup.data, settings, setup.scaling)
