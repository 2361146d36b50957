"""The teacher's panes, sent to all who follow.

They are drawn once for each size. A follower is sent the change from the frame that they have to
the newest, which is encoded once for all who need the same; so one who lags skips frames.
"""

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from time import perf_counter
from typing import Protocol

from perceptron_lab.classroom.link import Link
from perceptron_lab.explain.symbols import Span
from perceptron_lab.ui.canvas import Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.look import TerminalStyle
from perceptron_lab.ui.screen import SMALLEST, Audience, compose
from perceptron_lab.ui.wire import Wire
from perceptron_lab.work import SLICE

Size = tuple[int, int]
Banner = tuple[Span, ...]

EXACT = 8  # sizes that are drawn to measure. Later ones take the nearest of those or of these
STOCK = {SMALLEST, (80, 24), (100, 24), (80, 36), (100, 30), (120, 36), (150, 42), (190, 50)}
FRAME = 1 / 20  # seconds, while a run goes by itself
BESIDE_A_RUN = 0.03  # seconds at a stretch, since a run takes as long whenever it is let in
BREATH = 0.001  # seconds: a timer lets all that is waiting go first, the teacher's keys included


class Follower(Protocol):
    link: Link

    def banner(self) -> Banner: ...


@dataclass
class Screen:
    """What a follower's terminal is showing."""

    size: Size
    frame: Canvas | None = None
    look: TerminalStyle | None = None


def fitted(window: Size, in_use: set[Size]) -> Size:
    """Nobody's size changes because someone else has joined."""
    large_enough = {size for size in in_use if fits(SMALLEST, size)}
    if len(large_enough - STOCK) < EXACT or not fits(SMALLEST, window):
        return window
    inside = (size for size in large_enough | STOCK if fits(size, window))
    return max(inside, key=lambda size: size[0] * size[1])


def fits(size: Size, window: Size) -> bool:
    return size[0] <= window[0] and size[1] <= window[1]


def with_banner(panes: Canvas, banner: Banner) -> Canvas:
    frame = replace(panes, chars=panes.chars.copy(), inks=panes.inks.copy())
    if spot := frame.find("banner"):
        frame.write(1, spot.y, list(banner))
    return frame


def change(old: Canvas | None, new: Canvas, look: TerminalStyle) -> str:
    wire = Wire()
    wire.last = (look, *look.cells(old)) if old else None
    return wire.update(new, look)


class Broadcast:
    def __init__(self, lab: Lab, hints: Callable[[], str]) -> None:
        self.lab, self.hints = lab, hints
        self.wants_work: Callable[[], None] = lambda: None  # tells whoever ticks the lab
        self.screens: dict[Follower, Screen] = {}
        self.panes = lru_cache(maxsize=64)(self.draw)
        self.frame = lru_cache(maxsize=256)(with_banner)
        self.change = lru_cache(maxsize=256)(change)
        self.wanted, self.stale = asyncio.Event(), False

    def add(self, follower: Follower) -> None:
        """Or start afresh with one, whose terminal may be showing anything."""
        self.remove(follower)
        in_use = {screen.size for screen in self.screens.values()}
        self.screens[follower] = Screen(fitted(follower.link.size, in_use))
        self.wake()

    def remove(self, follower: Follower) -> None:
        self.screens.pop(follower, None)

    def wake(self) -> None:
        """Someone's banner, look or readiness has changed."""
        self.wanted.set()

    def lab_changed(self) -> None:
        self.stale = True
        self.wake()

    async def run(self) -> None:
        while True:
            await self.wanted.wait()
            self.wanted.clear()
            if self.stale:
                self.stale = False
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
            if (screen := self.screens.get(follower)) and follower.link.is_ready:
                self.update(follower, screen)
            if perf_counter() - began > (BESIDE_A_RUN if self.lab.jobs.current else SLICE):
                await asyncio.sleep(BREATH)
                began = perf_counter()

    def update(self, follower: Follower, screen: Screen) -> None:
        look = follower.link.look
        frame = self.frame(self.panes(screen.size, look.ascii), follower.banner())
        old = screen.frame if screen.look == look else None
        if frame is not old and (text := self.change(old, frame, look)):
            follower.link.send(text)
        screen.frame, screen.look = frame, look

    def draw(self, size: Size, ascii: bool) -> Canvas:
        try:
            panes = compose(self.lab, *size, ascii, Audience([(" ", "text")], self.hints()))
        except Exception:  # a student's choice of size must not be able to end the class
            panes = Canvas.blank(*size, ascii)
            panes.write_centred([("This cannot be drawn here. Try another size.", "changed")])
        if self.lab.jobs.chore or self.lab.jobs.awaited:
            self.wants_work()
        return panes
