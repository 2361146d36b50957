"""The plot never lies, and the other views say what is so."""

import re

import numpy as np
import pytest
from screens import Screen

from perceptron_lab.data.source import Source
from perceptron_lab.data.table import numeric_table
from perceptron_lab.ui.cells.braille import is_braille
from perceptron_lab.ui.cells.palette import GROUND, INK
from perceptron_lab.ui.cells.wire import as_text
from perceptron_lab.ui.screen import frame_of
from perceptron_lab.ui.views.axes import Axes
from perceptron_lab.ui.views.strokes import patterns_of


def page_of(screen, kind="page"):
    frame = frame_of(screen.lab)
    spot = frame.find(kind)
    return frame.part(spot.x, spot.y, spot.width, spot.height), spot.value


def drawn_in(page, axes, ink):
    """The x and y of the cells that hold a line in this ink."""
    rows, columns = np.nonzero(is_braille(page.chars) & (page.inks == INK[ink]))
    return axes.centre_of(columns, rows)


@pytest.mark.parametrize("seed", range(12))
def test_the_line_and_the_tint_are_where_the_weights_put_them(seed):
    random = np.random.RandomState(seed)
    w = random.uniform(-1, 1, 3).round(2) * [0.05, 1, 1] + [0, 0, 0.2]
    screen = Screen("overlapping", (120, 36), seed=seed, weights=w.tolist())
    page, axes = page_of(screen)
    cell = np.abs(w[1:]) @ axes.cell
    xs, ys = drawn_in(page, axes, "line")
    assert len(xs) > 5
    assert np.abs(w[0] + w[1] * xs + w[2] * ys).max() <= cell
    xs, ys = axes.centre_of(*np.meshgrid(np.arange(page.width), np.arange(page.height)))
    z = w[0] + w[1] * xs + w[2] * ys
    clear = np.abs(z) > cell
    assert ((page.grounds == GROUND["side"]) == (z > 0))[clear].all()


def test_a_linear_unit_on_and_has_its_boundary_at_a_half():
    page, axes = page_of(Screen(size=(120, 36)).press("2 f"))
    xs, ys = drawn_in(page, axes, "line")
    assert np.abs(-0.25 + 0.5 * xs + 0.5 * ys - 0.5).max() < 0.1


def test_standardised_features_are_plotted_in_the_datas_own_units():
    """Standardised, 0 and 1 become −1 and 1, so w₁·x₁ = 0 lies at x₁ = ½."""
    xs, _ = drawn_in(*page_of(Screen(scale=True, weights="0,1,0")), "line")
    assert np.abs(xs - 0.5).max() < 0.1


def test_squares_give_a_circle():
    screen = Screen("circles", (120, 36), features="x1^2,x2^2", weights="4,-1,-1")
    assert np.abs(np.hypot(*drawn_in(*page_of(screen), "line")) - 2).max() < 0.3


def test_axes_hold_still_during_a_run():
    screen = Screen("overlapping")
    assert page_of(screen)[1] == page_of(screen.press("g :777"))[1]


@pytest.mark.parametrize(
    ("weights", "said"),
    [
        ("0,0,0", "the weights are all 0"),
        ("1,0,0", "h is the same everywhere"),
        ("99,1,1", "off the page"),
    ],
)
def test_it_says_when_there_is_no_line(weights, said):
    assert said in Screen(weights=weights).pane("plot")


def test_the_boundary_before_an_update_stays():
    screen = Screen().press("g :5")
    assert "before this step" in screen.pane("plot")
    assert " now " in screen.pane("plot")
    assert "before" not in screen.press("g :7").pane("plot")


@pytest.mark.parametrize("data", ["majority", "iris", "sonar"])
def test_with_many_features_a_clean_run_has_each_class_on_its_side(data):
    page, axes = page_of(Screen(data, (120, 36)).press("f"), "axes")
    middle = axes.cell_of(0, 0)[0]
    left, right = (set(as_text(side.copy())) for side in np.hsplit(page.chars, [middle]))
    assert left & set("○●◐⊗✘") == {"○"}
    assert right & set("○●◐⊗✘") == {"●"}


def test_a_pair_of_features_is_called_a_slice():
    plot = Screen("iris", (120, 36)).press("e A p enter end enter").pane("plot")
    for words in ("a slice", "petal_length", "petal_width"):
        assert words in plot


