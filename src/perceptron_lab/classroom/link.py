"""One student's terminal, at the far end of an SSH channel. Both directions have a limit."""

import asyncio
from collections.abc import Callable
from time import monotonic
from typing import Protocol

import asyncssh

from perceptron_lab.classroom import terminal
from perceptron_lab.classroom.allowance import Allowance
from perceptron_lab.classroom.join_code import ticket_in
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.ui.pacing import SLOW_LINK

BURST = 30_000  # bytes that may go at once
ASK_AFTER, BACKLOG = 6_000, 32_000  # bytes sent that the terminal is not known to have drawn
TYPED = 32  # characters at once, past which it was not fingers that sent them
POLL = 0.04  # seconds between looks at a link that is behind, or flooding
ASK_AGAIN, LAST_ANSWER = 5.0, 0.5  # seconds of waiting for the terminal's answer
QUIET, SETTLE = 0.5, 0.05  # seconds after which a flood, or a resize, is taken to be over
REST_OF_ANSWER = 0.5  # seconds for which the start of an answer waits for its rest
ONLY_THE_APP = "This is a classroom, with no shell, commands, files or forwarding."


class Listener(Protocol):
    def typed(self, text: str) -> None: ...
    def flooded(self) -> None: ...
    def resized(self) -> None: ...
    def caught_up(self) -> None: ...
    def gone(self) -> None: ...


