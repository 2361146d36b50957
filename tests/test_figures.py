"""Figures for notes and slides: from Python, the figure command, and the app."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from screens import Screen
from test_views import run_of, table

from perceptron_lab.cli.main import carry_out
from perceptron_lab.errors import InputError
from perceptron_lab.figures import figure
from perceptron_lab.figures.encoding import still
from perceptron_lab.figures.slides import film_of, slide_of
from perceptron_lab.work import complete

NETWORK = {"rule": "network", "hidden": "2"}


def test_a_figure_has_axes_a_legend_the_boundary_and_the_update():
    """Step 5 of AND takes w from (0, 1, 1) to (−1, 1, 1)."""
    drawn = figure(run_of("and", 5), "plot")
    (axes,) = drawn.axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("x₁", "x₂")
    assert {"now", "before this step", "wrong"} <= {t.get_text() for t in drawn.legends[0].texts}
    (now,) = [
        line for line in axes.lines if line.get_linestyle() == "-" and len(line.get_xdata()) > 1
    ]
    assert np.nanmax(np.abs(now.get_xydata().sum(axis=1) - 1)) < 1e-9
    update = r"w \leftarrow (0,\ 1,\ 1) + 1 \cdot (1,\ 0,\ 0) \cdot ({-1}) = ({-}1,\ 1,\ 1)"
    assert f"${update}$" in [text.get_text() for text in drawn.texts]


@pytest.mark.parametrize(
    ("data", "view", "settings"),
    [("iris", "plot", {"classes": "all", "optimiser": "adam"}), ("surface", "weights", {}),
     ("noisy-line", "error", {"batch": "5", "mean": True, "l1": "0.1"}),
     ("and", "neuron", {"rule": "signed"}), ("xor", "network", NETWORK),
     ("xor", "hidden-space", NETWORK), ("digits", "weight-pictures", {}),
     ("and", "separability", {"update": "my_v = my_v/2 + push; w = w + abs(my_v)^1.5"}),
     ("line", "least-squares", {})],
)  # fmt: skip
def test_every_view_can_be_drawn(data, view, settings):
    assert still(slide_of(run_of(data, 5, **settings), view), "png", 20).startswith(b"\x89PNG")


def test_a_users_names_are_never_read_as_mathematics():
    name = r"$\cost$ in $"
    run = run_of(table((1, 2), (2, 3.5), (3, 4), names=(name, "y")))
    assert name.encode() in still(slide_of(run, "plot"), "svg")


@pytest.mark.parametrize(("view", "said"), [("plots", "not one of"), ("hidden-space", "a network")])
def test_a_view_that_cannot_be_drawn_says_why(view, said):
    with pytest.raises(InputError, match=said):
        figure(run_of("and"), view)


def test_a_short_film_has_each_update_and_leaves_the_run_where_it_was():
    run = run_of("and", 7)  # which updates at steps 1, 4, 5 and 6
    slides = complete(film_of(run, "plot"))
    assert [slide.place for slide in slides] == [f"step {k}" for k in (0, 1, 4, 5, 6, 7)]
    assert run.state.step == 7


@pytest.mark.parametrize(("suffix", "start"), [("pdf", b"%PDF"), ("SVG", b"<?xml")])
def test_the_command_writes_the_format_that_the_name_ends_in(tmp_path, suffix, start):
    path = tmp_path / f"and.{suffix}"
    assert carry_out(["figure", "and", "--view", "weights", "--out", str(path)]) == 0
    assert path.read_bytes().startswith(start)


def test_the_command_makes_a_film(tmp_path):
    assert carry_out(["figure", "and", "--steps", "4", "--out", str(tmp_path / "and.gif")]) == 0
    with Image.open(tmp_path / "and.gif") as film:
        assert film.n_frames == 3


@pytest.mark.parametrize(
    ("arguments", "said"),
    [("", "needs a file"), ("--out a.jpg", ".png, .svg"), ("--out kept.png", "exists"),
     ("--view least-squares --out a.png", "linear unit"), ("--unit a9 --out a.png", "one of: h")],
)  # fmt: skip
def test_the_command_refuses_with_the_cause(tmp_path, monkeypatch, capsys, arguments, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kept.png").write_text("mine")
    assert carry_out(["figure", "and", *arguments.split()]) == 2
    assert said in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_app_exports_the_view_on_the_screen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    screen = Screen("xor", **NETWORK).press("space y E f down enter enter")
    assert "Written to" in screen
    assert "a₁: w₀=" in (tmp_path / "xor-network.svg").read_text("utf-8")


def test_matplotlib_is_not_loaded_until_a_figure_is_drawn():
    modules = "perceptron_lab.cli.main, perceptron_lab.desktop.desk, perceptron_lab.figures"
    program = f"import sys, {modules}; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
