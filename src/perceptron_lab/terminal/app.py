"""The Textual app. It owns the terminal, passes input to a lab, and shows the lab's frames."""

import os
import sys
import threading
from collections.abc import Callable

from textual import events
from textual.driver import Driver

from perceptron_lab.terminal.events import input_of
from perceptron_lab.terminal.textual_internals import SelfDrawingApp
from perceptron_lab.ui import controls
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.wire import Wire
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.pacing import FAST_LINK, SLOW_LINK, Pacer
lazy from perceptron_lab.terminal.driver import ForgivingDriver


class LabApp(SelfDrawingApp):
    """The app for one lab, on the user's own terminal."""

    ENABLE_COMMAND_PALETTE = False
    TITLE = "Perceptron Lab"

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab = lab
        self.wire = Wire()
        self.keep_work: Callable[[], None] = lambda: None  # saves what would be lost by ending
        self.has_screen = False
        self.ending = threading.RLock()
        self.pacer = Pacer(
            lab, self.show, SLOW_LINK if "SSH_CONNECTION" in os.environ else FAST_LINK
        )

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        return ForgivingDriver

    def on_mount(self) -> None:
        controls.resize(self.lab, *self.size)
        self.has_screen = True
        self.pacer.wake()

    def on_unmount(self) -> None:
        self.pacer.stop()
        self.lab.stop()

    def hang_up(self) -> None:
        """Keep the user's work and exit at once, since the terminal has gone.

        Any thread may call it.
        """
        try:
            with self.ending:
                self.keep_work()
                os._exit(0)
        finally:
            os._exit(2)

    async def on_event(self, event: events.Event) -> None:
        """Input is dealt with here and now, so that keys typed ahead keep their order."""
        if not isinstance(event, events.InputEvent | events.Paste):
            await super().on_event(event)
        if isinstance(event, events.Resize):
            controls.resize(self.lab, *event.size)
            self.wire.last = None
        elif isinstance(event, events.Key) and event.key == "ctrl+l":
            self.wire.last = self.lab.frame = None
        elif not self.lab.closed and (given := input_of(event)):
            controls.obey(self.lab, given)
        if self.lab.closed:
            self.exit()
        elif self.lab.frame is None and self.has_screen:
            self.pacer.wake()

    def show(self, frame: Canvas) -> int:
        """Put a frame on the terminal, and return the number of bytes that this took."""
        text = self.wire.update(frame, self.lab.style)
        self.terminal.write(text)
        return len(text.encode())
