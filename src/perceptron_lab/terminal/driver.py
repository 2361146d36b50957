"""Textual's Unix driver, made to survive a stray byte and to end when its terminal does."""

import os
from codecs import getincrementaldecoder
from select import select
from typing import Protocol, cast

from textual.drivers.linux_driver import LinuxDriver

from perceptron_lab.terminal.keyboard import InputParser
from perceptron_lab.terminal.textual_internals import app_of

POLL = 0.05  # seconds of silence, after which the parser may decide that ESC was a key


class CanHangUp(Protocol):
    """An app that can be told that its terminal has gone."""

    def hang_up(self) -> None: ...


class ForgivingDriver(LinuxDriver):
    """A driver that reads its input through our own parser."""

    def run_input_thread(self) -> None:
        parser = InputParser()
        decode = getincrementaldecoder("utf-8")(errors="replace").decode
        while not self.exit_event.is_set():
            text = ""
            if select([self.fileno], [], [], POLL)[0]:
                try:
                    data = os.read(self.fileno, 4096)
                except OSError:
                    data = b""
                if not data:
                    cast(CanHangUp, app_of(self)).hang_up()
                text = decode(data)
            for event in parser.feed(text) if text else parser.tick():
                self.process_message(event)
