"""More inputs than a page has axes. No slice is taken, so no point is shown on the wrong side."""

from math import asinh, floor, log10

import numpy as np

from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.segment import step_cost
from perceptron_lab.run.setup import Setup
from perceptron_lab.text import number
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.history import sample
from perceptron_lab.ui.memo import remembered
from perceptron_lab.ui.palette import INK
from perceptron_lab.ui.views import scene as scenes
from perceptron_lab.ui.views.axes import around, lay_out
from perceptron_lab.ui.views.curve import draw_residuals
from perceptron_lab.ui.views.marks import crossings, occupied, scatter, stamp
from perceptron_lab.ui.views.plane import missing
from perceptron_lab.ui.views.scene import Scene

ZOOM = 10  # distances near the boundary are magnified, down to this share of the data's size


@remembered
def shown(setup: Setup) -> tuple[Ints, Floats, Floats]:
    """The rows that are drawn, with their X and f."""
    problem = setup.problem
    rows = sample(problem.m, min(1500, max(200, 3e5 / step_cost(problem))))
    return rows, problem.X[rows], problem.F[rows]


@remembered
def main_direction(setup: Setup) -> tuple[Floats, Floats, float]:
    """The features' centre, the way in which they vary most, and how far they reach."""
    X = shown(setup)[1][:, 1:]
    centre = X.mean(axis=0)
    reach = float(np.linalg.norm(X - centre, axis=1).max()) or 1.0
    X, way = (X - centre) / reach, np.cos(np.arange(len(centre)))
    for _ in range(20):  # power iteration
        way = (X @ way) @ X
        way /= np.linalg.norm(way) or 1
    return centre, way, max(reach, 1e-100)


def note_sample(page: Canvas, setup: Setup, points: Flags | None = None) -> None:
    if len(rows := shown(setup)[0]) < setup.problem.m:
        scenes.remark(page, f"{len(rows):,} of {setup.problem.m:,} rows", "dim", points)


def draw_distances(box: Box, area: Canvas, scene: Scene) -> None:
    """Each point's signed distance to the boundary, against the data's main direction."""
    setup, w, (_, X, F) = scene.setup, scene.w, shown(scene.setup)
    assert w is not None
    centre, way, reach = main_direction(setup)
    single = not setup.problem.layout.is_network
    reach = reach if single else 10.0
    unit, edge, up = reach / ZOOM, asinh(3 * ZOOM), (X[:, 1:] - centre) @ way
    top = 10.0 ** floor(log10(2 * reach))
    ticks = [(asinh(k * top / unit), number(k * top, 1)) for k in (-1, -0.1, 0, 0.1, 1)]
    ticks = [(at, text) for at, text in ticks if not 0 < abs(at) / edge * area.width < 16]
    names = "distance" if single else "z", "spread"
    area = area.part(0, 0, area.width - area.width % 2)
    page, axes = lay_out(box, area, (-edge, edge), around(up), names, ticks, [])
    middle = page.width // 2

    @np.errstate(divide="ignore", invalid="ignore", over="ignore")
    def across(leans: Floats, weights: Floats) -> Floats:
        """Only a tie shares the boundary's column."""
        size = np.hypot.reduce(np.abs(weights[1:])) if single else 1
        share = np.fmin(np.arcsinh(np.abs(leans) / size / unit) / edge, 1)
        cells = np.sign(leans) * np.clip(np.ceil(share * (middle - 1)), 1, middle - 1)
        return np.asarray(axes.across[0] + (middle + cells + 0.5) * axes.cell[0])

    def place(row: int, weights: Floats) -> tuple[float, float]:
        x = setup.problem.X[[row]]
        return across(scenes.lean(setup, weights, x), weights)[0], float((x[0, 1:] - centre) @ way)

    leans, f = scenes.lean(setup, w, X), F[:, 0]
    columns = np.sinh((np.arange(page.width) - middle) / middle * edge) * unit
    size = np.hypot.reduce(np.abs(w[1:])) if single else 1
    page.grounds[:] = scenes.grounds(setup, columns * (size or 1))
    stamp(page, np.s_[:, middle], "residual", "line")
    page.write(middle + 1, 0, [("──→w", "vector")] * bool(single and size))
    xs, moved = across(leans, w), scene.before is not None and scene.row is not None
    dense, wrong = scenes.is_dense(axes, len(f)), scenes.is_wrong(setup, leans, f)
    points = occupied(axes, xs, up)
    if size:
        note_sample(page, setup, points)
    else:
        scenes.remark(page, missing(setup, w), avoiding=points)
    scenes.draw_classes(page, scenes.by_class(axes, xs, up, f == 1), dense)
    page.inks[occupied(axes, xs[wrong], up[wrong])] = INK["wrong"]
    if scene.before is not None and scene.row is not None:
        scatter(page, axes, *place(scene.row, scene.before), "was")
    scenes.single_out(page, axes, scene, {row: place(row, w) for row in scenes.singled(scene)})
    scenes.explain(box, scene, was="before" * moved)


def draw_predictions(box: Box, area: Canvas, scene: Scene) -> None:
    """h against f. A perfect fit lies on the diagonal."""
    setup, w, (_, X, F) = scene.setup, scene.w, shown(scene.setup)
    assert w is not None
    inputs = len(setup.data.inputs)
    span = around([scene.span(inputs + k) for k in range(F.shape[1])], 0)
    names = f"f: {', '.join(setup.data.targets)}", "h"
    page, axes = lay_out(box, area, span, span, names)
    xs, ys = axes.grid(page.width, page.height)
    stamp(page, crossings(xs - ys[:, None]), "margin")

    def h(of: Setup, weights: Floats, examples: Floats) -> Floats:
        return hypothesis.outputs(
            of.problem, hypothesis.sums(of.problem, weights, examples)
        ).T.ravel()

    pinned = scene.pinned if scene.pinned and shown(scene.pinned[0])[2].shape == F.shape else None
    if pinned:
        _, other_X, other_F = shown(pinned[0])
        scatter(page, axes, other_F.ravel(), h(*pinned, other_X), "pinned")
    f, now = F.ravel(), h(setup, w, X)
    if len(f) <= page.width:
        draw_residuals(page, axes, f, f, now, "faint")
    scatter(page, axes, f, now, "points" if scenes.is_dense(axes, len(f)) else "point")
    if off := int((~axes.cells(f, now)[2]).sum()):
        scenes.remark(page, f"{off:,} of {len(f):,} are off the page")
    else:
        note_sample(page, setup)
    problem, rows = setup.problem, scenes.singled(scene)
    places = {row: (problem.F[row, -1], h(setup, w, problem.X[[row]])[-1]) for row in rows}
    scenes.single_out(page, axes, scene, places)
    scenes.explain(box, scene, pinned="pinned" * bool(pinned), point="a row", margin="h = f")
