"""What the panes show of each kind of learner, and how they share the screen."""

import re
from copy import copy
from dataclasses import is_dataclass, replace
from itertools import groupby

import pytest
from screens import Screen

from perceptron_lab.data.reading.tables import read_table
from perceptron_lab.data.source import Source
from perceptron_lab.data.table import numeric_table
from perceptron_lab.lessons.lesson import course_lesson
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.run import Run
from perceptron_lab.text import brief_names
from perceptron_lab.ui import controls
from perceptron_lab.ui.actions import tutoring
from perceptron_lab.ui.first_problem import first_problem
from perceptron_lab.ui.panes.chart import column_values
from perceptron_lab.ui.screen import Audience, draw_screen, frame_for_window, frame_of
from perceptron_lab.ui.waiting import awaited_by
from perceptron_lab.views.history import error_history


def size_of(screen, name):
    spot = next(s for s in frame_of(screen.lab).spots if (s.kind, s.value) == ("pane", name))
    return spot.width, spot.height


def test_the_first_step_of_the_first_problem_mends_a_wrong_point():
    run = Run(first_problem())
    step, problem = run.step(1), run.setup.problem
    assert step.was_wrong and step.after.w.tolist() == [3, -3, 1]
    assert not hypothesis.count_wrong(problem, step.after.w, problem.X[:1], problem.F[:1])


@pytest.mark.parametrize(
    ("alpha", "said"), [(0.02, "α falls from 0.02"), (1.23456789e-4, "α falls")]
)
def test_a_long_file_name_gives_way_to_alpha(alpha, said):
    table = numeric_table("a_long_name_for_a_file.csv", ("x", "y"), [[1, 3], [2, 5], [3, 7.5]])
    screen = Screen(Source(table), rule="linear", alpha=alpha, decay=200).press("g :1000")
    assert f"{said}  " in screen.lines[0]


def test_classes_that_begin_alike_can_be_told_apart_on_a_small_screen():
    rows = "5.1,3.5,1.4,Iris-setosa\n7.0,3.2,4.7,Iris-versicolor\n6.3,3.3,6.0,Iris-virginica\n"
    screen = Screen(Source(read_table(f"a,b,c,species\n{rows * 2}".encode(), "iris.csv")))
    for pane in "data", "plot":
        assert all(start in screen.pane(pane) for start in ("set", "ver", "vir"))
    assert "setosa: a" in screen.pane("weights")


@pytest.mark.parametrize(
    ("names", "briefs"),
    [
        ("class_0,class_1,class_2", "0,1,2"),
        ("Type10,Type11,Type2", "10,11,2"),
        ("Grade A,Grade B,Grade C", "A,B,C"),
        ("RockHard,RockSoft,RockWet", "Hard,Soft,Wet"),
        ("shift -1,shift -2,shift -3", "-1,-2,-3"),
        ("pH 7.1,pH 7.2,pH 7.3", "7.1,7.2,7.3"),
        *((same, same) for same in ["cat,cow,camel", "-1,-2,-3", "0.1,0.2", "oak,oak red,oak tan"]),
    ],
)
def test_a_brief_name_loses_only_whole_words_that_every_class_has(names, briefs):
    assert brief_names(names.split(",")) == briefs.split(",")


def test_many_classes_are_named_and_edited_by_name():
    screen = Screen("iris", (160, 40), classes="all").press("g :51")
    assert "versicolor versicolor ✗→✓" in screen.pane("data")
    assert "says setosa is versicolor ✗" in screen.pane("log")
    assert "Row 51: 7, 3.2, 4.7, 1.4, versicolor" in screen.press("tab enter")
    assert "End the row with its class" in screen.press(":1,2,3,4,0")
    assert "▶" not in screen.press(":1,2,3,4,Virginica").pane("data")
    assert "51 1 2 3 4 virginica" in screen.pane("data")
    assert "51 1 2 3 4 setosa" in screen.press("o").pane("data")


def test_a_target_with_several_classes_gets_a_unit_for_each():
    screen = Screen("penguins").press("s t t enter :species escape")
    assert screen.lab.run.setup.settings.classes == ("Adelie", "Chinstrap", "Gentoo")


