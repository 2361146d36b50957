"""What is being looked at."""

from dataclasses import dataclass

from perceptron_lab.run.run import Run


@dataclass
class Viewpoint:
    view: str = "plot"
    features_shown: tuple[int, int] | None = None
    weights_shown: tuple[int, int] | None = None
    pinned: Run | None = None
    stage: tuple[int, int] | None = None  # a step's number, and a place among its stages
    unit: int | None = None  # the chosen one, as an index of `layout.units`
    digits: int = 4  # the significant digits that numbers are shown to

    focus: str | None = None  # a pane, which the arrow keys then work in
    zoomed: bool = False
    row: int = 0
    column: int = 0
    weight: int = 0
    entry: tuple[int, int] = (0, 0)  # in the log: a step, and a line of its working
