"""The film of the app at the top of the README: each frame is the real screen after some keys."""

from hashlib import sha256

import numpy as np
from PIL import Image
from screens import Screen
from screenshots import screenshot

from perceptron_lab.ui.screen import frame_of

SIZE, COLOURS = (100, 30), 160
XOR = {"rule": "network", "hidden": 2, "alpha": 2, "seed": 1}
# Each scene has data, settings, the keys that set it up, and then for each frame the keys to press
# and the milliseconds to wait.
SCENES = [
    ("separable", {"seed": 3}, "space", [("u", 1100)] * 5),
    ("xor", XOR, "g :7", [(".", 650)] * 13),
    (
        "xor",
        XOR,
        "V 6",
        [*((f"g :{step}", 180) for step in range(400, 2200, 100)), ("space", 1500)],
    ),
    (
        "noisy-line",
        {"batch": "all", "alpha": 0.0115},
        "V 2",
        [*[("e", 300)] * 12, ("e", 1200)],
    ),
    ("digits", {}, "V 6", [*((f"g :{k**3}", 220) for k in range(2, 15)), ("space", 1800)]),
]


def frames():
    """Each one's cells, the terminal's style, and how long it stays."""
    for data, settings, setting_up, shots in SCENES:
        screen = Screen(data, SIZE, **settings).press(setting_up)
        for keys, wait in shots:
            yield frame_of(screen.press(keys).lab), screen.lab.style, wait


def fingerprint(shots):
    """Of the cells, since the pixels of a letter differ from machine to machine."""
    cells = (layer.tobytes() for canvas, style, _ in shots for layer in style.cells(canvas))
    return sha256(b"".join(cells)).hexdigest().encode()


def write_film(path):
    shots = list(frames())
    images = [screenshot(canvas, style) for canvas, style, _ in shots]
    # With one palette for all the frames, only what changes between them is stored.
    strip = Image.fromarray(np.vstack([np.asarray(image) for image in images[::4]]))
    palette = strip.quantize(COLOURS, Image.Quantize.MAXCOVERAGE)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    waits, comment = [wait for _, _, wait in shots], fingerprint(shots)
    first.save(path, save_all=True, append_images=rest, duration=waits, loop=0, comment=comment)


def is_current(path):
    with Image.open(path) as film:
        return film.info["comment"] == fingerprint(frames())