def test_a_kernel_shows_each_rows_count():
    """Every row of the first epoch is a mistake, and so is row 1 again."""
    screen = Screen("xor", kernel="(1+dot)^2").press("g :5")
    assert "count" in screen.pane("data") and "▶1 0 0 −2 −1" in screen.pane("data")
    assert "its count went down" in screen


def test_the_average_stands_beside_the_weights():
    """w₀ is −1 after each of three steps, and then 0."""
    screen = Screen(average=True).press("e")
    assert "average" in screen.pane("weights") and "w₀ 0 ▲ 1 −0.75" in screen.pane("weights")


def test_with_no_bias_there_is_no_w0():
    screen = Screen(x0=0).press("w :2,3 tab tab up enter :5")
    assert screen.lab.run.state.w.tolist() == [0, 5, 3]
    assert "w₀" not in screen.pane("weights")


def test_scaling_is_told_and_the_files_own_units_are_shown():
    """The rows lie on y = 1 + x/100."""
    rows = [(1000, 11), (2000, 21), (3000, 31), (5000, 51)]
    screen = Screen(Source(numeric_table("far", "xy", rows)), batch="all")
    assert "Standardised the features" in screen and "standardised" in screen.lines[1]
    assert "2 2000 21" in screen.pane("data")
    lines = screen.press("g :2000").pane("weights").splitlines()
    assert "unscaled" in lines[0] and " 1 " in lines[1] and " 0.01 " in lines[2]


def test_a_perceptron_that_never_converges_shows_its_best_weights():
    screen = Screen("xor", weights="-0.5,1,1").press("f")
    assert "best (−0.5, 1, 1)" in screen and "best 1/4" in screen


def test_a_surface_has_no_data_and_opens_in_weight_space():
    for screen in Screen("surface"), Screen().press("5 d end up up enter"):
        assert screen.lab.viewing.view == "weights"
        assert "∂Loss/∂w₂ = 3.6·w₂" in screen.pane("rule") and "Data" not in screen
    assert "no rows" in screen.press("n")


def test_a_new_point_is_classified_and_not_added():
    screen = Screen(weights="-3,2,2").press("X :1,3/4")
    assert "(1, 0.75) gives z = 0.5 and h = 1: class 1." in screen
    assert "4 rows" in screen
    assert "A point needs 2 numbers" in screen.press("X :1")


def test_a_key_shows_the_digits_in_full():
    screen = Screen(weights="1/3,0,0").press("space")
    assert "−0.6667 " in screen.pane("weights") and "−0.6667 " in screen.pane("log")
    screen.press("#")
    assert "−0.666666666667" in screen.pane("weights") and "−0.666666666667" in screen.pane("log")


def test_the_errors_history_has_a_scale():
    pane = Screen().press("f").pane("weights")
    assert "3/4┤" in pane and "0┤" in pane and "steps 0 to 24" in pane


@pytest.mark.parametrize("size", [(120, 36), (200, 55)])
def test_four_rows_take_little_of_a_large_screen(size):
    width, height = size_of(Screen(size=size), "data")
    assert width * height < size[0] * size[1] / 15


def test_a_zoomed_weights_pane_fills_its_width():
    assert "a₂₀.w₂" in Screen("xor", (160, 40), hidden=20).press("tab tab z").pane("weights")


def test_a_rejected_entry_is_marked():
    screen = Screen().press("l enter :0.9")
    assert "✗ 0.9" in screen and "nswer: 0.9" not in screen


def test_an_h_that_is_close_to_f_is_not_shown_as_f():
    """σ(8) = 0.999665, so δ = (1 − h)·h·(1 − h) = 1.12e−7."""
    screen = Screen("or", rule="sigmoid", weights="8,0,0", order="2,1,3,4").press("space")
    assert "(1 − 0.99966)" in screen.pane("log") and "(1 − 1)" not in screen.pane("log")


def test_a_small_h_keeps_clear_of_its_f():
    table = numeric_table("marks", ["a", "b", "f"], [[34.62, 78.02, 0], [60.18, 86.31, 1]] * 50)
    screen = Screen(Source(table), rule="sigmoid", weights="-6,0,0")  # σ(−6) = 0.0025
    assert "00.00" not in screen.pane("data") and " 0 0 ✓" in screen.pane("data")


def test_a_regression_on_many_features_starts_with_its_rows_on_the_page():
    """Every h is 0, and every f is far above that."""
    screen = Screen("iris", target="sepal_length")
    assert "off the page" not in screen and screen.pane("plot").count("●") > 10


