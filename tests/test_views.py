"""Scenes, with no screen: each view says what is so, in the data's own coordinates."""

from dataclasses import replace
from math import exp

import numpy as np
import pytest
from sklearn.svm import SVC

from perceptron_lab.analysis.margin import widest_gap
from perceptron_lab.data.builtin import built_in
from perceptron_lab.data.source import Source
from perceptron_lab.data.table import numeric_table
from perceptron_lab.experiment.experiment import prepare
from perceptron_lab.experiment.options import read_settings
from perceptron_lab.explain.stages import Moment, stages_of
from perceptron_lab.explain.symbols import plain
from perceptron_lab.run.run import Run
from perceptron_lab.views.catalogue import VIEWS, scene_of
from perceptron_lab.views.names import VIEW_NAMES
from perceptron_lab.views.scene import Arrow, Card, Curve, Examples, Label, Lines, Points, Shading
from perceptron_lab.views.spans import ticks
from perceptron_lab.views.subject import Room, Subject
from perceptron_lab.work import complete

ROOM = Room(100, 30)


def table(*rows, names=("x1", "x2", "f")):
    return Source(numeric_table("points", names, rows))


def run_of(data, steps=0, **settings):
    source = built_in(data) if isinstance(data, str) else data
    run = Run(prepare(source, read_settings(settings)))
    complete(run.go(steps, judged=False))
    return run


def panel_of(view, run, room=ROOM, number=0, **choices):
    return scene_of(view, replace(Subject.of(run, room), **choices)).panels[number]


def marks(panel, kind, meaning=None):
    found = [mark for mark in panel.marks if isinstance(mark, kind)]
    return [mark for mark in found if meaning is None or mark.meaning == meaning]


def line(panel, meaning):
    path = marks(panel, Lines, meaning)[0].path
    corners = path[~np.isnan(path[:, 0])]
    assert len(corners) >= 2
    return corners.T


def words(panel):
    return [plain(label.words).strip() for label in marks(panel, Label)]


def test_the_names_are_those_of_the_views():
    assert tuple(VIEWS) == VIEW_NAMES


@pytest.mark.parametrize("size", [1e-99, 1e-9, 1, 7, 1e9, 1e40, 1e149])
@pytest.mark.parametrize("most", [1, 3, 10])
def test_a_span_of_any_size_has_a_few_ticks(size, most):
    assert 2 <= len(ticks((0.1 * size, 1.9 * size), most)) <= 11


@pytest.mark.parametrize(
    ("settings", "level"),
    [({}, 0), ({"rule": "signed"}, 0), ({"rule": "sigmoid"}, 0), ({"rule": "linear"}, 0.5),
     ({"rule": "linear", "labels": "pm1"}, 0), ({"h": "sigmoid(z - 1)"}, 1),
     ({"h": "1 if z > 2 else 0"}, 2)],
)  # fmt: skip
def test_the_boundary_is_where_h_changes_class(settings, level):
    xs, ys = line(panel_of("plot", run_of("and", weights="-1,1,2", **settings)), "now")
    assert np.abs(-1 + xs + 2 * ys - level).max() < 0.06


def test_with_no_bias_the_boundary_passes_through_the_origin():
    xs, ys = line(panel_of("plot", run_of("or", x0="0", weights="1,-2")), "now")
    assert xs == pytest.approx(2 * ys)


def test_a_margin_is_drawn_on_both_sides():
    run = run_of("and", rule="signed", margin="0.5", weights="-1,1,1")
    xs, ys = line(panel_of("plot", run), "margin")
    assert set((xs + ys).round(9)) == {0.5, 1.5}


def test_a_kernel_bends_the_boundary():
    """With one count, at (1, 1), z = −0.5 + exp(−distance²) is 0 on a circle."""
    run = run_of("and", kernel="exp(-distance^2)", weights="-0.5,0,0,0,1")
    xs, ys = line(panel_of("plot", run), "now")
    assert np.hypot(xs - 1, ys - 1) == pytest.approx(np.log(2) ** 0.5, abs=0.01)


def test_each_class_has_a_shape_and_the_region_where_its_z_is_greatest():
    data = table((-2, 0, 0), (2, 0, 1), (0, 2, 2), (1, 0, 0))
    panel = panel_of("plot", run_of(data, classes="all", weights="0,-1,0,0,1,0,0,0,1"))
    (examples,) = marks(panel, Examples)
    assert len({style.shape for style in examples.styles}) == 3
    assert examples.wrong.tolist() == [False, False, False, True]
    regions = marks(panel, Shading)
    assert len({region.tints[-1] for region in regions}) == 3
    (left, right), (bottom, top) = panel.across.span, panel.up.span
    shares = (np.arange(50) + 0.5) / 50
    xs, ys = np.meshgrid(left + (right - left) * shares, top - (top - bottom) * shares)
    z = np.array([-xs, xs, ys])
    clear = np.diff(np.sort(z, axis=0), axis=0)[-1] > 0.2
    for region in regions:
        wins = z.argmax(axis=0) == int(region.tints[-1][-1])
        assert (region.bands(50, 50) == wins)[clear].all()


