"""A lab to press keys on, with no terminal."""

import time

from perceptron_lab.data.builtin import built_in
from perceptron_lab.desktop.desk import Desk
from perceptron_lab.experiment.experiment import prepare
from perceptron_lab.experiment.options import read_settings
from perceptron_lab.ui import controls
from perceptron_lab.ui.cells.terminal_style import TerminalStyle
from perceptron_lab.ui.cells.wire import as_text
from perceptron_lab.ui.screen import frame_of


class Screen:
    def __init__(self, data="and", size=(80, 24), style=None, rows=None, **settings):
        settings |= {"size": rows} if rows else {}
        source = built_in(data) if isinstance(data, str) else data
        self.lab = controls.new_lab(
            prepare(source, read_settings(settings)), style or TerminalStyle()
        )
        self.desk = Desk()
        self.lab.keys += self.desk.keys()
        controls.resize(self.lab, *size)
        self.settle()

    def settle(self):
        """Until all work is done and drawn, except a run that goes on by itself."""
        while True:
            frame_of(self.lab)
            wait = self.lab.tick()
            if self.lab.frame is not None and (wait is None or self.lab.jobs.is_playing):
                return self
            if self.lab.jobs.is_playing:
                frame_of(self.lab)
                return self
            time.sleep(min(wait or 0, 0.002))

    def press(self, keys):
        """Names between spaces. What follows a colon is typed, and then enter is pressed."""
        for key in keys.split():
            typed = [*key[1:], "enter"] if key.startswith(":") else [key]
            for each in typed:
                controls.press(self.lab, each)
            self.settle()
        return self

    @property
    def lines(self):
        return [as_text(row).replace("\0", "") for row in frame_of(self.lab).chars]

    @property
    def text(self):
        return "\n".join(self.lines)

    def pane(self, name):
        """Its text, with each run of spaces made one."""
        spot = next(s for s in frame_of(self.lab).spots if (s.kind, s.value) == ("pane", name))
        rows = frame_of(self.lab).chars[spot.y :, spot.x :][: spot.height, : spot.width]
        return "\n".join(" ".join(as_text(row).replace("\0", "").split()) for row in rows)

    def __contains__(self, words):
        """Even if they run on to the next line."""
        return words in " ".join(self.text.split())

    def __repr__(self):
        return "\n" + self.text
