"""Slides as the bytes of a file."""

import warnings
from collections.abc import Sequence
from io import BytesIO

from PIL import Image

from perceptron_lab.figures.drawing import drawn
from perceptron_lab.figures.slides import Slide

STILL_DPI, FILM_DPI = 200, 90
FILM_TIME, LONGEST_FRAME, LAST_FRAME = 8000, 900, 2500  # in milliseconds


def still(slide: Slide, suffix: str, dpi: int = STILL_DPI) -> bytes:
    """Return one slide as a PNG, SVG or PDF file."""
    file = BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it would be said for each letter
        drawn(slide).savefig(file, format=suffix, dpi=dpi)
    return file.getvalue()


def film(slides: Sequence[Slide]) -> bytes:
    """Return the slides as a GIF that repeats, and rests on its last frame."""
    frames = [Image.open(BytesIO(still(slide, "png", FILM_DPI))).convert("RGB") for slide in slides]
    times = [min(FILM_TIME // len(frames), LONGEST_FRAME)] * (len(frames) - 1) + [LAST_FRAME]
    file = BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=times, loop=0)
    return file.getvalue()
