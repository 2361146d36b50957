"""What the app opens on when it is given nothing."""

from perceptron_lab.data.source import Source
from perceptron_lab.data.table import numeric_table
from perceptron_lab.experiment.experiment import Experiment, prepare

NAME = "eight points"
ROWS = [
    (1, 3, 1), (4, 1, 0), (3, 4, 1), (2, -1, 0), (-1, 2, 1), (3, -2, 0), (-2, 1, 1), (0, -2, 0),
]  # fmt: skip


def first_problem() -> Experiment:
    """Return a problem whose first row is wrong, and is put right by its update.

    No step is a tie.
    """
    source = Source(numeric_table(NAME, ("x1", "x2", "f"), ROWS))
    # α is not given, so that it is chosen afresh for whichever rule the user tries.
    return prepare(source, {"weights": (2.0, -4.0, -2.0)})
