"""A run, and how it is being looked at. Keys change a lab, and panes draw it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from perceptron_lab.errors import InputError
from perceptron_lab.explain.stages import Moment
from perceptron_lab.explain.symbols import Line
from perceptron_lab.run.run import Run
from perceptron_lab.run.step import Step
from perceptron_lab.training import compiling
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.dialogs.dialog import Dialog, Form, Prompt
from perceptron_lab.ui.job import Jobs
from perceptron_lab.ui.state import Editor, Quiz, Saving, Viewpoint
from perceptron_lab.ui.tutor import Progress, Tutor
from perceptron_lab.ui.waiting import awaited_by
from perceptron_lab.work import Work


@dataclass(frozen=True)
class Key:
    """A key's names, where and how the help lists it, and what it does."""

    names: tuple[str, ...]
    group: str
    help: str
    action: Callable[[Lab], None]


@dataclass(eq=False)
class Lab:
    """All the state of one screen."""

    run: Run
    keys: list[Key]
    style: TerminalStyle = field(default_factory=TerminalStyle)
    size: tuple[int, int] = (80, 24)
    frame: Canvas | None = None  # None when it must be drawn again

    viewing: Viewpoint = field(default_factory=Viewpoint)
    editor: Editor = field(default_factory=Editor)
    quiz: Quiz = field(default_factory=Quiz)
    tutor: Tutor | None = None
    progress: Progress = field(default_factory=Progress)
    saving: Saving = field(default_factory=Saving)
    jobs: Jobs = field(default_factory=Jobs)

    dialogs: list[Dialog] = field(default_factory=list)
    problem_form: Form | None = None  # as it was last left, so that no typing is lost
    message: Line = field(default_factory=list)  # for this user alone, until the next key
    banner: Line = field(default_factory=list)  # a line that stays
    hints: str = "{}"  # the bar of keys, with {} for those that suit the moment

    quit_warning: Callable[[], str] = lambda: ""  # what else quitting would end
    closed: bool = False
    watchers: list[Callable[[Lab], None]] = field(default_factory=list)  # told of each change

    @property
    def has_unsaved_work(self) -> bool:
        return self.saving.differs_from(self.run.experiment)

    @property
    def prompt(self) -> Prompt | None:
        """The dialog that has the keys, if it is a prompt."""
        top = self.dialogs[-1] if self.dialogs else None
        return top if isinstance(top, Prompt) else None

    @property
    def last_step(self) -> Step | None:
        """The step just taken, unless an edit has followed it or it has yet to be replayed."""
        run = self.run
        if run.last_edit or not run.is_near(run.state.step):
            return None
        return run.step(run.state.step)

    @property
    def moment(self) -> Moment | None:
        """The step and stage on show. Until its last stage, the run has not taken that step."""
        number, place = self.viewing.stage or (0, 0)
        if self.quiz.question:
            return Moment(self.quiz.question, place, is_asked=True)
        if self.viewing.stage and (step := self.run.step(number)):
            return Moment(step, place)
        last = self.last_step
        return Moment(last) if last else None

    def key_named(self, name: str) -> Key | None:
        return next((key for key in self.keys if name in key.names), None)

    def set_focus(self, pane: str | None) -> None:
        """Give the arrow keys to a pane, or to none. A carried point stays where it was."""
        self.viewing.focus = pane
        self.editor.carried = None

    def ask(self, dialog: Dialog) -> None:
        """Stop any work, and open a dialog."""
        self.stop()
        self.dialogs.append(dialog)

    def hides(self, name: str) -> bool:
        """Whether a lesson keeps this part of the screen back, because it is not yet taught."""
        return self.tutor is not None and name in self.tutor.page.hide

    def say(self, text: str) -> None:
        """Show a message. It must be the program's own words, since backticks in it mark keys."""
        self.message = with_keys(text)

    def refuse(self, error: InputError) -> None:
        """Show why some input cannot be used."""
        if self.dialogs:
            self.dialogs[-1].error = str(error)
        else:
            self.message = [(str(error), "wrong")]

    def start(self, work: Work[object], doing: str = "working", brief: bool = False) -> None:
        """Start a job. Most are over before this returns, and the rest go on between frames."""
        if self.jobs.add(work, doing, brief):
            self.frame = None  # what it was waiting for may no longer be wanted
            self.tick()

    def stop(self) -> None:
        self.jobs.stop()

    def tick(self) -> float | None:
        """Do a slice of work. Return the seconds until there is more, or None if all is done."""
        if self.frame:
            self.jobs.fetch(awaited_by(self.frame))
        job = self.jobs.current
        if job and not job.is_resting():
            has_ended = self.jobs.advance(job, self.refuse)
            if has_ended and job.doing in ("running", "finishing"):
                self.message = []  # so that the footer tells how the run ended
            self.changed()
        elif self.jobs.advance_chore():
            self.frame = None
        if compiling.notices:
            self.message = [(compiling.notices.pop(), "changed")]
            self.frame = None
        if self.jobs.poll_awaited():
            self.changed()
        return self.jobs.time_to_next

    def is_at_stage(self) -> bool:
        """Whether the run is still where the chosen stage left it."""
        if not self.viewing.stage:
            return False
        number, _ = self.viewing.stage
        now = self.run.state.step
        moment = self.moment if number in (now, now + 1) else None
        if not moment or moment.step.setup is not self.run.setup:
            return False
        return now == (number if moment.is_complete else number - 1)

    def changed(self) -> None:
        """Call this after any change. It drops the frame and stale choices, and tells watchers."""
        self.frame = None
        rows = len(self.run.setup.data)  # a step over an edit may have removed a row
        self.viewing.row = max(min(self.viewing.row, rows - 1), 0)
        if (self.editor.carried or 0) >= rows:
            self.editor.carried = None
        if self.viewing.stage and not self.is_at_stage():
            self.viewing.stage = None
        if self.tutor:  # a lesson sets up its own experiments
            self.saving.as_saved = self.run.experiment
        for watcher in self.watchers:
            watcher(self)
