"""Two classes on a plane, and the boundary between them."""

from math import atan2, hypot, pi

import numpy as np

from perceptron_lab.arrays import Flags, Floats
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.explain.symbols import feature_name
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.segment import step_cost
from perceptron_lab.run.setup import Setup
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.memo import remembered
from perceptron_lab.ui.palette import INK
from perceptron_lab.ui.views import scene as scenes
from perceptron_lab.ui.views.axes import Axes, lay_out, length, squared
from perceptron_lab.ui.views.marks import crossings, enlarged, scatter, solid, stamp, strokes
from perceptron_lab.ui.views.scene import Scene

Pair = tuple[int, int]
WORK = 2.5e6  # for one field of z, as step_cost counts it


@remembered
def grid_inputs(setup: Setup, axes: Axes, pair: Pair) -> Floats:
    """X on a grid over the page, as fine as time allows. Other inputs are at their means."""
    dots = 4 * axes.width * axes.height
    share = min(1.0, (min(WORK / step_cost(setup.problem), 9000) / dots) ** 0.5)
    shape = [max(2, int(2 * side * share)) for side in (axes.width, axes.height)]
    xs, ys = np.meshgrid(*axes.grid(*((2, 2) if scenes.is_straight(setup) else shape)))
    values = np.tile(scenes.means(setup.data), (xs.size, 1))
    values[:, pair[0]], values[:, pair[1]] = xs.ravel(), ys.ravel()
    return setup.inputs(values).reshape(*xs.shape, -1)


@remembered
def binned(data: Dataset, axes: Axes, pair: Pair) -> tuple[Flags, Flags]:
    return scenes.by_class(axes, data.values[:, pair[0]], data.values[:, pair[1]], data.positive)


def draw(box: Box, area: Canvas, scene: Scene) -> None:
    setup, data, w = scene.setup, scene.setup.data, scene.w
    i, j = pair = scene.pair or (0, 1)
    across, up = scene.first_span(i), scene.first_span(j)
    roomy = len(scene.first) <= area.height**2 / 3
    if scenes.is_straight(setup) and roomy and 1 / 3 < length(across) / length(up) < 3:
        across, up = squared(across, up, area)
    names = feature_name(data.inputs[i]), feature_name(data.inputs[j])
    page, axes = lay_out(box, area, scene.span(i, across), scene.span(j, up), names)
    if len(data.inputs) == 2:
        page.spot("page", axes)
    cells, dense = binned(data, axes, pair), scenes.is_dense(axes, len(data))
    scatter(page, axes, 0, 0, "origin")
    if dense:
        scenes.draw_classes(page, cells, dense)
    lines, remark = draw_lines(page, axes, scene, pair) if w is not None else ({}, "")
    if len(data.inputs) > 2:
        remark = "a slice: others at their means"
    if remark:
        scenes.remark(page, remark, avoiding=cells[0] | cells[1])
    if not dense:
        scenes.draw_classes(page, cells, dense)
    if not dense and w is not None and scene.sides:
        leans = scenes.lean(setup, w, setup.problem.X)
        columns, rows, inside = axes.cells(data.values[:, i], data.values[:, j])
        wrong = scenes.is_wrong(setup, leans, setup.problem.F[:, 0]) & inside
        # A cell may straddle the boundary: a point stands on the tint of its own side.
        page.grounds[rows[inside], columns[inside]] = scenes.grounds(setup, leans[inside])
        page.inks[rows[wrong], columns[wrong]] = INK["wrong"]
    places = {row: (data.values[row, i], data.values[row, j]) for row in scenes.singled(scene)}
    scenes.single_out(page, axes, scene, places)
    scenes.explain(box, scene, **lines, both="both" * bool((cells[0] & cells[1]).any()))


def draw_lines(page: Canvas, axes: Axes, scene: Scene, pair: Pair) -> tuple[dict[str, str], str]:
    """Returns their legend, and why there is no boundary if there is none."""
    setup, w = scene.setup, scene.w
    assert w is not None

    def field(of: Setup, weights: Floats) -> Floats:
        X = grid_inputs(of, axes, pair)
        return scenes.lean(of, weights, X.reshape(-1, X.shape[2])).reshape(X.shape[:2])

    def dotted(values: Floats, name: str) -> bool:
        where = crossings(enlarged(values, page.height, page.width))
        stamp(page, where, name)
        return bool(where.any())

    now, lines = field(setup, w), {"now": scene.called}
    if scene.sides:
        page.grounds[:] = scenes.grounds(setup, enlarged(now, page.height, page.width))
    if setup.problem.layout.is_network:
        for unit in hypothesis.matrices(setup.problem, w)[0][: page.height // 2]:
            dotted(grid_inputs(setup, axes, pair) @ unit, "layer")
        lines["layer"] = "layer 1"
    elif scene.before is not None and dotted(field(setup, scene.before), "before"):
        lines["before"] = "before"
    if scene.goal is not None and dotted(field(setup, scene.goal), "goal"):
        lines["goal"] = "least squares"
    if scene.margin and dotted(now - scene.margin, "margin") | dotted(now + scene.margin, "margin"):
        lines["margin"] = "margin"
    if scene.pinned and dotted(field(*scene.pinned), "pinned"):
        lines = {"pinned": "pinned"} | lines
    boundary = crossings(enlarged(now, 2 * page.height, 2 * page.width))
    if scenes.is_straight(setup) and scene.sides and not scene.margin:
        draw_vector(page, axes, boundary, direction(setup, w, pair))
    solid(page, boundary)
    return (lines, "") if boundary.any() else (lines | {"now": ""}, missing(setup, w))


def missing(setup: Setup, w: Floats) -> str:
    if setup.problem.layout.is_network or w[1:].any():
        return "boundary off the page"
    return f"no boundary: {'h is the same everywhere' if w[0] else 'the weights are all 0'}"


def direction(setup: Setup, w: Floats, pair: Pair) -> tuple[float, float]:
    """The weight vector, in the units of the axes."""
    along = w[1:] * (setup.scaling.spread if setup.scaling else 1)
    x, y = (sum(along[k] for k, term in enumerate(setup.data.terms) if term == (j,)) for j in pair)
    return float(x), float(y)


def draw_vector(page: Canvas, axes: Axes, boundary: Flags, vector: tuple[float, float]) -> None:
    """From the middle of the boundary, or of the page. Only its direction is to scale."""
    right, up = vector[0] / axes.cell[0], 2 * vector[1] / axes.cell[1]
    if not 0 < (size := hypot(right, up)) < np.inf:
        return
    rows, columns = np.nonzero(boundary)
    start = np.array([page.width, page.height]) / 2
    if len(rows):
        start = np.array([columns.mean() + 0.5, rows.mean() + 0.5]) / 2
    end = start + np.array([right, -up / 2]) / size * max(6, 0.4 * page.height)
    solid(page, strokes(boundary.shape, 2 * start[None], 2 * end[None]), "vector", "~")
    eighth = round(atan2(up, right) / (pi / 4)) % 8
    head, (x, y) = (">/^\\</v\\" if page.ascii else "→↗↑↖←↙↓↘")[eighth], np.floor(end).astype(int)
    if 1 <= x < page.width - 1:
        page.write(x - (right < 0), y, [(f"w{head}" if right < 0 else f"{head}w", "vector")])