def test_a_falling_alpha_is_put_briefly_where_its_formula_would_be_cut():
    screen = Screen("noisy-line", alpha=0.02, decay=200_000).press("g :1000")
    assert "α falls from 0.02" in screen.lines[0]


def state_of(lab):
    """Every field of the lab and of its parts, with copies of their lists."""
    parts = [lab, lab.run, *filter(is_dataclass, vars(lab).values())]
    fields = [item for part in parts for item in vars(part).items()]
    return [(name, copy(value) if isinstance(value, list) else value) for name, value in fields]


@pytest.mark.parametrize("view", ["plot", "weights", "error", "neuron", "separability"])
def test_drawing_leaves_the_lab_as_it_is_and_the_next_tick_fetches_what_it_lacks(view):
    lab = controls.new_lab(first_problem(), Screen().lab.style)
    lab.viewing.view = view
    before = state_of(lab)
    frame = draw_screen(lab, 120, 36, ascii=False)
    solver = lab.run.segment.facts.separability
    assert state_of(lab) == before
    assert solver in awaited_by(frame) and solver.thread is None
    frame_of(lab)
    lab.tick()
    assert solver.thread is not None


@pytest.mark.parametrize("steps", [40, 400, 40_000])
def test_the_errors_chart_shows_a_swing_from_step_to_step(steps):
    """w goes 1, −2, 1, −2, …, since the slope is 3 or −3 and α is 1. The loss goes 3, 6, 3, 6."""
    screen = Screen("surface", loss="3*abs(w1)", weights="1", alpha=1).press(f"g :{steps}")
    top_line = next(line for line in screen.pane("weights").splitlines() if "6┤" in line)
    assert top_line.count("╭") >= 10


def test_the_h_axis_of_a_regression_changes_once_to_match_that_of_f():
    screen = Screen("iris", target="sepal_length")
    seen = [frame_of(screen.press("space").lab).find("axes").value for _ in range(160)]
    opening, final = (axes for axes, _ in groupby(seen))
    assert opening.up[0] < 0 and final.up == final.across


def test_rows_whose_h_is_off_the_page_stand_at_its_edge():
    screen = Screen("iris", target="sepal_length").press("w :90,0,0,0")
    assert "150 of 150 are off the page" in screen and screen.pane("plot").count("▲") > 10


def test_in_a_narrow_diagram_nothing_touches_a_weight_or_could_be_read_as_its_sign():
    screen = Screen("xor", rule="network", hidden=2, alpha=2, seed=1).press("g :7")
    for _ in range(13):
        plot = screen.press(".").pane("plot")
        assert not re.search("[⠁-⣿→][−w0-9]", plot)


def test_the_wheel_does_nothing_over_a_page_of_text():
    screen, lesson = Screen(), course_lesson(0)
    page = replace(lesson.pages[0], text="# Only words")
    tutoring.begin(screen.lab, replace(lesson, pages=(page,)))
    before = screen.settle().text
    controls.scroll(screen.lab, 40, 8, by=1)
    assert "Only words" in before and screen.text == before


def test_a_frame_for_another_window_has_the_lab_fetch_what_it_lacks():
    lab = controls.new_lab(first_problem(), Screen().lab.style)
    frame_for_window(lab, 100, 30, False, Audience([], "`q` quit"))
    assert lab.jobs.awaited == [lab.run.segment.facts.separability]


@pytest.mark.parametrize("steps", [7, 40, 70, 400])
def test_the_errors_chart_shows_no_swing_where_there_is_none(steps):
    """Each step multiplies w by 1 − 2α, so the loss only falls."""
    lab = Screen("surface", loss="w1^2", weights="1", alpha=0.01).press(f"g :{steps}").lab
    while not (past := error_history(lab.run, 150, with_swings=True)).is_whole:
        pass
    for columns in (5, 20, 150):
        values = column_values(past, columns).tolist()
        assert values == sorted(values, reverse=True)
        assert (values[0], values[-1]) == pytest.approx((1, 0.98 ** (2 * steps)))


def test_in_ascii_a_units_delta_keeps_clear_of_its_value():
    assert "d -0.0217" in Screen("xor", hidden=2, alpha=2, seed=1).press("g :8 V 5 D D")
