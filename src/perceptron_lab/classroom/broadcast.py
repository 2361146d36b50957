"""The teacher's panes, or a copy that the teacher shows, sent to all who follow.

The panes are drawn once for each size of window. A follower is sent the change from the frame that
they have to the newest one, so one who lags skips frames. Each change is encoded only once.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from time import perf_counter
from typing import Protocol

from perceptron_lab.classroom import frames
from perceptron_lab.classroom.copies.copy import Copy, NotDrawnYet
from perceptron_lab.classroom.display import Buttons, Size, fits
from perceptron_lab.classroom.frames import NARROWEST, Panel
from perceptron_lab.classroom.links.encoding import encode_change
from perceptron_lab.classroom.links.link import Link
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.screen import SMALLEST
from perceptron_lab.work import SLICE

# The first few sizes of wide window, and of narrow window, are drawn exactly. A later window gets
# the largest size that fits it, out of those and the stock sizes.
EXACT_SIZES = 4
WIDE_STOCK = {SMALLEST, (80, 24), (100, 24), (80, 36), (100, 30), (120, 36), (150, 42), (190, 50)}
NARROW_STOCK = {NARROWEST, (44, 16), (44, 22), (44, 28), (44, 34), (64, 14)}

# These are in seconds.
FRAME_INTERVAL = 1 / 20  # while a run goes by itself
LEAST_INTERVAL = 0.005
TURN = 2 * SLICE  # of sending, before other work is let in
TURN_DURING_RUN = 0.03  # longer, since the run takes about as long each time that it is let in
PAUSE = 0.001  # a timer lets all that is waiting go first, including the teacher's keys


class Viewer(Protocol):
    """One who is sent the broadcast, with a panel and buttons of their own."""

    def panel(self) -> Panel: ...
    def buttons(self) -> Buttons: ...


@dataclass
class Screen:
    """Where a viewer's frames go, and what they were last sent."""

    link: Link
    size: Size
    frame: Canvas | None = None
    style: TerminalStyle | None = None
    panel: Panel | None = None


def size_to_draw(window: Size, in_use: set[Size]) -> Size:
    """The size of frame for a newcomer. It keeps the sizes few, and changes nobody else's."""
    if not fits(NARROWEST, window):
        return window
    is_narrow = frames.is_narrow(window)
    stock = NARROW_STOCK if is_narrow else WIDE_STOCK
    alike = {
        size for size in in_use if fits(NARROWEST, size) and frames.is_narrow(size) == is_narrow
    }
    if len(alike - stock) < EXACT_SIZES:
        return window
    return max((size for size in alike | stock if fits(size, window)), key=prod)


class Broadcast:
    """Keeps every follower's screen up to date, for as long as `run` runs."""

    def __init__(self, lab: Lab, hints: Callable[[], str]) -> None:
        self.lab = lab
        self.hints = hints
        self.shown_copy: Copy | None = None  # in place of the teacher's panes
        self.on_work_wanted: Callable[[], None] = lambda: None  # a frame has given the lab work
        self.screens: dict[Viewer, Screen] = {}
        self.woken = asyncio.Event()
        self.is_stale = False  # whether the cached panes and frames are out of date

        self.cached_panes = lru_cache(maxsize=128)(self.draw_panes)
        self.cached_frame = lru_cache(maxsize=256)(self.draw_frame)
        self.cached_change = lru_cache(maxsize=256)(encode_change)

    def add(self, viewer: Viewer, link: Link) -> None:
        """Begin to send to a viewer, or begin again. Either way they get a whole frame."""
        self.remove(viewer)
        in_use = {screen.size for screen in self.screens.values()}
        self.screens[viewer] = Screen(link, size_to_draw(link.display.size, in_use))
        self.wake()

    def remove(self, viewer: Viewer) -> None:
        self.screens.pop(viewer, None)

    def wake(self) -> None:
        """Call when a viewer's panel or style has changed, or their link has caught up."""
        self.woken.set()

    def panes_changed(self) -> None:
        self.is_stale = True
        self.wake()

    async def run(self) -> None:
        while True:
            await self.woken.wait()
            self.woken.clear()
            if self.is_stale:
                self.is_stale = False
                self.cached_panes.cache_clear()
                self.cached_frame.cache_clear()
            began = perf_counter()
            await self.update_all()
            self.cached_change.cache_clear()
            rest = began + FRAME_INTERVAL - perf_counter() if self.lab.jobs.current else 0
            await asyncio.sleep(max(rest, LEAST_INTERVAL))

    async def update_all(self) -> None:
        """Update each screen that is ready for it, with the commonest sizes first."""
        counts = Counter(screen.size for screen in self.screens.values())
        viewers = sorted(self.screens, key=lambda viewer: -counts[self.screens[viewer].size])
        began = perf_counter()
        for viewer in viewers:
            screen = self.screens.get(viewer)  # they may have left during a pause
            if screen and screen.link.is_ready:
                with suppress(NotDrawnYet):
                    self.update(viewer, screen)
            if perf_counter() - began > (TURN_DURING_RUN if self.lab.jobs.current else TURN):
                await asyncio.sleep(PAUSE)
                began = perf_counter()

    def update(self, viewer: Viewer, screen: Screen) -> None:
        link, style = screen.link, screen.link.style
        panel = viewer.panel()
        frame = self.cached_frame(screen.size, style.ascii, panel)
        old = screen.frame if screen.style == style else None
        text = "" if frame is old else self.cached_change(old, frame, style, link.is_browser)
        if not old or panel != screen.panel:
            # The student's phrase is written over the shared frame, and is never cached.
            own_panel = panel.with_phrase(link.phrase)
            if own_panel != panel:
                own_frame = self.draw_frame(screen.size, style.ascii, own_panel)
                text += encode_change(frame, own_frame, style, is_browser=False)
        if text:
            link.send(text)
        screen.frame, screen.style, screen.panel = frame, style, panel
        if link.has_buttons:
            link.show_buttons(viewer.buttons())

    def draw_frame(self, size: Size, ascii: bool, panel: Panel) -> Canvas:
        return frames.with_panel(lambda smaller: self.cached_panes(smaller, ascii), size, panel)

    def draw_panes(self, size: Size, ascii: bool) -> Canvas:
        if self.shown_copy:
            return self.shown_copy.mirror(size, ascii, self.hints())
        try:
            panes = frames.draw_for_audience(self.lab, size, ascii, self.hints())
        except Exception:  # a student's choice of size must not be able to end the class
            panes = Canvas.blank(*size, ascii)
            panes.write_centred([("This cannot be drawn here. Try another size.", "changed")])
        if self.lab.jobs.chore or self.lab.jobs.awaited:
            self.on_work_wanted()
        return panes
