"""The teacher's panes, or a copy that the teacher shows, sent to all who follow.

They are drawn once for each size. A follower is sent the change from the frame that they have to
the newest, which is encoded once for all who need the same; so one who lags skips frames.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from time import perf_counter
from typing import Protocol

from perceptron_lab.classroom import frames
from perceptron_lab.classroom.copying.copy import Copy, NotDrawnYet
from perceptron_lab.classroom.display import Buttons, Size, fits
from perceptron_lab.classroom.frames import NARROWEST, Panel
from perceptron_lab.classroom.links.encoding import change
from perceptron_lab.classroom.links.link import Link
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.screen import SMALLEST
from perceptron_lab.work import SLICE

# Of wide windows, and again of narrow ones, this many sizes are drawn to measure. A later window
# takes the largest of those that fits it, or of the stock sizes.
EXACT = 4
WIDE_STOCK = {SMALLEST, (80, 24), (100, 24), (80, 36), (100, 30), (120, 36), (150, 42), (190, 50)}
NARROW_STOCK = {NARROWEST, (44, 16), (44, 22), (44, 28), (44, 34), (64, 14)}
FRAME = 1 / 20  # seconds, while a run goes by itself
BESIDE_A_RUN = 0.03  # seconds at a stretch, since a run takes as long whenever it is let in
BREATH = 0.001  # seconds: a timer lets all that is waiting go first, the teacher's keys included


class Follower(Protocol):
    def panel(self) -> Panel: ...
    def buttons(self) -> Buttons: ...


@dataclass
class Screen:
    """What a follower is being shown."""

    link: Link
    size: Size
    frame: Canvas | None = None
    style: TerminalStyle | None = None
    panel: Panel | None = None


def fitted(window: Size, in_use: set[Size]) -> Size:
    """Nobody's size changes because someone else has joined."""
    if not fits(NARROWEST, window):
        return window
    is_narrow = frames.is_narrow(window)
    stock = NARROW_STOCK if is_narrow else WIDE_STOCK
    alike = {s for s in in_use if fits(NARROWEST, s) and frames.is_narrow(s) == is_narrow}
    if len(alike - stock) < EXACT:
        return window
    return max((s for s in alike | stock if fits(s, window)), key=lambda s: s[0] * s[1])


class Broadcast:
    def __init__(self, lab: Lab, hints: Callable[[], str]) -> None:
        self.lab, self.hints = lab, hints
        self.shown_copy: Copy | None = None  # in place of the teacher's panes
        self.wants_work: Callable[[], None] = lambda: None  # tells whoever ticks the lab
        self.screens: dict[Follower, Screen] = {}
        self.panes = lru_cache(maxsize=128)(self.draw_panes)
        self.frame = lru_cache(maxsize=256)(self.draw_frame)
        self.change = lru_cache(maxsize=256)(change)
        self.wanted, self.is_stale = asyncio.Event(), False

    def add(self, follower: Follower, link: Link) -> None:
        """Or start afresh with one, whose screen may be showing anything."""
        self.remove(follower)
        in_use = {screen.size for screen in self.screens.values()}
        self.screens[follower] = Screen(link, fitted(link.display.size, in_use))
        self.wake()

    def remove(self, follower: Follower) -> None:
        self.screens.pop(follower, None)

    def wake(self) -> None:
        """Someone's panel, style or readiness has changed."""
        self.wanted.set()

    def panes_changed(self) -> None:
        self.is_stale = True
        self.wake()

    async def run(self) -> None:
        while True:
            await self.wanted.wait()
            self.wanted.clear()
            if self.is_stale:
                self.is_stale = False
                self.panes.cache_clear()
                self.frame.cache_clear()
            began = perf_counter()
            await self.go_round()
            self.change.cache_clear()
            rest = began + FRAME - perf_counter() if self.lab.jobs.current else 0
            await asyncio.sleep(max(rest, 5 * BREATH))

    async def go_round(self) -> None:
        """The commonest sizes first."""
        crowds = Counter(screen.size for screen in self.screens.values())
        order = sorted(self.screens, key=lambda each: -crowds[self.screens[each].size])
        began = perf_counter()
        for follower in order:
            if (screen := self.screens.get(follower)) and screen.link.is_ready:
                with suppress(NotDrawnYet):
                    self.update(follower, screen)
            if perf_counter() - began > (BESIDE_A_RUN if self.lab.jobs.current else 2 * SLICE):
                await asyncio.sleep(BREATH)
                began = perf_counter()

    def update(self, follower: Follower, screen: Screen) -> None:
        link, panel, style = screen.link, follower.panel(), screen.link.style
        frame = self.frame(screen.size, style.ascii, panel)
        old = screen.frame if screen.style == style else None
        text = "" if frame is old else self.change(old, frame, style, link.is_browser)
        if (not old or panel != screen.panel) and (own := panel.with_phrase(link.phrase)) != panel:
            text += change(frame, self.draw_frame(screen.size, style.ascii, own), style, False)
        if text:
            link.send(text)
        screen.frame, screen.style, screen.panel = frame, style, panel
        if link.has_buttons:
            link.offer(follower.buttons())

    def draw_frame(self, size: Size, ascii: bool, panel: Panel) -> Canvas:
        return frames.with_panel(lambda smaller: self.panes(smaller, ascii), size, panel)

    def draw_panes(self, size: Size, ascii: bool) -> Canvas:
        if self.shown_copy:
            return self.shown_copy.mirror(size, ascii, self.hints())
        try:
            panes = frames.draw_for_audience(self.lab, size, ascii, self.hints())
        except Exception:  # a student's choice of size must not be able to end the class
            panes = Canvas.blank(*size, ascii)
            panes.write_centred([("This cannot be drawn here. Try another size.", "changed")])
        if self.lab.jobs.chore or self.lab.jobs.awaited:
            self.wants_work()
        return panes
