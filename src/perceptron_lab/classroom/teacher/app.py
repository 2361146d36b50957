"""The teacher's app: the usual one, with a room open for as long as it runs."""

import asyncio
import threading
from collections.abc import Sequence

from textual import events, on

from perceptron_lab.classroom.copies.workers import prepare_to_fork
from perceptron_lab.classroom.links.ssh_server import LONGEST_LINGER
from perceptron_lab.classroom.room import HAND_OVER_SECONDS, Room, Server
from perceptron_lab.classroom.teacher.invitation import Invitation
from perceptron_lab.classroom.teacher.teacher import Teacher
from perceptron_lab.terminal.app import LabApp
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.screen import frame_of

# These are in seconds.
COUNTS_DELAY = 0.1  # from a change in the class until the teacher's screen shows it
COUNTS_INTERVAL = 5.0  # a student can become stuck just by waiting, so the counts are also timed
CLOSING_TIMEOUT = HAND_OVER_SECONDS + LONGEST_LINGER + 2  # when the teacher's terminal has gone


class TeacherApp(LabApp):
    """Broadcasts each frame that it shows, and shows the state of the class beside it."""

    def __init__(self, room: Room, servers: Sequence[Server], invitation: Invitation) -> None:
        prepare_to_fork()
        super().__init__(room.lecture.lab)
        self.room = room
        self.servers = servers
        self.teacher = Teacher(room, invitation)
        room.lecture.on_change = self.update_counts_soon
        room.lecture.broadcast.on_work_wanted = lambda: self.pacer.schedule(0)
        self.loop: asyncio.AbstractEventLoop | None = None
        self.counts_timer: asyncio.TimerHandle | None = None
        self.counts_only_frame: Canvas | None = None  # its panes are those of the frame before
        self.closing: asyncio.Task[None] | None = None

    async def on_load(self) -> None:
        self.loop = asyncio.get_running_loop()
        await self.room.open(self.servers)
        self.set_interval(COUNTS_INTERVAL, self.update_counts_soon)

    @on(events.Unmount)
    async def end_class(self) -> None:
        await self.close_room()

    def close_room(self) -> asyncio.Task[None]:
        """The task that closes the room, which is started by the first call."""
        if not self.closing:
            self.closing = asyncio.create_task(self.room.close(has_crashed=bool(self.return_code)))
        return self.closing

    def hang_up(self) -> None:
        """Close the room before exiting, so that the students' terminals are put in order."""
        exit_now = super().hang_up
        if not (self.loop and self.loop.is_running()):
            exit_now()
            return

        def close_and_exit() -> None:
            self.close_room().add_done_callback(lambda _: exit_now())

        self.loop.call_soon_threadsafe(close_and_exit)
        deadline = threading.Timer(CLOSING_TIMEOUT, exit_now)
        deadline.start()
        if threading.current_thread() is not threading.main_thread():
            deadline.join()

    def show(self, frame: Canvas) -> int:
        if frame is not self.counts_only_frame:
            self.room.lecture.broadcast.panes_changed()
        if self.closing:  # the terminal may have gone
            return 0
        return super().show(self.teacher.frame_in_place_of(frame))

    def update_counts_soon(self) -> None:
        if self.loop and not self.counts_timer:
            self.counts_timer = self.loop.call_later(COUNTS_DELAY, self.update_counts)

    def update_counts(self) -> None:
        """Draw again, if the screen shows anything of the class that may have changed."""
        self.counts_timer = None
        if self.closing:
            return
        lab = self.lab
        self.teacher.stop_watching_if_over(lab)
        banner = self.teacher.banner()
        if lab.banner != banner or self.room.lecture.poll or lab.dialogs:
            panes_have_changed = self.pacer.is_stale()
            lab.banner = banner
            lab.frame = None
            self.counts_only_frame = None if panes_have_changed else frame_of(lab)
            self.pacer.wake()
