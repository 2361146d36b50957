"""The moves of a talk. They only step through the run, and change the view."""

from dataclasses import dataclass

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.views.names import VIEW_NAMES

COUNTED = ("step", "stage", "update", "batch", "epoch")  # a number after one repeats it
MOST_REPEATS = 10_000
KINDS = (*COUNTED, "finish", "go", "view", "zoom")


@dataclass(frozen=True)
class Move:
    """What one press of the clicker does."""

    kind: str
    number: int = 1  # how many times; for `go`, the step
    view: str = ""  # for `view`


def read_move(text: object) -> Move:
    """A move from its text, such as "step", "epoch 20" or "view error"."""
    kind, _, rest = " ".join(str(text).lower().split()).partition(" ")
    if kind not in KINDS or (rest and kind in ("finish", "zoom")):
        kinds = ", ".join(KINDS)
        raise InputError(f"{values.quoted(str(text))} is not a move. The moves are: {kinds}.")
    if kind == "view":
        if rest not in VIEW_NAMES:
            raise InputError(f"after the move “view”, name one of: {', '.join(VIEW_NAMES)}.")
        return Move(kind, view=rest)
    if kind == "go":
        return Move(kind, values.whole(0, limits.STEPS)(rest))
    return Move(kind, values.whole(1, MOST_REPEATS)(rest or "1"))