def test_each_digit_stands_in_the_column_of_the_class_that_h_gives_it():
    (examples,) = marks(panel_of("plot", run_of("digits", 300)), Examples)
    assert 0 < examples.wrong.mean() < 0.5
    assert ((examples.xs.round() != examples.classes) == examples.wrong).all()


def test_after_one_mistake_a_digits_picture_is_that_example():
    run = run_of("digits", 2)  # the first row is a 0, which wins the tie; the second is a 1
    pictures = marks(panel_of("weight-pictures", run), Shading)
    image = run.setup.data.values[1].reshape(8, 8) / 16
    assert pictures[1].values == pytest.approx(image)
    assert pictures[0].values == pytest.approx(-image)
    assert not pictures[2].values.any()


def test_a_standardised_fit_is_plotted_in_the_files_own_units():
    rows = [(1000 * k, 5e4 + 3000 * k + 100 * (-1) ** k) for k in range(1, 9)]
    run = run_of(table(*rows, names=("area", "price")), 8)
    assert run.setup.scaling
    xs, ys = line(panel_of("plot", run), "least squares")
    assert ys == pytest.approx(np.polyval(np.polyfit(*np.array(rows).T, 1), xs))


def test_a_networks_standardised_target_is_plotted_in_the_files_own_units():
    run = run_of("anscombe1", 1100, rule="network", hidden="2")
    assert run.setup.target_scaling
    xs, ys = line(panel_of("plot", run), "now")
    assert np.interp(9, xs, ys) == pytest.approx(7.5, abs=1)  # the means of x and y


def test_a_penalty_moves_the_minimum_to_that_of_ridge_regression():
    """On the four points, (XᵀX + diag(0, 5))·w = Xᵀf gives w = (2.25, 0.7)."""
    panel = panel_of("weights", run_of("line", batch="all", l2="5"))
    (lowest,) = marks(panel, Points, "penalised minimum")
    assert (lowest.xs, lowest.ys) == pytest.approx((2.25, 0.7))
    (ground,) = marks(panel, Shading)
    row, column = np.unravel_index(ground.values.argmin(), ground.values.shape)
    assert np.linspace(*ground.across, ground.values.shape[1])[column] == pytest.approx(2.25, 0.1)
    assert np.linspace(*ground.up, len(ground.values))[::-1][row] == pytest.approx(0.7, 0.1)


def test_the_path_has_every_update_and_the_arrow_points_to_the_next():
    """Each update multiplies w₁ by 1 − 0.1·2 and w₂ by 1 − 0.1·18."""
    run = run_of("surface", 60, loss="w1^2 + 9*w2^2", weights="3,1", alpha="0.1")
    panel = panel_of("weights", run)
    path = np.unique(np.array(line(panel, "")).T, axis=0)[::-1]
    assert path == pytest.approx(np.array([(3 * 0.8**k, (-0.8) ** k) for k in range(61)]))
    (arrow,) = marks(panel, Arrow)
    right, up = np.subtract(arrow.end, arrow.start)
    assert right < 0
    assert up / right == pytest.approx(1.8 / 0.6)
    (lowest,) = marks(panel, Points, "minimum")
    assert (lowest.xs, lowest.ys) == pytest.approx((0, 0), abs=1e-6)


def test_the_path_is_the_same_step_by_step_as_after_a_jump():
    run = run_of("line", batch="2")
    for _ in range(9):
        panel_of("weights", run)
        complete(run.forward())
    jumped = run_of("line", 9, batch="2")
    assert (line(panel_of("weights", run), "") == line(panel_of("weights", jumped), "")).all()


def test_a_saddle_is_not_called_a_minimum():
    run = run_of("surface", loss="w1^2 - w2^2", weights="1,0")
    assert not marks(panel_of("weights", run), Points, "minimum")


def test_pinned_optimisers_are_told_apart_by_name():
    adam, momentum = (run_of("surface", 9, optimiser=name) for name in ("adam", "momentum"))
    xs, ys = line(panel_of("weights", adam, pinned=momentum), "pinned: momentum")
    assert (xs[-1], ys[-1]) == tuple(momentum.state.w)


def test_the_widest_gap_is_upright_between_two_upright_pairs():
    run = run_of(table((10, 10, 0), (10, 11, 0), (14, 10, 1), (14, 11, 1)))
    panel = panel_of("separability", run)
    assert line(panel, "widest gap")[0] == pytest.approx(12)
    assert set(line(panel, "margin")[0].round(6)) == {10, 14}
    assert "Widest gap 4 at w = (−6, 0.5, 0)" in plain(panel.text[0])


