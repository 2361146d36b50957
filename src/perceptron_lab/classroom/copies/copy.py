"""A student's copy, as the server holds it: a snapshot, and a worker only while it is in use."""

import asyncio
from itertools import count
from typing import Any, Protocol

from perceptron_lab.classroom.copies.handouts import Handouts
from perceptron_lab.classroom.copies.messages import MOST_INPUTS, FromCopy, Message, Mirror, ToCopy
from perceptron_lab.classroom.copies.snapshot import LazySnapshot, Snapshot
from perceptron_lab.classroom.copies.workers import WENT_WRONG, Worker, WorkerPool, on_thread
from perceptron_lab.classroom.display import Display, Size
from perceptron_lab.classroom.limits import TokenBucket
from perceptron_lab.errors import InputError
from perceptron_lab.lessons.lesson import Lesson
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.controls import Input
from perceptron_lab.ui.tutor import Attempt

COPY_NUMBERS = count()
MOST_MIRRORS = 40  # sizes at which one copy is drawn for others


class NotDrawnYet(Exception):
    """A mirror has been asked for. The copy's owner is told when it comes."""


class Owner(Protocol):
    """The seat that a copy belongs to, and reports to."""

    def copy_output(self, text: str) -> None: ...
    def copy_restyled(self, style: TerminalStyle) -> None: ...
    def copy_answered(self, title: str, attempt: Attempt) -> None: ...
    def copy_mirrored(self) -> None: ...
    def copy_changed(self) -> None: ...
    def copy_failed(self, reason: str) -> None: ...
    def update_banner(self) -> None: ...
    def follow(self) -> None: ...
    def leave(self) -> None: ...


