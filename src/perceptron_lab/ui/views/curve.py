"""One input: f and h against it."""

import numpy as np

from perceptron_lab.arrays import Flags, Floats
from perceptron_lab.explain.symbols import feature_name
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.setup import Setup
from perceptron_lab.text import number
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.memo import remembered
from perceptron_lab.ui.palette import INK
from perceptron_lab.ui.views import scene as scenes
from perceptron_lab.ui.views.axes import Axes, around, lay_out
from perceptron_lab.ui.views.marks import crossings, occupied, solid, stamp, strokes
from perceptron_lab.ui.views.scene import Scene


def h_at(setup: Setup, w: Floats, xs: Floats) -> Floats:
    z = hypothesis.sums(setup.problem, w, setup.inputs(xs[:, None]))[-1]
    return hypothesis.outputs(setup.problem, z, np.ones(len(xs)))


@remembered
def binned(setup: Setup, axes: Axes) -> tuple[Flags, Flags]:
    xs, f = setup.data.values[:, 0], setup.problem.F[:, 0]
    return scenes.by_class(axes, xs, f, f == 1 if setup.data.classes else np.ones(len(f), bool))


def draw_residuals(page: Canvas, axes: Axes, xs: Floats, f: Floats, h: Floats, ink: str) -> None:
    starts, ends = (np.column_stack(axes.places(xs, ys)) for ys in (f, h))
    stamp(page, strokes(page.chars.shape, starts, ends), "residual", ink)


def draw(box: Box, area: Canvas, scene: Scene) -> None:
    setup, data, w = scene.setup, scene.setup.data, scene.w
    xs, f = data.values[:, 0], setup.problem.F[:, 0]
    up, labels = scene.span(1), None
    if data.classes:
        up, labels = around([setup.low, 1], 0.3), [(y, number(y)) for y in (setup.low, 1)]
    names = feature_name(data.inputs[0]), "f" if data.classes else data.targets[0]
    page, axes = lay_out(box, area, scene.span(0), up, names, up_ticks=labels)
    page.spot("page", axes)
    dense, lines = scenes.is_dense(axes, len(data)), {}

    def line(of: Setup, weights: Floats, fineness: int) -> Flags:
        across, heights = axes.grid(fineness * page.width, fineness * page.height)
        return crossings(h_at(of, weights, across) - heights[:, None])

    def draw_points() -> None:
        if data.classes:
            scenes.draw_classes(page, binned(setup, axes), dense)
        else:
            stamp(page, binned(setup, axes)[1], "points" if dense else "point")

    if dense:
        draw_points()
    if w is not None:
        if data.classes and scene.sides:
            X = setup.inputs(axes.grid(page.width, 1)[0][:, None])
            page.grounds[:] = scenes.grounds(setup, scenes.lean(setup, w, X))
        if not setup.learner.counts_mistakes and len(data) <= page.width:
            draw_residuals(page, axes, xs, f, h_at(setup, w, xs), "faint")
        if not setup.learner.counts_mistakes and scene.row is not None:
            one = [scene.row]
            draw_residuals(page, axes, xs[one], f[one], h_at(setup, w, xs[one]), "changed")
        others = {"before": (setup, scene.before), "goal": (setup, scene.goal)}
        for name, (of, weights) in (others | {"pinned": scene.pinned or (setup, None)}).items():
            if weights is not None:
                stamp(page, line(of, weights, 1), name)
                lines[name] = "least squares" if name == "goal" else name
        solid(page, now := line(setup, w, 2))
        lines = {"now": "h" if scene.called == "now" else scene.called} | dict(
            reversed(lines.items())
        )
        if not now.any():
            scenes.remark(page, "h is off the page")
    if not dense:
        draw_points()
    if w is not None and data.classes and scene.sides and not dense:
        wrong = scenes.is_wrong(setup, scenes.lean(setup, w, setup.problem.X), f)
        page.inks[occupied(axes, xs[wrong], f[wrong])] = INK["wrong"]
    scenes.single_out(page, axes, scene, {row: (xs[row], f[row]) for row in scenes.singled(scene)})
    scenes.explain(box, scene, **lines)
