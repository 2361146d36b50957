"""How each screen looks. After a change that is meant, run pytest --snapshot-update, and look."""

import pytest
from screens import Screen

from perceptron_lab.ui.app import LabApp
from perceptron_lab.ui.look import TerminalStyle

SMALL, LARGE = (80, 24), (140, 42)
SCREENS = {
    "start": ("and", SMALL, "", {}),
    "update": ("and", SMALL, "g :5", {}),
    "update large": ("separable", LARGE, "u u u", {}),
    "many features": ("iris", SMALL, "u u u u", {}),
    "one feature": ("iris", SMALL, "f", {"features": "petal_length"}),
    "batch": ("line", SMALL, "e e space", {"batch": "all", "alpha": 0.01}),
    "predicted against actual": ("iris", SMALL, "e", {"target": "petal_width", "alpha": 0.005}),
    "sigmoid": ("moons", SMALL, "e", {"rule": "sigmoid", "alpha": 0.5}),
    "network large": ("xor", LARGE, "g :2000", {"rule": "network", "alpha": 2}),
    "weight space": ("noisy-line", SMALL, "g :900 v", {"batch": "all", "alpha": 0.005}),
    "error pinned": ("noisy-line", SMALL, "e e k s a enter :0.05 escape e e V 3", {"alpha": 0.01}),
    "neuron": ("and", SMALL, "g :7 V 4", {}),
    "diagram": ("xor", SMALL, "space V 5", {"hidden": 2, "alpha": 2}),
    "margin": ("separable", SMALL, "f V 5", {}),
    "witness": ("xor", SMALL, "V 5", {}),
    "least squares": ("line", SMALL, "V 5", {"alpha": 0.01}),
    "cursor": ("blank", SMALL, "c n right right right up N left", {}),
    "predicting": ("and", SMALL, "space i space :1", {}),
    "lesson": ("and", SMALL, "l enter", {}),
    "settings": ("and", SMALL, "s down enter", {}),
    "data picker": ("and", SMALL, "d", {}),
    "saving": ("and", SMALL, "S", {}),
    "exporting": ("and", SMALL, "E", {}),
    "help": ("and", SMALL, "?", {}),
    "light": ("and", SMALL, "g :5 T", {}),
    "ascii without colour": ("and", SMALL, "g :5", {"look": TerminalStyle("none", ascii=True)}),
    "too small": ("and", (40, 10), "", {}),
}


@pytest.mark.parametrize("name", SCREENS, ids=lambda name: name.replace(" ", "-"))
def test_screen(snap_compare, name):
    data, size, keys, settings = SCREENS[name]
    screen = Screen(data, size, **settings).press(keys)

    async def drawn(pilot):
        while screen.lab.frame is None or pilot.app.pacer.shown is not screen.lab.frame:
            screen.settle()
            await pilot.pause(0.01)

    assert snap_compare(LabApp(screen.lab), terminal_size=size, run_before=drawn)