class Copy:
    """A copy is parked, running in a worker, or moving into or out of one.

    It takes a shared worker when someone looks at it, and parks when nobody does. For heavy work it
    moves to a process of its own. When it has been idle there, it is suspended: it stays on its
    student's screen, but is parked until their next key.
    """

    def __init__(
        self, pool: WorkerPool, handouts: Handouts, owner: Owner, start: Snapshot | LazySnapshot
    ) -> None:
        self.pool = pool
        self.handouts = handouts
        self.owner = owner
        self.number = next(COPY_NUMBERS)
        self.start = start
        self.snapshot = start if isinstance(start, Snapshot) else None  # the latest

        self.worker: Worker | None = None
        self.next_worker: Worker | None = None  # the process of its own that it is moving to
        self.opening: asyncio.Task[None] | None = None
        self.is_moving = False
        self.is_suspended = False
        self.reopenings = TokenBucket(rate=1 / 60, burst=2)  # few, in case this copy is the cause

        self.display: Display | None = None
        self.draws_for_old_link = False  # such frames must not reach a new link
        self.is_holding_frames = False
        self.banner = ("", "text")  # its text and its ink
        self.inputs: list[Input] = []  # not yet sent to a worker
        self.mirrors: set[Mirror] = set()
        self.mirrored: dict[Mirror, Canvas] = {}

    @property
    def is_parked(self) -> bool:
        """Whether the snapshot is all that there is of it."""
        return not (self.worker or self.is_moving)

    def send(self, kind: ToCopy, *content: Any) -> None:
        """Send a message to the copy, if it is running."""
        if self.worker and not self.is_moving:
            self.worker.send(Message(self.number, kind, content))

    # What the server asks of it.

    def show_on(self, display: Display | None) -> None:
        """Draw afresh on the student's display. None says that they no longer look at the copy."""
        self.display = display
        self.is_holding_frames = False
        if not display:
            self.inputs = []
            self.draws_for_old_link = True
        self.send(ToCopy.DISPLAY, display)
        self.resume()

    def set_banner(self, text: str, ink: str) -> None:
        if self.banner != (text, ink):
            self.banner = text, ink
            self.send(ToCopy.BANNER, text, ink)
            self.resume()

    def hold_frames(self, holds: bool) -> None:
        if holds != self.is_holding_frames:
            self.is_holding_frames = holds
            self.send(ToCopy.HOLD_FRAMES, holds)

    def receive(self, given: Input) -> None:
        """Keys that arrive together are sent on in one message."""
        if len(self.inputs) < MOST_INPUTS:
            self.inputs.append(given)
        if len(self.inputs) == 1 or self.is_suspended:
            self.is_suspended = False
            asyncio.get_running_loop().call_soon(self.send_inputs)

    def send_inputs(self) -> None:
        if self.worker and not self.is_moving and self.inputs:
            self.send(ToCopy.INPUT, self.inputs)
            self.inputs = []
        self.start_or_park()

    def mirror(self, size: Size, ascii: bool, hints: str) -> Canvas:
        """The copy's panes, drawn for someone other than its student."""
        wanted = Mirror(size, ascii, hints)
        if wanted not in self.mirrors and len(self.mirrors) < MOST_MIRRORS:
            self.mirrors = self.mirrors | {wanted}
            self.send(ToCopy.MIRRORS, self.mirrors)
            self.resume()
        if wanted not in self.mirrored:
            raise NotDrawnYet
        return self.mirrored[wanted]

    def stop_mirroring(self) -> None:
        self.mirrors = set()
        self.mirrored = {}
        self.send(ToCopy.MIRRORS, self.mirrors)
        self.start_or_park()

    def discard(self) -> None:
        self.send(ToCopy.HAND_OVER, False)
        self.leave_worker()

    # What its worker reports.

    def handle(self, kind: FromCopy, *content: Any) -> None:
        match kind:
            case FromCopy.OUTPUT if not self.draws_for_old_link:
                self.owner.copy_output(*content)
            case FromCopy.STYLE:
                self.owner.copy_restyled(*content)
            case FromCopy.SNAPSHOT:
                (self.snapshot,) = content
                self.owner.copy_changed()
            case FromCopy.ANSWERED:
                self.owner.copy_answered(*content)
            case FromCopy.MIRRORED:
                self.mirrored = content[0] if self.mirrors else {}
                self.owner.copy_mirrored()
            case FromCopy.BACK_TO_TEACHER:
                self.owner.follow()
            case FromCopy.LEAVE_CLASS:
                self.owner.leave()
            case FromCopy.NEEDS_PROCESS if not self.is_moving:
                self.next_worker = self.pool.private_worker()
                if self.next_worker:
                    self.hand_over(goes_on=True)
                else:
                    self.send(ToCopy.NO_PROCESS_FREE)
            case FromCopy.IDLE if not self.is_moving:
                self.is_suspended = True
                self.hand_over(goes_on=True)
            case FromCopy.HANDED_OVER:
                self.handed_over(*content)
            case FromCopy.FAILED:
                self.fail(WENT_WRONG)

    def worker_lost(self, reason: str, was_shared: bool) -> None:
        """Open again after a shared process has ended, which was probably not this copy's fault."""
        if not was_shared or self.reopenings.is_empty:
            self.fail(reason)
            return
        self.reopenings.spend(1)
        self.leave_worker()
        self.start_or_park()
        self.owner.copy_changed()

    def fail(self, reason: str) -> None:
        self.leave_worker()
        self.display = None
        self.inputs = []
        self.mirrors = set()
        self.owner.copy_failed(reason)

    # Moving into and out of workers.

    def resume(self) -> None:
        self.is_suspended = False
        self.start_or_park()

    def start_or_park(self) -> None:
        """Take a worker if anyone is looking, and give it up if nobody is."""
        if self.is_moving:
            return
        is_wanted = (self.display or self.mirrors) and not self.is_suspended
        must_restart = self.display and self.draws_for_old_link
        if self.worker and (must_restart or not is_wanted):
            self.hand_over(goes_on=False)
        elif is_wanted and not self.worker:
            self.move_into(self.pool.shared_worker())

    def move_into(self, worker: Worker) -> None:
        self.worker = worker
        self.is_moving = True
        worker.copies[self.number] = self
        self.opening = asyncio.create_task(self.open())

    async def open(self) -> None:
        try:
            self.snapshot, lesson = await on_thread(self.pool.handout_thread, self.contents)
        except InputError as error:
            self.fail(f"That cannot be copied. {error}")
            return
        self.is_moving = self.draws_for_old_link = False
        self.send(ToCopy.OPEN, self.snapshot, lesson)
        self.send(ToCopy.DISPLAY, self.display)
        self.send(ToCopy.BANNER, *self.banner)
        self.send(ToCopy.MIRRORS, self.mirrors)
        self.send_inputs()
        self.owner.copy_changed()

    def contents(self) -> tuple[Snapshot, Lesson | None]:
        """What a worker needs to open the copy. The first time, this may be slow."""
        latest = self.snapshot or self.start
        snapshot = latest if isinstance(latest, Snapshot) else latest()
        return snapshot, self.handouts.lesson_at(snapshot.place)

    def hand_over(self, goes_on: bool) -> None:
        """Ask the worker to end the copy and send its snapshot."""
        self.send(ToCopy.HAND_OVER, goes_on)
        self.is_moving = True

    def handed_over(self, snapshot: Snapshot, to_replay: list[Input]) -> None:
        self.snapshot = snapshot
        self.inputs = to_replay + self.inputs if self.display else []
        next_worker, self.next_worker = self.next_worker, None
        self.leave_worker()
        if next_worker and next_worker in self.pool.running:
            self.move_into(next_worker)
        self.start_or_park()
        self.owner.copy_changed()

    def leave_worker(self) -> None:
        for worker in filter(None, (self.worker, self.next_worker)):
            worker.release(self.number)
        if self.opening and self.opening is not asyncio.current_task():
            self.opening.cancel()
        self.worker = self.next_worker = self.opening = None
        self.is_moving = False
