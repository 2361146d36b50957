"""Any view as a matplotlib figure, for notes and slides. matplotlib is loaded only to draw one."""

lazy from matplotlib.figure import Figure

from perceptron_lab.figures.slides import slide_of
from perceptron_lab.run.run import Run
lazy from perceptron_lab.figures.drawing import drawn


def figure(run: Run, view: str = "plot") -> Figure:
    """Return one view of the run, at the step that it has reached."""
    return drawn(slide_of(run, view))
