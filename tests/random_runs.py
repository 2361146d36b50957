"""Seeded runs of every kind, with edits of every kind."""

import random

from command_line import start

from perceptron_lab.errors import InputError
from perceptron_lab.experiment.edits import Edit
from perceptron_lab.work import complete

CHOICES = {
    "alpha": [0.01, 0.1, 1, -0.1],
    "decay": [10, "none"],
    "batch": [2, 3, "all"],
    "mean": [True],
    "order": ["shuffled"],
    "seed": [1, 2**32 - 1],
    "tie": ["negative", "mistake"],
    "x0": [-1, 0],
    "fixed_bias": [True],
    "pocket": [True],
    "scale": [True],
    "test": [0.25],
    "activation": ["tanh", "relu"],
    "hidden": ["2", "3,2"],
    "average": [True],
    "optimiser": ["momentum", "adam"],
    "l2": [0.1],
}


def random_start(draw):
    name = draw.choice(["and", "xor", "majority", "moons", "iris", "line", "noisy-line", "blank"])
    settings = {key: draw.choice(among) for key, among in CHOICES.items() if draw.random() < 0.3}
    rules = ["linear", "network"]
    if "line" not in name:
        rules += ["perceptron", "perceptron", "sigmoid", "signed", "passive-aggressive"]
        settings |= draw.choice([{}, {"labels": "pm1"}, {"loss": "log"}])
    if name in ("xor", "moons") and draw.random() < 0.5:
        settings["features"] = "x2,x1*x2,x1^2"
    if name == "iris" and draw.random() < 0.7:
        settings["classes"] = "all"
    if draw.random() < 0.2:
        settings["delta"] = "(f - h)/xx if xx else 0"
    if name == "blank":
        settings.pop("test", None)
    return start(name, rule=draw.choice(rules), size=8, **settings)


def random_edit(draw, run):
    data, step = run.setup.data, run.state.step
    kind = draw.choice(["alpha", "weights", "add", "add", "change", "delete"])
    if kind == "alpha":
        return Edit(step, kind, (draw.choice([0.01, 0.05, 1 / 3]),))
    if kind == "weights":
        return Edit(step, kind, tuple(draw.uniform(-1, 1) for _ in run.state.w))
    target = draw.choice(data.classes.codes) if data.classes else draw.random()
    point = (*(round(draw.uniform(-2, 2), 1) for _ in data.inputs), target)
    row = 0 if kind == "add" else draw.randrange(len(data) + 1)
    return Edit(step, kind, () if kind == "delete" else point, row)


def random_run(seed):
    draw = random.Random(seed)
    run = random_start(draw)
    for _ in range(draw.randrange(6)):
        complete(run.go(run.state.step + draw.choice([0, 1, 3, 8])))
        edit = random_edit(draw, run)
        try:
            run.edit(edit)
        except InputError:
            assert edit.row == len(run.setup.data)
    complete(run.go(run.state.step + draw.randrange(12)))
    return run


def whole_state(run):
    state = run.state
    arrays = (
        state.w,
        state.total,
        state.best,
        state.memories,
        state.weight_sum,
        run.setup.data.cells,
    )
    counts = state.step, state.epoch, state.place, state.updates, run.applied
    return *counts, state.best_error, *(array.tolist() for array in arrays), run.ending
