"""The parts of a lab's state. Each has one concern, and the actions of that concern change it."""

from dataclasses import dataclass, field

from perceptron_lab.experiment.edits import Edit
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.run.run import Run
from perceptron_lab.run.step import Step

LEARNER_SETTINGS = ("rule", "batch", "order")  # those that the keys 1 to 5 choose


@dataclass
class Viewpoint:
    """What is being looked at."""

    view: str = "plot"
    features_shown: tuple[int, int] | None = None
    weights_shown: tuple[int, int] | None = None
    pinned: Run | None = None
    stage: tuple[int, int] | None = None  # a step's number, and a place among its stages
    unit: int | None = None  # the chosen one, as an index of `layout.units`
    digits: int = 4  # the significant digits that numbers are shown to

    focus: str | None = None  # a pane, which the arrow keys then work in
    zoomed: bool = False
    row: int = 0  # the chosen one, in the data
    column: int = 0  # the first feature on show there
    weight: int = 0  # the chosen one, as an index of w
    entry: tuple[int, int] = (0, 0)  # in the log: a step, and a line of its working


@dataclass
class Editor:
    """Edits that are under way."""

    cursor: tuple[float, float] = (0.0, 0.0)  # on the plot
    carried: int | None = None  # the row that the cursor is moving
    nudge: Edit | None = None  # the last one, which the next may amend


@dataclass
class Score:
    """How many predictions were asked for, and how many were right at the first try."""

    right: int = 0
    asked: int = 0


@dataclass
class Quiz:
    """The state of predict mode."""

    predicting: bool = False
    question: Step | None = None  # while it is being asked, no pane may give it away
    score: Score = field(default_factory=Score)


@dataclass
class Saving:
    """What would be lost by quitting, or by opening other data."""

    visit: int = 0  # counts the times that other data or a lesson were opened
    has_unsaved_points: bool = False  # the rows have been edited since they were saved
    as_saved: Experiment | None = None  # as it was opened or last saved; None for a draft
    given_up: Experiment | None = None  # the user has agreed to lose this one's changes
    visit_saved_on_exit: int | None = None  # by --save
    drafts_fail: bool = False  # so unsaved work would not outlive the app

    def differs_from(self, now: Experiment) -> bool:
        """Whether its points, weights, α or other settings are not those that were saved."""
        saved = self.as_saved
        if self.has_unsaved_points or saved is None or now.source is not saved.source:
            return True
        names = {*now.asked, *saved.asked} - set(LEARNER_SETTINGS)  # one key sets these again
        return now.edits != saved.edits or any(
            now.asked.get(name) != saved.asked.get(name) for name in names
        )
