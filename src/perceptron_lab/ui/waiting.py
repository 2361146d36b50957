"""How a pane says what it still lacks.

Drawing does no long work, and leaves the lab as it is. A pane draws what it can, and notes on the
frame what it is waiting for. `Lab.tick` then fetches that, and the screen is drawn again.
"""

from collections.abc import Iterator
from typing import Any

from perceptron_lab.run.run import Run
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.work import Background

Chore = Iterator[object]  # work that is done a slice at a time, between frames
Awaited = Chore | Background[Any]


def result_of[T](area: Canvas, background: Background[T]) -> T | None:
    """Return the result if it is ready. Otherwise the area waits for it."""
    if background.is_ready:
        return background.peek()
    area.spot("waiting", background)
    return None


def has_step(area: Canvas, run: Run, number: int) -> bool:
    """Whether this step can be shown now. Otherwise the area waits for it to be replayed."""
    if run.is_near(number):
        return True
    area.spot("waiting", run.segment_of(number).states_to(number - 1))
    return False


def draw_again(area: Canvas) -> None:
    """Ask for another frame, because there was no time to finish this one."""
    area.spot("waiting", iter(()))


def awaited_by(frame: Canvas) -> list[Awaited]:
    return [spot.value for spot in frame.spots if spot.kind == "waiting"]
