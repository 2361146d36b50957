"""Any view as a matplotlib figure, for notes and slides. matplotlib is loaded only to draw one."""

from typing import TYPE_CHECKING

from perceptron_lab.figures.slides import slide_of
from perceptron_lab.run.run import Run

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def figure(run: Run, view: str = "plot") -> "Figure":
    """Return one view of the run, at the step that it has reached."""
    slide = slide_of(run, view)
    from perceptron_lab.figures.drawing import drawn

    return drawn(slide)
