"""The film of the app at the top of the README: each frame is the real screen after some keys."""

from collections import Counter

from PIL import Image
from rich.color import Color
from screens import Screen
from screenshots import screenshot

from perceptron_lab.ui.cells.palette import INKS
from perceptron_lab.ui.screen import frame_of

SIZE, COLOURS = (100, 30), 200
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
    """Each one's image, and how long it stays."""
    for data, settings, setting_up, shots in SCENES:
        screen = Screen(data, SIZE, **settings).press(setting_up)
        for keys, wait in shots:
            yield screenshot(frame_of(screen.press(keys).lab), screen.lab.style), wait


def write_film(path):
    images, waits = zip(*frames(), strict=True)
    # With one palette for all the frames, only what changes between them is stored.
    counts = Counter()
    for image in images:
        counts.update({colour: count for count, colour in image.getcolors(1 << 16)})
    inks = [tuple(Color.from_ansi(ink.dark).get_truecolor()) for ink in INKS.values()]
    colours = inks + [colour for colour, _ in counts.most_common(COLOURS)]
    palette = Image.new("P", (1, 1))
    palette.putpalette([part for colour in colours for part in colour])
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    first.save(path, save_all=True, append_images=rest, duration=waits, loop=0)