def test_a_point_in_both_classes_shows_as_both():
    table = numeric_table("t", ("a", "b", "f"), [(1, 1, 0), (1, 1, 1), (2, 3, 1)])
    assert Screen(Source(table), (120, 36)).pane("plot").count("◐") == 2  # with the legend's


def test_regression_shows_its_goal_and_residuals():
    screen = Screen("line", (120, 36), weights="3,0")
    assert "least squares" in screen.pane("plot")
    xs, _ = drawn_in(*page_of(screen), "faint")
    assert set(xs.round()) == {1, 3, 4}  # row 2 has f = 3, and so no residual


def test_least_squares_shows_the_sums():
    screen = Screen("line").press("V 5")
    assert "(4·47 − 10·16) / (4·30 − 10²) = 1.4" in screen
    assert "(16 − 1.4·10) / 4 = 0.5" in screen


def test_separability_gives_the_bound_or_the_witness():
    """For AND the best w is (−3, 2, 2), so γ² = 1/17 and R² = 3."""
    assert "(R/γ)² = 51 updates; 11 so far" in Screen(size=(160, 40)).press("f V 5")
    screen = Screen("xor").press("V 5")
    assert "Rows 1, 2, 3, 4 alone prove it" in screen
    assert screen.pane("plot").count("(") == 4


def test_the_neuron_shows_this_steps_numbers_and_both_slopes():
    """At z = −1 a sigmoid's slope is e/(1 + e)² = 0.197."""
    plot = Screen().press("g :7 V 4").pane("plot")
    for words in ("z = −1 → h = 0", "threshold 0", "sigmoid 0.197"):
        assert words in plot


def test_weight_space_shows_the_minimum_and_a_runaway():
    assert Screen("line", batch="all").press("v e").pane("plot").count("◆") == 2
    assert "left the page" in Screen("line", batch="all", alpha=0.07).press("v g :200")
    assert "↑ w₀" in Screen("iris").press("v A end enter enter")


@pytest.mark.parametrize(("settings", "name"), [({}, "true"), ({"test": 0.3}, "held-out")])
def test_the_error_view_names_the_unseen_error(settings, name):
    assert f"┈ {name}" in Screen("moons", **settings).press("e V 3").pane("plot")


def test_a_pinned_run_shows_beside_the_next():
    screen = Screen(size=(120, 36)).press("f k s a enter :0.5 t left escape f")
    assert "pinned: α = 1" in screen.pane("plot")
    for keys in ("V 2", "V 3"):
        assert "pinned" in screen.press(keys).pane("plot")
    assert "pinned" not in screen.press("k").pane("plot")


def test_the_network_diagram_has_every_unit_and_weight():
    weights = "1,2,3,4,5,6,7,8,9"
    plot = Screen("xor", (120, 36), hidden=2, weights=weights).press("V 5").pane("plot")
    for words in (
        "x₁",
        "x₂",
        "a₁",
        "a₂",
        "h",
        "w₀ 1",
        "w₀ 4",
        "w₀ 7",
        *["2 ", "3 ", "5 ", "6 ", "8 ", "9 "],
    ):
        assert words in plot


def test_a_stroke_from_far_outside_is_cut_to_the_page():
    path = np.array([[-1e300, 1.6], [1e300, 1.6], [np.nan, np.nan], [9, 9], [9, 20]])
    found = patterns_of(Axes((0, 4), (0, 3), 4, 3), path)
    assert found.tolist() == [[0] * 4, [ord("⠒") & 0xFF] * 4, [0] * 4]


@pytest.mark.parametrize("data", ["iris", "sonar", "majority", "penguins", "banknote"])
def test_no_point_breaks_up_the_remark(data):
    assert re.search("no boundary(: the weights are all 0)? ", Screen(data).pane("plot"))


def test_the_plot_of_many_features_says_what_it_is():
    assert "each point's distance to the boundary" in Screen("iris")


@pytest.mark.parametrize("learner", "2345")
def test_the_best_margin_is_drawn_whatever_the_learner(learner):
    """For AND the best w is (−3, 2, 2)."""
    screen = Screen(size=(120, 36)).press(learner)
    screen.lab.viewing.view = "separability"
    xs, ys = drawn_in(*page_of(screen.press("space")), "line")
    assert len(xs) > 5
    assert np.abs(xs + ys - 1.5).max() < 0.2


def test_a_blank_set_opens_on_its_plot():
    assert "place some points" in Screen().press("v d b b enter")
