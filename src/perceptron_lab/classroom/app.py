"""The teacher's app: the usual one, with a room open for as long as it runs."""

import asyncio
import threading
from collections.abc import Sequence

from textual import events, on

from perceptron_lab.classroom.copying.workers import prepare_to_fork
from perceptron_lab.classroom.invitation import Invitation
from perceptron_lab.classroom.links.ssh_server import LONGEST_LINGER
from perceptron_lab.classroom.room import PARTING, Room, Server
from perceptron_lab.classroom.teacher import Teacher
from perceptron_lab.terminal.app import LabApp
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.screen import frame_of

RECOUNT = 0.1  # seconds between changes to the counts and the tally
LAST_WORDS = PARTING + LONGEST_LINGER + 2  # seconds for the class, when the terminal has gone
CLOCK = 5.0  # seconds between looks at who has become stuck by waiting


class TeacherApp(LabApp):
    def __init__(self, room: Room, servers: Sequence[Server], invitation: Invitation) -> None:
        prepare_to_fork()
        super().__init__(room.lab)
        self.room, self.servers = room, servers
        self.teacher = Teacher(self.room, invitation)
        self.room.changed = self.recount_soon
        self.room.broadcast.wants_work = lambda: self.pacer.schedule(0)
        self.loop: asyncio.AbstractEventLoop | None = None
        self.recounting: asyncio.TimerHandle | None = None
        self.recounted: Canvas | None = None  # a frame in which the panes have not changed
        self.closing: asyncio.Task[None] | None = None

    async def on_load(self) -> None:
        self.loop = asyncio.get_running_loop()
        await self.room.open(self.servers)
        self.set_interval(CLOCK, self.recount_soon)

    @on(events.Unmount)
    async def end_class(self) -> None:
        await self.close_room()

    def close_room(self) -> asyncio.Task[None]:
        """Nothing more is drawn, since the terminal may have gone."""
        self.closing = self.closing or asyncio.create_task(self.room.close(bool(self.return_code)))
        return self.closing

    def close_and_stop(self) -> None:
        stop = super().hang_up
        self.close_room().add_done_callback(lambda _: stop())

    def hang_up(self) -> None:
        """The students' terminals can still be put in order, if the event loop lives."""
        if not (self.loop and self.loop.is_running()):
            return super().hang_up()
        self.loop.call_soon_threadsafe(self.close_and_stop)
        (deadline := threading.Timer(LAST_WORDS, super().hang_up)).start()
        if threading.current_thread() is not threading.main_thread():
            deadline.join()
        return None

    def show(self, frame: Canvas) -> int:
        if frame is not self.recounted:
            self.room.broadcast.panes_changed()
        return 0 if self.closing else super().show(self.teacher.frame_in_place_of(frame))

    def recount_soon(self) -> None:
        if self.loop and not self.recounting:
            self.recounting = self.loop.call_later(RECOUNT, self.recount)

    def recount(self) -> None:
        lab, self.recounting = self.lab, None
        if self.closing:
            return
        self.teacher.stop_looking_if_over(lab)
        if lab.banner != (banner := self.teacher.banner()) or self.room.poll or lab.dialogs:
            is_all_that_changed = not self.pacer.is_stale()
            lab.banner, lab.frame = banner, None
            self.recounted = frame_of(lab) if is_all_that_changed else None
            self.pacer.wake()
