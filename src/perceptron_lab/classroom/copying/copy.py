"""A student's copy, as the server holds it: a snapshot, and a worker only while it is in use."""

import asyncio
from collections.abc import Callable
from itertools import count
from typing import Any, Protocol

from perceptron_lab.classroom.allowance import Allowance
from perceptron_lab.classroom.copying.messages import FromCopy, Mirror, ToCopy
from perceptron_lab.classroom.copying.own_copy import MOST_INPUTS
from perceptron_lab.classroom.copying.snapshot import Place, Snapshot
from perceptron_lab.classroom.copying.workers import WENT_WRONG, Worker, Workers, on_thread
from perceptron_lab.classroom.display import Display, Input, Size
from perceptron_lab.errors import InputError
from perceptron_lab.lessons.lesson import Lesson
from perceptron_lab.ui.cells.canvas import Canvas

NUMBERS = count()
MOST_MIRRORS = 40


class NotDrawnYet(Exception):
    """The frame has been asked for, and its owner will be told when it comes."""


class Owner(Protocol):
    def hear_copy(self, kind: FromCopy, *content: Any) -> None: ...
    def copy_changed(self) -> None: ...
    def copy_failed(self, reason: str) -> None: ...


class Copy:
    def __init__(
        self,
        workers: Workers,
        owner: Owner,
        first: Callable[[], Snapshot],
        lesson_for: Callable[[Place], Lesson | None],
    ) -> None:
        """`first` and `lesson_for` may be slow, and are called on another thread."""
        self.workers, self.owner, self.first, self.lesson_for = workers, owner, first, lesson_for
        self.number = next(NUMBERS)
        self.snapshot: Snapshot | None = None
        self.worker: Worker | None = None
        self.next_worker: Worker | None = None  # a process of its own, which it is moving to
        self.opening: asyncio.Task[None] | None = None
        self.is_moving = self.is_dozing = False  # dozing: on screen, but with no worker until a key
        self.inputs: list[Input] = []  # that wait for a worker
        self.reopenings = Allowance(rate=1 / 60, burst=2)  # few, in case this copy is the cause

        self.display: Display | None = None
        self.draws_for_old_link = False  # its frames must not reach a new one
        self.banner: tuple[str, str] = ("", "text")
        self.mirrors: set[Mirror] = set()
        self.mirrored: dict[Mirror, Canvas] = {}

    @property
    def is_settled(self) -> bool:
        """Whether the snapshot is all that there is."""
        return not (self.worker or self.is_moving)

    def tell(self, kind: ToCopy, *content: Any) -> None:
        if self.worker and not self.is_moving:
            self.worker.tell(self.number, kind, *content)

    def show_on(self, display: Display | None) -> None:
        self.display, self.is_dozing = display, False
        if not display:
            self.inputs, self.draws_for_old_link = [], True
        self.tell(ToCopy.DISPLAY, display)
        self.settle()

    def set_banner(self, text: str, ink: str) -> None:
        if self.banner != (text, ink):
            self.banner, self.is_dozing = (text, ink), False
            self.tell(ToCopy.BANNER, text, ink)
            self.settle()

    def receive(self, given: Input) -> None:
        """Keys that come together go on together."""
        if len(self.inputs) < MOST_INPUTS:
            self.inputs.append(given)
        if len(self.inputs) == 1 or self.is_dozing:
            self.is_dozing = False
            asyncio.get_running_loop().call_soon(self.pass_on_input)

    def pass_on_input(self) -> None:
        if self.worker and not self.is_moving and self.inputs:
            self.tell(ToCopy.INPUT, self.inputs)
            self.inputs = []
        self.settle()

    def mirror(self, size: Size, ascii: bool, hints: str) -> Canvas:
        """Its panes, for someone other than its student."""
        wanted = Mirror(size, ascii, hints)
        if wanted not in self.mirrors and len(self.mirrors) < MOST_MIRRORS:
            self.mirrors, self.is_dozing = self.mirrors | {wanted}, False
            self.tell(ToCopy.MIRROR, self.mirrors)
            self.settle()
        if wanted not in self.mirrored:
            raise NotDrawnYet
        return self.mirrored[wanted]

    def stop_mirroring(self) -> None:
        self.mirrors, self.mirrored = set(), {}
        self.tell(ToCopy.MIRROR, self.mirrors)
        self.settle()

    def discard(self) -> None:
        self.tell(ToCopy.HAND_OVER, False)
        self.leave_worker()

    def settle(self) -> None:
        """Take a worker if anyone is looking, and give it up if nobody is."""
        is_wanted = (self.display or self.mirrors) and not self.is_dozing
        if self.is_moving:
            return
        if self.worker and (not is_wanted or (self.display and self.draws_for_old_link)):
            self.hand_over(goes_on=False)
        elif is_wanted and not self.worker:
            self.move_into(self.workers.shared())

    def hand_over(self, goes_on: bool) -> None:
        self.tell(ToCopy.HAND_OVER, goes_on)
        self.is_moving = True

    def move_into(self, worker: Worker) -> None:
        self.worker, self.is_moving = worker, True
        worker.tenants[self.number] = self
        self.opening = asyncio.create_task(self.open())

    async def open(self) -> None:
        def fetch() -> tuple[Snapshot, Lesson | None]:
            snapshot = self.snapshot or self.first()
            return snapshot, self.lesson_for(snapshot.place) if snapshot.place else None

        try:
            self.snapshot, lesson = await on_thread(self.workers.writer, fetch)
        except InputError as error:
            return self.fail(f"That cannot be copied. {error}")
        self.is_moving = self.draws_for_old_link = False
        self.tell(ToCopy.OPEN, self.snapshot, lesson)
        self.tell(ToCopy.DISPLAY, self.display)
        self.tell(ToCopy.BANNER, *self.banner)
        self.tell(ToCopy.MIRROR, self.mirrors)
        self.pass_on_input()
        return self.owner.copy_changed()

    def hear(self, kind: FromCopy, *content: Any) -> None:
        match kind:
            case FromCopy.OUTPUT if self.draws_for_old_link:
                pass
            case FromCopy.SNAPSHOT:
                self.snapshot = content[0]
                self.owner.copy_changed()
            case FromCopy.HEAVY if not self.is_moving:
                self.next_worker = self.workers.private()
                if self.next_worker:
                    self.hand_over(goes_on=True)
                else:
                    self.tell(ToCopy.STAY)
            case FromCopy.IDLE if not self.is_moving:
                self.is_dozing = True
                self.hand_over(goes_on=True)
            case FromCopy.HANDED_OVER:
                self.handed_over(*content)
            case FromCopy.FAILED:
                self.fail(WENT_WRONG)
            case FromCopy.MIRRORED:
                self.mirrored = content[0] if self.mirrors else {}
                self.owner.hear_copy(kind)
            case _:
                self.owner.hear_copy(kind, *content)

    def handed_over(self, snapshot: Snapshot, inputs: list[Input]) -> None:
        worker, self.next_worker = self.next_worker, None
        self.snapshot, self.inputs = snapshot, inputs + self.inputs if self.display else []
        self.leave_worker()
        if worker in self.workers.running and worker:
            self.move_into(worker)
        self.settle()
        self.owner.copy_changed()

    def leave_worker(self) -> None:
        for worker in filter(None, (self.worker, self.next_worker)):
            worker.release(self.number)
        if self.opening and self.opening is not asyncio.current_task():
            self.opening.cancel()
        self.worker = self.next_worker = self.opening = None
        self.is_moving = False

    def lose_worker(self, reason: str, was_shared: bool) -> None:
        """A shared process has most likely ended through no fault of this copy."""
        if not was_shared or self.reopenings.wait:
            return self.fail(reason)
        self.reopenings.spend(1)
        self.leave_worker()
        self.settle()
        return self.owner.copy_changed()

    def fail(self, reason: str) -> None:
        self.leave_worker()
        self.display, self.inputs, self.mirrors = None, [], set()
        self.owner.copy_failed(reason)
