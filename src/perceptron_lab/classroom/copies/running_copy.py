"""A student's own copy of the app, running in a worker process. None of its keys opens a file."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import Any

from perceptron_lab.classroom import frames
from perceptron_lab.classroom.copies.cpu_budget import CpuBudget, ThrottledPacer
from perceptron_lab.classroom.copies.messages import MOST_INPUTS, FromCopy, Mirror, ToCopy
from perceptron_lab.classroom.copies.output import Output
from perceptron_lab.classroom.copies.replay import WAIT, Recorder
from perceptron_lab.classroom.copies.snapshot import Snapshot
from perceptron_lab.classroom.display import FLOODED, toggle_ascii
from perceptron_lab.lessons.lesson import Lesson, course_lesson
from perceptron_lab.ui import controls
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.controls import Input
from perceptron_lab.ui.dialogs.dialog import Form
from perceptron_lab.ui.lab import Key, Lab
from perceptron_lab.work import SLICE

INTERRUPTING_KEYS = ("escape", "t", "q", "ctrl+c")  # these cut a long replay short
BACKUP_DELAY = 0.3  # seconds from a change until the server has it
BACKUP_RATE = 20_000  # bytes a second, when only the position has changed

# When a copy in a shared process asks for a process of its own.
ASK_INTERVAL = 2.0  # seconds between requests
SLOW_THREAD = 0.5  # seconds for which it has waited on a solver
HEAVY_FRAME = 500_000  # weights × rows, which is about what a frame costs
PLOT_ROWS = 2_000  # a plot costs as much as this many rows, however few the data have
KERNEL_ROWS = 300  # past this a kernel, which is worked out for each pair of rows, is slow


class RunningCopy:
    """A lab that takes its input from the server, and sends its frames and snapshots back."""

    def __init__(
        self,
        send: Callable[..., None],
        budget: CpuBudget,
        snapshot: Snapshot,
        lesson: Lesson | None,
    ) -> None:
        self.send = send
        self.budget = budget
        self.lab = lab = controls.new_lab(snapshot.experiment, TerminalStyle())
        self.output = Output(lab, lambda text: send(FromCopy.OUTPUT, text))
        self.pacer = ThrottledPacer(lab, self.show, budget, self.take_turn)
        lab.keys += [
            Key(("t",), "Class", "Return to the teacher", self.return_to_teacher),
            Key(("S",), "Class", "Take the experiment home", self.output.take_home),
            Key(("U",), "Class", "Unicode or ASCII", switch_letters),
        ]

        self.waiting: deque[Input] = deque([WAIT])  # input that the lab has not yet been given
        self.mirrors: set[Mirror] = set()
        self.timers: dict[Callable[[], None], asyncio.TimerHandle] = {}  # by their action
        self.has_ended = False

        self.awaits_process = False  # it has asked for one, and does nothing until it is answered
        self.asked_at = -ASK_INTERVAL
        self.last_without_thread = monotonic()

        if snapshot.place and snapshot.place.number is not None:
            lesson = course_lesson(snapshot.place.number)
        snapshot.open_in(lab, lesson)
        self.recorder = Recorder(lab, snapshot)
        self.backed_up = lab.run.experiment
        self.restart_idle_timer()

    def guarded(self, action: Callable[[], None]) -> None:
        """Do something for this copy, so that it pays for the time and a fault ends no other."""
        if self.has_ended:
            return
        self.budget.begin_turn()
        try:
            action()
        except Exception as error:
            if isinstance(error, MemoryError) and not self.budget.is_shared:
                raise  # the process exits, with a status that says why
            self.end(FromCopy.FAILED)

    def after(self, seconds: float, action: Callable[[], None]) -> None:
        """Set a timer, in place of any earlier one for the same action."""
        if timer := self.timers.get(action):
            timer.cancel()
        self.timers[action] = asyncio.get_running_loop().call_later(seconds, self.guarded, action)

    def end(self, kind: FromCopy, *content: Any) -> None:
        self.has_ended = True
        self.pacer.stop()
        for timer in self.timers.values():
            timer.cancel()
        self.send(kind, *content)

    def handle(self, kind: ToCopy, *content: Any) -> None:
        match kind:
            case ToCopy.INPUT:
                self.receive(*content)
                return
            case ToCopy.HAND_OVER:
                self.hand_over(*content)
                return
            case ToCopy.DISPLAY:
                self.output.use_display(*content)
            case ToCopy.FLOODED:
                self.lab.message = [(FLOODED, "wrong")]
            case ToCopy.BANNER:
                self.lab.banner = with_keys(*content)
            case ToCopy.HOLD_FRAMES:
                (self.output.is_held,) = content
            case ToCopy.MIRRORS:
                (self.mirrors,) = content
            case ToCopy.NO_PROCESS_FREE:
                self.awaits_process = False
                self.take_input()
        self.lab.changed()
        self.pacer.wake()

    # Input.

    def receive(self, inputs: list[Input]) -> None:
        self.budget.used_since_key = 0
        self.restart_idle_timer()
        if len(inputs) == 1 and inputs[0].key in INTERRUPTING_KEYS and self.is_in_long_replay:
            self.waiting.clear()
        self.waiting += inputs[: MOST_INPUTS - len(self.waiting)]
        self.take_input()

    @property
    def is_in_long_replay(self) -> bool:
        job = self.lab.jobs.current
        return WAIT in self.waiting and job is not None and not job.brief

    @property
    def is_at_rest(self) -> bool:
        """Whether a snapshot would hold everything."""
        lab = self.lab
        is_busy = lab.jobs.current and not lab.jobs.is_playing
        is_carrying_point = lab.editor.carried is not None
        return not (is_busy or lab.dialogs or self.output.is_printing or is_carrying_point)

    def take_input(self) -> None:
        """Give the lab the input that is waiting, until it is time to let other copies in."""
        budget, began = self.budget, monotonic()
        while self.waiting and self.may_work():
            if self.waiting[0] == WAIT and self.lab.jobs.current:
                break
            if monotonic() - began > 2 * SLICE or (budget.is_shared and budget.is_spent):
                self.after(budget.rest() if budget.is_shared else 0, self.take_input)
                break
            given = self.waiting.popleft()
            if given != WAIT:
                self.recorder.record(given, self.is_at_rest)
                self.apply(given)
                budget.charge()
        if self.lab.frame is None:
            self.pacer.wake()

    def apply(self, given: Input) -> None:
        """Give the lab one input, and tell the server what it needs to know of the result."""
        lab, output = self.lab, self.output
        if not output.display:
            return
        style_before = lab.style
        if output.is_printing:
            if given.key == "enter":
                output.stop_printing()
        elif given.key == "ctrl+l":
            output.redraw()
        else:
            controls.obey(lab, given)
        if lab.style != style_before:
            self.send(FromCopy.STYLE, lab.style)
        if tutor := lab.tutor:
            for attempt in tutor.attempts:
                self.send(FromCopy.ANSWERED, tutor.lesson.title, attempt)
            tutor.attempts = ()
        if lab.closed:
            output.use_display(None)
            self.send(FromCopy.LEAVE_CLASS)

    def return_to_teacher(self, lab: Lab) -> None:
        self.output.use_display(None)
        self.send(FromCopy.BACK_TO_TEACHER)

    # Frames.

    def take_turn(self, beat: Callable[[], None]) -> None:
        def turn() -> None:
            if self.may_work():
                beat()
                self.budget.charge(self.lab.jobs.is_playing)
                if self.may_work() and self.waiting:
                    self.take_input()

        self.guarded(turn)

    def show(self, frame: Canvas) -> int:
        """Send a new frame to all who look at this copy. Returns the bytes sent to its student."""
        lab, display = self.lab, self.output.display
        self.back_up_soon()
        if self.mirrors:
            self.send(FromCopy.MIRRORED, {each: self.draw_mirror(each) for each in self.mirrors})
        if not (display and self.output.wants_frames):
            return 0
        if frames.is_narrow(display.size):
            frame = lab.frame = self.pacer.shown = frames.draw(lab, display.size, lab.style.ascii)
        return self.output.send_frame(frame)

    def draw_mirror(self, mirror: Mirror) -> Canvas:
        """The frame goes to the server, so it keeps only the spots that a panel is placed by."""
        frame = frames.draw_for_audience(self.lab, mirror.size, mirror.ascii, mirror.hints)
        spots = [spot for spot in frame.spots if spot.kind in ("pane", "banner")]
        return replace(frame, spots=spots)

    # The server holds a snapshot too, so that the copy outlives this process.

    def back_up_soon(self) -> None:
        if self.lab.run.experiment is not self.backed_up:
            self.backed_up = self.lab.run.experiment
            self.after(BACKUP_DELAY, self.back_up)
        elif self.back_up not in self.timers:
            size = len(self.recorder.opened.position.text)
            self.after(BACKUP_DELAY + size / BACKUP_RATE, self.back_up)

    def back_up(self) -> None:
        del self.timers[self.back_up]
        self.send(FromCopy.SNAPSHOT, self.recorder.capture()())

    # Moving between processes.

    def may_work(self) -> bool:
        """Whether the copy may go on here. If it has grown heavy, this asks for a process first."""
        now = monotonic()
        if not self.lab.jobs.awaited:
            self.last_without_thread = now
        if self.budget.is_shared and not self.awaits_process and now - self.asked_at > ASK_INTERVAL:
            has_slow_thread = now - self.last_without_thread > SLOW_THREAD
            if self.budget.is_spent or has_slow_thread or may_be_slow(self.lab):
                self.awaits_process = True
                self.asked_at = now
                self.send(FromCopy.NEEDS_PROCESS)
        return not self.awaits_process

    def restart_idle_timer(self) -> None:
        if not self.budget.is_shared:
            self.after(self.budget.limits.idle_seconds, self.report_if_idle)

    def report_if_idle(self) -> None:
        if self.lab.jobs.current or self.waiting or self.mirrors:
            self.restart_idle_timer()
        else:
            self.send(FromCopy.IDLE)

    def hand_over(self, goes_on: bool) -> None:
        """End here. A copy that goes on elsewhere also needs the input to replay."""
        recorder = self.recorder
        if self.is_at_rest or not goes_on:
            recorder.take_checkpoint()
        to_replay = [*recorder.inputs, *self.waiting] if goes_on else []
        self.end(FromCopy.HANDED_OVER, recorder.checkpoint(), to_replay)


def may_be_slow(lab: Lab) -> bool:
    """Whether its next frame, or the setting that is being typed, could hold up other copies."""
    rows = len(lab.run.setup.data)
    is_in_settings = len(lab.dialogs) > 1 or any(isinstance(each, Form) for each in lab.dialogs)
    is_large = len(lab.run.state.w) * max(rows, PLOT_ROWS) > HEAVY_FRAME
    return is_large or (is_in_settings and rows > KERNEL_ROWS)


def switch_letters(lab: Lab) -> None:
    lab.style = toggle_ascii(lab.style)
