"""How each screen looks after some keys. After a change that is meant, run pytest
--snapshot-update; python docs/screenshots.py FOLDER then draws them all, for you to look at.

A snapshot holds the characters, then a letter for each one's ink and one for its ground.
"""

import re
from string import ascii_letters, digits

import pytest
from screens import Screen
from syrupy.extensions.image import SVGImageSnapshotExtension
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from perceptron_lab.ui.cells.canvas import SPACE
from perceptron_lab.ui.cells.picture import picture
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.cells.wire import as_text
from perceptron_lab.ui.screen import frame_of

SMALL, LARGE = (80, 24), (140, 42)
XOR = {"rule": "network", "hidden": 2, "alpha": 2, "seed": 1}
ZIGZAG = {"batch": "all", "alpha": 0.0115}
STAGES = ["z-a1", "a1", "z-a2", "a2", "z-h", "h", "loss", "delta-h", "delta-a1", "delta-a2"]
STAGES += ["update-a1", "update-a2", "update-h"]

# name: data, keys, settings. Of these, only the view's pane is kept, at both sizes.
VIEWS = {
    "plot": ("separable", "u u u", {}),
    "many-features": ("iris", "u u u u", {}),
    "one-feature": ("iris", "f", {"features": "petal_length"}),
    "three-classes": ("iris", "e e e", {"classes": "all", "rule": "sigmoid"}),
    "ten-classes": ("digits", "g :300", {}),
    "kernel": ("circles", "e e", {"kernel": "(1+dot)^2"}),
    "margin": ("separable", "e e", {"rule": "signed", "margin": 3}),
    "regression": ("line", "e space", {"alpha": 0.02}),
    "predicted-against-actual": ("iris", "e", {"target": "petal_width", "alpha": 0.005}),
    "sigmoid": ("moons", "e", {"rule": "sigmoid", "alpha": 0.5}),
    "weight-space": ("noisy-line", "g :300 v", ZIGZAG),
    "surface": ("surface", "g :20", {"optimiser": "momentum"}),
    "error-pinned": ("noisy-line", "e e k s a enter :0.05 escape e e V 3", {"alpha": 0.01}),
    "neuron": ("and", "g :7 V 4", {}),
    "network": ("xor", "g :2001 V 5", XOR),
    "chosen-unit": ("spirals", "e y y", {"rule": "network"}),
    "hidden-space": ("xor", "g :2001 V 6", XOR),
    "weight-pictures": ("digits", "g :300 V 6", {}),
    "widest-gap": ("separable", "f V 5", {}),
    "witness": ("xor", "V 5", {}),
    "least-squares": ("line", "V 5", {"alpha": 0.01}),
}
# These are kept whole, at 80×24.
SCREENS = {
    "start": ("and", "", {}),
    "batch": ("line", "e e space", {"batch": "all", "alpha": 0.01}),
    "cursor": ("blank", "c n right right right up N left", {}),
    "predicting": ("and", "space i space :1", {}),
    "lesson": ("and", "l enter", {}),
    "settings": ("and", "s down enter", {}),
    "data-picker": ("and", "d", {}),
    "saving": ("and", "S", {}),
    "exporting": ("and", "E", {}),
    "help": ("and", "?", {}),
    "ascii": ("and", "g :5 D D", {}),
    **{f"unit-{name}": ("and", "g :4" + " ." * k, {}) for k, name in enumerate("zhdu", 1)},
    **{f"stage-{name}": ("xor", "g :7" + " ." * k, XOR) for k, name in enumerate(STAGES, 1)},
}
# These are kept as pictures.
IN_COLOUR = {
    "dark": ("and", "g :5", {}),
    "light": ("xor", "g :7 T . . . .", XOR),
    "blocks": ("and", "g :5", {"style": TerminalStyle("true", braille=False)}),
}


class TextFile(SingleFileSnapshotExtension):
    file_extension, _write_mode = "txt", WriteMode.TEXT


def screen_after(case, size):
    data, keys, settings = case
    return Screen(data, size, **settings).press(keys)


def written(canvas):
    def letters(codes):
        text = "".join((" " + ascii_letters + digits + "αβγδεζηθικλμνξ")[code] for code in codes)
        return re.sub(r"(.)\1{4,}", lambda run: f"{run[1]}<{len(run[0])}>", text.rstrip())

    inks = (canvas.inks + 1) * (canvas.chars != SPACE)
    lines = [as_text(row.copy()).replace("\0", "").rstrip() for row in canvas.chars]
    return "\n".join([*lines, *map(letters, inks), *map(letters, canvas.grounds)]).rstrip() + "\n"


@pytest.mark.parametrize("name", VIEWS)
def test_view(snapshot, name):
    panes = []
    for size in SMALL, LARGE:
        frame = frame_of(screen_after(VIEWS[name], size).lab)
        pane = next(spot for spot in frame.spots if (spot.kind, spot.value) == ("pane", "plot"))
        panes.append(written(frame.part(pane.x, pane.y, pane.width, pane.height)))
    assert "\n".join(panes) == snapshot(extension_class=TextFile)


@pytest.mark.parametrize("name", SCREENS)
def test_screen(snapshot, name):
    frame = frame_of(screen_after(SCREENS[name], SMALL).lab)
    assert written(frame) == snapshot(extension_class=TextFile)


@pytest.mark.parametrize("name", IN_COLOUR)
def test_in_colour(snapshot, name):
    lab = screen_after(IN_COLOUR[name], SMALL).lab
    assert picture(frame_of(lab), lab.style) == snapshot(extension_class=SVGImageSnapshotExtension)