@pytest.mark.parametrize(("rows", "features"), [(6, 2), (50, 2), (300, 5), (30, 40), (3000, 3)])
def test_the_widest_gap_is_that_of_a_support_vector_machine(rows, features):
    random = np.random.RandomState(rows)
    X = random.normal(size=(rows, features))
    positive = X[:, 0] > np.median(X[:, 0])
    X[positive, 0] += 0.3
    machine = SVC(kernel="linear", C=1e6, tol=1e-7).fit(X + 5, positive)
    gap = widest_gap(X + 5, positive, 1)
    assert gap.width == pytest.approx(2 / np.linalg.norm(machine.coef_), 1e-3)
    assert gap.weights[1:] == pytest.approx(machine.coef_[0], abs=0.01)


def test_xor_has_no_gap():
    X = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    assert widest_gap(X, np.array([False, True, True, False]), 1) is None


def test_the_neuron_draws_a_typed_h_and_gives_its_slope():
    run = run_of("and", 1, h="z^3", weights="2,0,0", alpha="0.001")
    (curve,) = marks(panel_of("neuron", run, number=1), Curve)
    assert curve.ys == pytest.approx(curve.xs**3)
    assert {"z = 2 → h = 8", "z^3 12"} <= set(words(panel_of("neuron", run)))


XOR = {"rule": "network", "hidden": "2", "alpha": "1", "weights": "0,1,-1,0,-1,1,0,8,-8"}


def at_stage(kind, unit):
    run = run_of("xor", **XOR)
    step = run.step(1)
    moment = Moment(step, stages_of(step).places[kind, unit])
    return panel_of("network", run, moment=moment)


def test_the_diagram_and_the_neuron_show_the_same_moment():
    """On row 1, h = 0.5 and δ = −0.125, so h's weight 8 becomes 8 − 0.125·0.5."""
    run = run_of("xor", 1, **XOR)
    assert {"0.5", "−0.125", "8 → 7.938"} <= set(words(panel_of("network", run)))
    assert {"× w₁ = 8", "z = 0 → h = 0.5"} <= set(words(panel_of("neuron", run)))


def test_values_are_blank_until_their_stage():
    assert "0.5" not in words(at_stage("z", 0))
    assert words(at_stage("h", 0)).count("0.5") == 1
    assert "−0.125" not in words(at_stage("loss", 2))
    assert "−0.125" in words(at_stage("delta", 2))
    assert not any("→" in text for text in words(at_stage("delta", 1)))
    assert [text for text in words(at_stage("update", 0)) if "→" in text] == ["w₀ 0 → −0.25"]


@pytest.mark.parametrize(("kind", "is_below"), [("z", True), ("delta", False), ("update", True)])
def test_a_stage_lights_its_unit_and_the_wires_that_feed_it(kind, is_below):
    panel = at_stage(kind, 1)
    (card,) = [card for card in marks(panel, Card) if card.tint == "chosen"]
    assert card.unit == 1
    lit = np.concatenate([wires.path for wires in marks(panel, Lines) if wires.ink != "faint"])
    assert np.isnan(lit[:, 0]).sum() == (2 if is_below else 1)  # the pen lifts after each wire
    assert (np.nanmax(lit[:, 0]) <= card.across[0]) == is_below


def test_a_large_network_shows_only_the_chosen_units_wires():
    run = run_of("spirals", 1, rule="network", hidden="16,12")
    panel = panel_of("network", run, Room(200, 50), unit=4)
    lit = [wires for wires in marks(panel, Lines) if wires.ink != "faint"]
    assert sum(len(wires.path) for wires in lit) == 3 * (2 + 12)
    assert sum(len(wires.path) for wires in marks(panel, Lines)) < 3 * 16 * 12 / 2


def test_a_chosen_unit_is_shown_large_with_its_weights():
    panel = panel_of("network", run_of("xor", **XOR), number=1, unit=1)
    assert plain(panel.text[0]) == "a₂: w₀=0 w₁=−1 w₂=1"
    xs, ys = line(panel, "z = 0")
    assert xs == pytest.approx(ys)


def test_in_the_hidden_space_one_line_separates_xor():
    run = run_of("xor", **XOR | {"weights": "-5,10,10,-15,10,10,-5,10,-10"})
    panel = panel_of("hidden-space", run)
    (examples,) = marks(panel, Examples)
    assert examples.xs == pytest.approx([1 / (1 + exp(-z)) for z in (-5, 5, 5, 15)])
    assert not examples.wrong.any()
    xs, ys = line(panel, "boundary")
    assert xs - ys == pytest.approx(0.5)
