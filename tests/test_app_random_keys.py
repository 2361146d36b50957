"""No keys, data or weights can crash the app."""

import random
import tomllib

import numpy as np
import pytest
from screens import Screen

from perceptron_lab.data.source import Source
from perceptron_lab.data.table import numeric_table
from perceptron_lab.saved.loading import load
from perceptron_lab.saved.saving import saved_text
from perceptron_lab.ui import controls
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.cells.wire import Wire
from perceptron_lab.ui.screen import frame_of


def table(*rows, names=("x1", "x2", "f")):
    return Source(numeric_table("awkward", names, rows))


WIDE = np.random.RandomState(0).normal(size=(12, 7))
STARTS = {
    "gate": ("and", {}),
    "no rows": ("blank", {}),
    "no rows, a line": ("blank-line", {}),
    "one row": (table((1, 2, 1)), {}),
    "one class": (table((0, 1, 0), (1, 0, 0), (2, 2, 0)), {}),
    "identical points": (table((3, 3, 0), (3, 3, 1), (3, 3, 1)), {}),
    "all zero": (table((0, 0, 0, 0), (0, 0, 0, 1), names="abcf"), {}),
    "huge": (table((1e30, -1e30, 1), (-1e30, 1e29, 0)), {"weights": "1e30,-1e30,1e30"}),
    "tiny": (table((1e-300, 0, 1), (0, 1e-310, 0)), {"weights": "1e-300,0,1e-320"}),
    "timestamps": (table((1.7e9, 1), (1.7e9 + 1, 3), (1.7e9 + 2, 4.5), names="xy"), {}),
    "diverging": ("line", {"alpha": "1e6"}),
    "diverging batch": ("iris", {"target": "petal_width", "alpha": "1e9", "batch": "2"}),
    "diverging relu": ("line", {"hidden": "3,3,3", "activation": "relu", "alpha": "1e4"}),
    "one feature": ("iris", {"features": "petal_length", "pocket": True, "test": "0.3"}),
    "products": ("xor", {"features": "x1,x2,x1*x2", "scale": True, "x0": "0"}),
    "two outputs": (table(*WIDE, names="abcdeyz"), {"target": "y,z", "batch": "5"}),
    "awkward names": (table((0, 1, 0), (1, 0, 1), names=("[/x]日本語" * 9, "é😀", "`f`")), {}),
    "many classes": ("iris", {"classes": "all", "average": True}),
    "softmax network": ("penguins", {"classes": "all", "hidden": "3", "optimiser": "adam"}),
    "softmax batch": ("iris", {"classes": "all", "rule": "sigmoid", "batch": "7", "l2": "0.1"}),
    "signed, no bias": ("or", {"rule": "signed", "x0": "0", "margin": "1"}),
    "hebb": ("and", {"rule": "hebb", "order": "2,4,1,3"}),
    "passive-aggressive": ("separable", {"rule": "passive-aggressive"}),
    "kernel": ("xor", {"kernel": "(1+dot)^2"}),
    "kernel classes": ("iris", {"kernel": "exp(-distance^2)", "classes": "all"}),
    "momentum": ("line", {"optimiser": "momentum", "l1": "0.1"}),
    "scaled target": ("anscombe2", {"hidden": "2"}),
    "typed loss": ("and", {"loss": "max(0, -f*z) - 1", "labels": "pm1"}),
    "typed update": ("xor", {"update": "v = v + 1; w = w*v - log(w) + x*delta"}),
    "surface": ("surface", {"optimiser": "adam"}),
    "surface of one weight": ("surface", {"loss": "-w1^3"}),
    "cloud": ("overlapping", {"labels": "pm1", "tie": "mistake", "fixed_bias": True}),
}
TYPED = [
    "0",
    "1",
    "-1",
    "2",
    "7",
    "1e30",
    "1e-300",
    "1/3",
    "0,0,0",
    "1,2",
    "1,2,1",
    "x",
    "",
    "1e30,1,1",
    "+ 1",
    "*z",
    "1,2,3,4,setosa",
]
SIZES = [(80, 24), (60, 20), (61, 45), (120, 36), (200, 21), (30, 9), (1, 1)]
SEEDS = range(1)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("start", STARTS)
def test_random_keys(start, seed):
    dice, (data, settings) = random.Random(f"{start}{seed}"), STARTS[start]
    look = TerminalStyle(dice.choice(["true", "256", "16", "none"]), ascii=dice.random() < 0.3)
    lab, wire = Screen(data, style=look, **settings).lab, Wire()
    # Keys that write files, or would swap the awkward data for tame ones, are tested elsewhere.
    keys = [
        name for key in lab.keys for name in key.names if name not in "SEOKdlq" and name != "ctrl+c"
    ]
    keys += (
        ["space"] * 12
        + ["."] * 14
        + [","] * 4
        + ["b", "n", "x"] * 3
        + ["v"] * 8
        + ["enter", "escape", "down", "tab"] * 3
    )
    for _ in range(220):
        roll, (width, height) = dice.random(), lab.size
        x, y = dice.randrange(width), dice.randrange(height)
        if lab.dialogs and roll < 0.5:
            controls.paste(lab, dice.choice(TYPED))
            controls.press(lab, dice.choice(["enter", "enter", "escape"]))
        elif roll < 0.03:
            controls.resize(lab, *dice.choice(SIZES))
        elif roll < 0.12 and y < height - 1:
            controls.click(lab, x, y, dice.randint(1, 3))
            controls.drag(lab, x + 3, y - 1, True)
            controls.scroll(lab, x, y, dice.choice([-1, 1]))
        else:
            controls.press(lab, dice.choice(keys))
        lab.tick()
        frame = frame_of(lab)
        sent = wire.update(frame, lab.style)
        assert frame.chars.shape == lab.size[::-1]
        assert sent.isascii() or not look.ascii
        assert np.isfinite(lab.run.state.w).all()
    lab.stop()
    run = lab.run
    text = "".join(saved_text(run.experiment, run.state.step, run.applied))
    again = load(tomllib.loads(text)).experiment
    assert again.edits == run.experiment.edits
    assert np.array_equal(again.setup.problem.X, run.experiment.setup.problem.X)
