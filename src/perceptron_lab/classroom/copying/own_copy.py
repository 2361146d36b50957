"""A student's own copy of the app, inside a worker process. None of its keys opens a file.

A copy can move to another process in the middle of anything. It keeps a snapshot of when it was
last at rest, and the input since then; the other process opens that and replays this.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import Any

from perceptron_lab.classroom import frames
from perceptron_lab.classroom.copying import taking_home
from perceptron_lab.classroom.copying.confinement import CpuBudget, ThrottledPacer
from perceptron_lab.classroom.copying.messages import FromCopy, Mirror, ToCopy
from perceptron_lab.classroom.copying.snapshot import Snapshot, capture
from perceptron_lab.classroom.copying.touch import buttons_for
from perceptron_lab.classroom.display import Buttons, Display, Input, press, with_other_letters
from perceptron_lab.classroom.links import terminal
from perceptron_lab.classroom.links.encoding import buttons_message, change, message
from perceptron_lab.lessons.lesson import Lesson, course_lesson
from perceptron_lab.ui import controls
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.dialogs.dialog import Form
from perceptron_lab.ui.lab import Key, Lab
from perceptron_lab.work import SLICE

FLOODED = "That was too much input at once, so it was ignored."
WAIT = Input("wait")  # in a replay: the next input came when no job was under way
IMPATIENT = ("escape", "t", "q", "ctrl+c")  # keys that do not wait for a replay
MOST_INPUTS = 10_000  # waiting, or kept for a replay
BACKING_UP = 0.3  # seconds from a change until the server has it
BACKUP_RATE = 20_000  # bytes a second, when only the position has changed
ASK_AGAIN = 2.0  # seconds between requests for a process
# Drawing a frame takes about weights × rows, where a plot counts for at least this many rows.
PLOT_ROWS, HEAVY_FRAME = 2_000, 500_000
KERNEL_ROWS = 300  # past which a kernel, worked out for every pair of rows, is slow to set up
SLOW_THREAD = 0.5  # seconds


class OwnCopy:
    def __init__(
        self,
        tell: Callable[..., None],
        budget: CpuBudget,
        snapshot: Snapshot,
        lesson: Lesson | None,
    ) -> None:
        self.tell, self.budget, self.opened = tell, budget, snapshot
        self.loop = asyncio.get_running_loop()
        self.lab = lab = controls.new_lab(snapshot.experiment, TerminalStyle())
        lab.keys += [
            Key(("t",), "Class", "Return to the teacher", self.go_back),
            Key(("S",), "Class", "Take the experiment home", self.take_home),
            Key(("U",), "Class", "Unicode or ASCII", switch_letters),
        ]
        self.pacer = ThrottledPacer(lab, self.show, budget, self.take_turn)

        self.display: Display | None = None
        self.shown: tuple[Canvas, TerminalStyle] | None = None
        self.buttons: Buttons | None = None
        self.mirrors: set[Mirror] = set()
        self.is_held = self.is_printing = self.is_asking = self.has_ended = False

        self.waiting: deque[Input] = deque([WAIT])
        self.at_rest: Callable[[], Snapshot] = lambda: snapshot
        self.since_rest: list[Input] = []
        self.timers: dict[str, asyncio.TimerHandle] = {}
        self.asked_at, self.last_without_thread = -ASK_AGAIN, monotonic()

        place = snapshot.place
        is_course = place and place.number is not None
        snapshot.open_in(lab, course_lesson(place.number or 0) if place and is_course else lesson)
        self.arriving = lab.jobs.current
        self.first_work = self.work_so_far()
        self.backed_up = lab.run.experiment
        self.watch_for_idleness()

    def guarded(self, action: Callable[[], None]) -> None:
        """Whatever it does is counted against this copy, and a fault ends no other."""
        if self.has_ended:
            return
        self.budget.begin_turn()
        try:
            action()
        except Exception as error:
            if isinstance(error, MemoryError) and not self.budget.is_shared:
                raise
            self.end(FromCopy.FAILED)

    def after(self, seconds: float, action: Callable[[], None]) -> None:
        """In place of any earlier timer for the same action."""
        if timer := self.timers.get(action.__name__):
            timer.cancel()
        self.timers[action.__name__] = self.loop.call_later(seconds, self.guarded, action)

    def end(self, kind: FromCopy, *content: Any) -> None:
        self.has_ended = True
        self.pacer.stop()
        for timer in self.timers.values():
            timer.cancel()
        self.tell(kind, *content)

    def hear(self, kind: ToCopy, *content: Any) -> None:
        lab = self.lab
        match kind:
            case ToCopy.INPUT:
                return self.receive(*content)
            case ToCopy.HAND_OVER:
                return self.hand_over(*content)
            case ToCopy.DISPLAY:
                self.use_display(*content)
            case ToCopy.FLOODED:
                lab.message = [(FLOODED, "wrong")]
            case ToCopy.BANNER:
                lab.banner = with_keys(*content)
            case ToCopy.HOLD:
                self.is_held = content[0]
            case ToCopy.MIRROR:
                self.mirrors = content[0]
            case ToCopy.STAY:
                self.is_asking = False
                self.take_input()
        lab.changed()
        return self.pacer.wake()

    def use_display(self, display: Display | None) -> None:
        self.display, self.shown, self.buttons, self.is_held = display, None, None, False
        if display:
            self.lab.style = display.style
            controls.resize(self.lab, *display.size)
        else:
            self.lab.dialogs, self.lab.closed, self.is_printing = [], False, False

    # Input.

    def receive(self, inputs: list[Input]) -> None:
        self.budget.since_key = 0
        self.watch_for_idleness()
        if len(inputs) == 1 and inputs[0].key in IMPATIENT and self.is_replaying:
            self.waiting.clear()
        self.waiting += inputs[: MOST_INPUTS - len(self.waiting)]
        self.take_input()

    @property
    def is_replaying(self) -> bool:
        job = self.lab.jobs.current
        return WAIT in self.waiting and job is not None and not job.brief

    def take_input(self) -> None:
        lab, budget, began = self.lab, self.budget, monotonic()
        while self.waiting and not self.is_asking and not self.must_ask_for_process():
            if self.waiting[0] == WAIT and lab.jobs.current:
                break
            if monotonic() - began > 2 * SLICE or (budget.is_shared and budget.own.wait):
                self.after(budget.rest(False) if budget.is_shared else 0, self.take_input)
                break
            if (given := self.waiting.popleft()) != WAIT:
                self.remember(given)
                self.obey(given)
                budget.count()
        if lab.frame is None:
            self.pacer.wake()

    def remember(self, given: Input) -> None:
        lab = self.lab
        if self.is_at_rest or len(self.since_rest) > MOST_INPUTS:
            self.take_snapshot()
        self.since_rest += [given] if lab.jobs.current else [WAIT, given]

    @property
    def is_at_rest(self) -> bool:
        """Whether a snapshot would hold everything."""
        lab = self.lab
        is_busy = lab.jobs.current and not lab.jobs.is_playing
        return not (is_busy or lab.dialogs or self.is_printing or lab.editor.carried is not None)

    def obey(self, given: Input) -> None:
        lab, style = self.lab, self.lab.style
        if not self.display:
            return
        if self.is_printing:
            self.is_printing = given.key != "enter"
            if not self.is_printing:
                self.tell(FromCopy.OUTPUT, terminal.ENTER + terminal.MOUSE_ON)
                self.shown = lab.frame = None
        elif given.key == "ctrl+l":
            self.shown = lab.frame = None
        else:
            getattr(controls, given.action)(lab, *given.arguments)
        if lab.style != style:
            self.tell(FromCopy.STYLE, lab.style)
        if tutor := lab.tutor:
            for attempt in tutor.attempts:
                self.tell(FromCopy.ANSWERED, tutor.lesson.title, attempt)
            tutor.attempts = ()
        if lab.closed:
            self.use_display(None)
            self.tell(FromCopy.LEAVE)

    def go_back(self, lab: Lab) -> None:
        self.use_display(None)
        self.tell(FromCopy.BACK)

    def take_home(self, lab: Lab) -> None:
        if self.display and self.display.is_browser:
            self.tell(FromCopy.OUTPUT, message("download", text=taking_home.text_of(lab)))
            lab.saving.unsaved = False
            lab.say("Downloaded as my-experiment.toml. Open it with perceptron-lab.")
        else:
            taking_home.offer(lab, lambda text: self.tell(FromCopy.OUTPUT, text), self.print_out)

    def print_out(self, text: str) -> None:
        self.is_printing = True
        words = terminal.printed(f"{text}Press enter to go back to the app.\n")
        self.tell(FromCopy.OUTPUT, terminal.LEAVE + words)

    # Frames.

    def take_turn(self, beat: Callable[[], None]) -> None:
        def turn() -> None:
            if not self.is_asking and not self.must_ask_for_process():
                beat()
                self.budget.count(self.lab.jobs.is_playing)
                if not self.must_ask_for_process() and self.waiting:
                    self.take_input()

        self.guarded(turn)

    def show(self, frame: Canvas) -> int:
        lab, display = self.lab, self.display
        self.back_up_soon()
        if self.mirrors:
            self.tell(FromCopy.MIRRORED, {key: self.mirrored(key) for key in self.mirrors})
        if not display or self.is_held or self.is_printing:
            return 0
        if frames.is_narrow(display.size):
            frame = lab.frame = self.pacer.shown = frames.draw(lab, display.size, lab.style.ascii)
        old = self.shown[0] if self.shown and self.shown[1] == lab.style else None
        self.shown = frame, lab.style
        if text := change(old, frame, lab.style, display.is_browser):
            self.tell(FromCopy.OUTPUT, text)
        if display.has_buttons and self.buttons != (buttons := buttons_for(lab)):
            self.buttons = buttons
            self.tell(FromCopy.OUTPUT, buttons_message(buttons))
        return len(text.encode())

    def mirrored(self, mirror: Mirror) -> Canvas:
        frame = frames.draw_for_audience(self.lab, *mirror)
        return replace(frame, spots=[s for s in frame.spots if s.kind in ("pane", "banner")])

    # Snapshots.

    def work_so_far(self) -> tuple[object, ...]:
        """Whatever a fresh copy would lose, other than the position."""
        lab, tutor = self.lab, self.lab.tutor
        place = tutor and (tutor.lesson.title, tutor.at, tutor.done and tutor.page.has_task)
        return lab.run.experiment, place, lab.quiz.score.asked, len(lab.progress.finished)

    def captured(self) -> Callable[[], Snapshot]:
        lab, opened, score = self.lab, self.opened, self.lab.quiz.score
        if self.arriving and lab.jobs.current is self.arriving:
            return lambda: opened
        is_as_opened = lab.run.experiment is self.first_work[0]
        is_changed = lab.saving.unsaved or lab.run.experiment is not lab.saving.as_saved
        return capture(
            lab,
            score=(score.right, score.asked),
            finished=tuple(lab.progress.finished),
            has_work=opened.has_work or self.work_so_far() != self.first_work,
            is_edited=opened.is_edited if is_as_opened else is_changed,
            has_unsaved_points=lab.saving.unsaved,
        )

    def take_snapshot(self) -> None:
        self.at_rest = self.captured()
        self.since_rest = [WAIT, press("p")] if self.lab.jobs.is_playing else []

    def back_up_soon(self) -> None:
        if self.lab.run.experiment is not self.backed_up:
            self.backed_up = self.lab.run.experiment
            self.after(BACKING_UP, self.back_up)
        elif "back_up" not in self.timers:
            self.after(BACKING_UP + len(self.opened.position[0]) / BACKUP_RATE, self.back_up)

    def back_up(self) -> None:
        """The server holds a snapshot too, so that the copy outlives this process."""
        del self.timers["back_up"]
        self.tell(FromCopy.SNAPSHOT, self.captured()())

    # Moving between processes.

    def must_ask_for_process(self) -> bool:
        """If so it asks, and does nothing more until it is answered."""
        lab, now = self.lab, monotonic()
        if not lab.jobs.awaited:
            self.last_without_thread = now
        if not self.budget.is_shared or now - self.asked_at < ASK_AGAIN:
            return False
        has_slow_thread = now - self.last_without_thread > SLOW_THREAD
        if self.budget.own.wait or has_slow_thread or may_be_slow(lab):
            self.is_asking, self.asked_at = True, now
            self.tell(FromCopy.HEAVY)
        return self.is_asking

    def watch_for_idleness(self) -> None:
        if not self.budget.is_shared:
            self.after(self.budget.limits.idle_seconds, self.offer_process)

    def offer_process(self) -> None:
        if self.lab.jobs.current or self.mirrors:
            self.watch_for_idleness()
        else:
            self.tell(FromCopy.IDLE)

    def hand_over(self, goes_on: bool) -> None:
        if not goes_on:
            return self.end(FromCopy.HANDED_OVER, self.captured()(), [])
        if self.is_at_rest:
            self.take_snapshot()
        inputs = [*self.since_rest, *self.waiting]
        return self.end(FromCopy.HANDED_OVER, self.at_rest(), inputs)


def may_be_slow(lab: Lab) -> bool:
    """Whether its next frame, or the setting that is being typed, could hold up other copies."""
    rows = len(lab.run.setup.data)
    is_setting = len(lab.dialogs) > 1 or any(isinstance(each, Form) for each in lab.dialogs)
    is_large = len(lab.run.state.w) * max(rows, PLOT_ROWS) > HEAVY_FRAME
    return is_large or (is_setting and rows > KERNEL_ROWS)


def switch_letters(lab: Lab) -> None:
    lab.style = with_other_letters(lab.style)