class Link(asyncssh.SSHServerSession[str]):
    def __init__(
        self, limits: Limits, seat: Callable[["Link"], Listener], ending: Callable[[], None]
    ) -> None:
        self.limits, self.seat, self.ending = limits, seat, ending
        self.loop = asyncio.get_running_loop()
        self.listener: Listener | None = None  # from when the app starts until the link ends
        self.status: int | None = None  # to exit with

        self.input = Allowance(limits.input_rate, limits.input_burst)
        self.deaf_until = 0.0
        self.settling = False

        self.output = Allowance(SLOW_LINK, BURST)
        self.sent = 0
        self.drawn: int | None = None  # None for a terminal that has never answered
        self.asked: int | None = None  # how much had been sent at the open question
        self.asked_at = 0.0
        self.waiting = False
        self.held_back = ""  # input that may be the start of an answer
        self.releasing: asyncio.TimerHandle | None = None
        self.last_words = 0  # their size in bytes

    def connection_made(self, channel: asyncssh.SSHServerChannel[str]) -> None:
        self.channel = channel

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        """Accepted only so that the refusal can be put in words."""
        return True

    subsystem_requested = exec_requested  # type: ignore[assignment]

    def session_started(self) -> None:
        channel = self.channel
        if channel.get_command() is not None or channel.get_subsystem() is not None:
            self.refuse(f"{ONLY_THE_APP} Join with ssh alone.")
        elif (term := channel.get_terminal_type()) is None:
            self.refuse("The class needs a terminal. Run ssh in one, or add -tt.")
        else:
            self.look = terminal.look_for(term, channel.get_environment())
            self.ticket = ticket_in(channel.get_extra_info("username"))
            self.listener = self.seat(self)
            self.send(terminal.ENTER)
            self.ask()

    def refuse(self, reason: str) -> None:
        self.channel.write_stderr(terminal.printed(f"{reason}\n"))
        self.channel.exit(1)
        self.ending()

    @property
    def window(self) -> tuple[int, int]:
        width, height, _, _ = self.channel.get_terminal_size()
        return width or 80, height or 24

    @property
    def size(self) -> tuple[int, int]:
        """As much of the window as is drawn on."""
        width, height = self.window
        return min(width, self.limits.columns), min(height, self.limits.rows)

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        """A dragged window has many sizes on its way."""
        if not self.settling:
            self.settling = True
            self.loop.call_later(SETTLE, self.settled)

    def settled(self) -> None:
        self.settling = False
        if self.listener:
            self.listener.resized()

    def data_received(self, data: str, datatype: asyncssh.DataType) -> None:
        self.input.spend(len(data))
        text, self.held_back = self.held_back + data, ""
        if self.releasing:
            self.releasing.cancel()
        keys = text.replace(terminal.HERE, "")
        if keys != text:
            self.answered()
        before, escape, rest = keys.rpartition("\x1b")
        if self.expects_answer and escape and terminal.HERE.startswith(escape + rest):
            keys, self.held_back = before, escape + rest
            self.releasing = self.loop.call_later(REST_OF_ANSWER, self.release)
        self.pass_on(keys)

    @property
    def expects_answer(self) -> bool:
        """Some terminals never answer, and their escape key must not always wait."""
        is_recent = monotonic() - self.asked_at < ASK_AGAIN
        return self.asked is not None and (self.drawn is not None or is_recent)

    def release(self) -> None:
        keys, self.held_back = self.held_back, ""
        self.pass_on(keys)

    def pass_on(self, keys: str) -> None:
        if not self.listener:
            return
        deaf = monotonic() < self.deaf_until
        if self.input.wait or (deaf and len(keys) > TYPED):
            self.shut_out()
            if not deaf:
                self.listener.flooded()
        elif keys and not deaf:
            self.listener.typed(keys)

    def shut_out(self) -> None:
        """Until the flood is over: the tail of a long paste must not be taken for keys."""
        self.deaf_until = monotonic() + QUIET
        self.input = Allowance(self.limits.input_rate, self.limits.input_burst)
        self.channel.pause_reading()  # SSH's own flow control then holds the sender back
        self.loop.call_later(POLL, self.channel.resume_reading)

    @property
    def is_ready(self) -> bool:
        """Whether a frame sent now would be seen soon.

        SSH and TCP would queue a megabyte without a word, so the terminal itself is asked.
        """
        behind = self.drawn is not None and self.sent - self.drawn > BACKLOG
        return not (behind or self.output.wait or self.channel.get_write_buffer_size())

    def send(self, text: str) -> None:
        if self.status is not None or self.channel.is_closing():
            return
        size = len(text.encode())
        self.channel.write(text)
        self.sent += size
        self.output.spend(size)
        self.keep_track()
        if not self.waiting and not self.is_ready:
            self.waiting = True
            self.loop.call_later(POLL, self.look_again)

    def keep_track(self) -> None:
        if self.asked is None and self.sent - (self.drawn or 0) > ASK_AFTER:
            self.ask()

    def ask(self) -> None:
        self.asked, self.asked_at = self.sent, monotonic()
        if not self.channel.is_closing():
            self.channel.write(terminal.ARE_YOU_THERE)

    def answered(self) -> None:
        if self.asked is not None:
            self.drawn, self.asked = self.asked, None
        if self.status is None:
            self.keep_track()
        else:
            self.channel.exit(self.status)

    def look_again(self) -> None:
        if not self.listener:
            return
        if self.is_ready:
            self.waiting = False
            self.listener.caught_up()
            return
        if self.drawn is not None and monotonic() - self.asked_at > ASK_AGAIN:
            self.ask()  # an answer may have been lost
        self.loop.call_later(POLL, self.look_again)

    def end(self, words: str) -> None:
        """Put the terminal as it was, with these words on it."""
        if self.status is None and not self.channel.is_closing():
            self.status, self.last_words = 0, len(words.encode())
            self.channel.write(terminal.LEAVE + terminal.printed(f"{words}\n"))
            # An answer still on its way would be typed into the student's shell.
            self.loop.call_later(0 if self.asked is None else LAST_ANSWER, self.channel.exit, 0)
        self.connection_lost(None)

    def eof_received(self) -> bool:
        """With no keyboard one can still watch, but the terminal can answer no more."""
        self.drawn = None
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        listener, self.listener = self.listener, None
        if listener:
            listener.gone()
        self.ending()
