"""All that one screen shows: a run, and how it is looked at. Keys change it; panes draw it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, TypeVar

from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import Line
from perceptron_lab.lessons.lesson import Lesson, Page
from perceptron_lab.rules import compiling
from perceptron_lab.run.edits import Edit
from perceptron_lab.run.experiment import Experiment
from perceptron_lab.run.run import Run
from perceptron_lab.run.step import Step
from perceptron_lab.ui.canvas import Canvas
from perceptron_lab.ui.dialogs.dialog import Dialog
from perceptron_lab.ui.job import Job, advance
from perceptron_lab.ui.lettering import with_keys
from perceptron_lab.ui.look import Look
from perceptron_lab.work import Background, Work

T = TypeVar("T")
SPEEDS = (1, 2, 5, 10, 30, 100, 1000, 10_000, 100_000, 1_000_000, None)  # steps a second
POLL = 0.02  # seconds between looks at work on other threads


@dataclass(frozen=True)
class Key:
    names: tuple[str, ...]
    group: str
    help: str
    action: Callable[["Lab"], None]


@dataclass
class Score:
    right: int = 0
    asked: int = 0


@dataclass
class Tutor:
    """A place in a lesson."""

    lesson: Lesson
    number: int | None  # in the course
    at: int = 0
    done: bool = False
    passed: frozenset[int] = frozenset()  # the pages done so far
    asked_before: int = 0  # predictions made before this page

    @property
    def page(self) -> Page:
        return self.lesson.pages[self.at]


@dataclass
class Progress:
    """The titles of the lessons finished."""

    finished: set[str] = field(default_factory=set)

    def record(self, title: str) -> None:
        self.finished.add(title)


@dataclass(eq=False)
class Lab:
    run: Run
    keys: list[Key]
    look: Look = field(default_factory=Look)
    size: tuple[int, int] = (80, 24)
    frame: Canvas | None = None  # None when it must be drawn again

    view: str = "plot"
    features_shown: tuple[int, int] | None = None
    weights_shown: tuple[int, int] | None = None
    pinned: Run | None = None
    speed: int = 2  # of SPEEDS

    focus: str | None = None  # a pane, which the arrow keys then work in
    zoomed: bool = False
    row: int = 0
    column: int = 0
    weight: int = 0
    entry: tuple[int, int] = (0, 0)  # in the log: a step, and a line of its working
    cursor: tuple[float, float] = (0.0, 0.0)
    carried: int | None = None  # the row that the cursor is moving

    dialogs: list[Dialog] = field(default_factory=list)
    message: Line = field(default_factory=list)  # for this user alone, until the next key
    banner: Line = field(default_factory=list)  # a line that stays
    hints: str = "{}"  # the bar of keys, with {} for those that suit the moment

    predicting: bool = False
    question: Step | None = None  # while it is being asked, no pane may give it away
    score: Score = field(default_factory=Score)
    tutor: Tutor | None = None
    progress: Progress = field(default_factory=Progress)

    visit: int = 0  # counts the times that other data or a lesson were opened
    nudge: Edit | None = None  # the last, which the next may amend
    unsaved: bool = False  # edits to the data
    as_saved: Experiment | None = None  # as it was opened or last saved; None for a draft
    given_up: Experiment | None = None  # the user has agreed to lose this one's changes
    visit_saved_on_exit: int | None = None  # by --save
    drafts_fail: bool = False  # so unsaved work would not outlive the app
    quit_warning: Callable[[], str] = lambda: ""  # what else quitting would end
    closed: bool = False
    job: Job | None = None
    chore: Work[object] | None = None  # what a pane needs done before it can be drawn in full
    awaited: list[Background[Any]] = field(default_factory=list)
    watchers: list[Callable[["Lab"], None]] = field(default_factory=list)

    @property
    def is_playing(self) -> bool:
        return self.job is not None and self.job.doing == "running"

    @property
    def has_unsaved_work(self) -> bool:
        """Points, weights, α or other settings. Picking a learner by its key is not work."""
        now, saved = self.run.experiment, self.as_saved
        if self.unsaved or saved is None or now.source is not saved.source:
            return True
        names = {*now.asked, *saved.asked} - {"rule", "batch", "order"}
        return now.edits != saved.edits or any(
            now.asked.get(n) != saved.asked.get(n) for n in names
        )

    @property
    def last_step(self) -> Step | None:
        """The step just taken, unless an edit has followed it."""
        run = self.run
        return None if run.last_edit or not self.has(run.state.step) else run.step(run.state.step)

    def has(self, number: int) -> bool:
        """Whether this step can be shown now. If not, it is fetched for a later frame."""
        if not (near := self.run.is_near(number)):
            self.chore = self.chore or (None for _ in self.run.segment_of(number).reach(number - 1))
        return near

    def draw_again(self) -> None:
        self.chore = self.chore or (None for _ in ())

    def peek(self, later: Background[T]) -> T | None:
        """A result from another thread. The screen is drawn again when it comes."""
        result = later.peek()
        if not later.results and later not in self.awaited:
            self.awaited.append(later)
        return result

    def say(self, text: str) -> None:
        """Only for the program's own words, since backticks mark keys."""
        self.message = with_keys(text)

    def refuse(self, error: InputError) -> None:
        if self.dialogs:
            self.dialogs[-1].error = str(error)
        else:
            self.message = [(str(error), "wrong")]

    def start(self, work: Work[object], doing: str = "working", brief: bool = False) -> None:
        """Most work is over before this returns. The rest goes on between frames."""
        if brief and self.job and self.job.brief:
            self.job.queue.append(work)
            return
        self.stop()
        self.job = Job(deque([work]), doing, brief)
        self.tick()

    def stop(self) -> None:
        if self.job:
            self.job.work.close()
        self.job = self.chore = None

    def tick(self) -> float | None:
        """Do a slice of work. Returns the seconds until there is more, if there ever is."""
        if (job := self.job) and job.rest_until <= perf_counter():
            try:
                finished = advance(job.work, lambda: job.rest_until > perf_counter())
            except InputError as error:
                finished = True
                self.refuse(error)
            if finished and self.job is job:
                self.job = None
                if job.doing in ("running", "finishing"):  # let the ending be told
                    self.message = []
            self.changed()
        elif self.chore and advance(self.chore, lambda: False):
            self.chore = self.frame = None
        if compiling.notices:
            self.message, self.frame = [(compiling.notices.pop(), "changed")], None
        if not all(later.pending for later in self.awaited):
            self.awaited = [later for later in self.awaited if later.pending]
            self.changed()
        waits = [0.0] if self.chore else [POLL] if self.awaited else []
        if self.job:
            waits.append(max(self.job.rest_until - perf_counter(), 0))
        return min(waits, default=None)

    def changed(self) -> None:
        self.frame, rows = None, len(self.run.setup.data)
        self.row = max(min(self.row, rows - 1), 0)  # a step over an edit may have removed it
        self.carried = None if (self.carried or 0) >= rows else self.carried
        if self.tutor:  # a lesson sets up its own experiments
            self.as_saved = self.run.experiment
        for watcher in self.watchers:
            watcher(self)
