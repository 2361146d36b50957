"""A student's terminal, at the far end of an SSH channel."""

import asyncio
from collections.abc import Callable
from time import monotonic

import asyncssh

from perceptron_lab.classroom.display import Buttons
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.links import terminal
from perceptron_lab.classroom.links.link import ASK_AGAIN, Link

LAST_ANSWER = 0.5  # seconds of waiting for the terminal's answer, at the end
REST_OF_ANSWER = 0.5  # seconds for which the start of an answer waits for its rest
ONLY_THE_APP = "This is a classroom, with no shell, commands, files or forwarding."


class SshLink(Link, asyncssh.SSHServerSession[str]):
    def __init__(
        self, limits: Limits, seat: Callable[[Link], None], ending: Callable[[], None]
    ) -> None:
        super().__init__(limits)
        self.seat, self.ending = seat, ending
        self.keyboard = terminal.Keyboard(self.pass_on)
        self.held_back = ""  # input that may be the start of an answer
        self.releasing: asyncio.TimerHandle | None = None
        self.last_words: int | None = None  # their size in bytes, once they are sent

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
            client = channel.get_extra_info("client_version")
            self.style = terminal.style_for(term, channel.get_environment(), client)
            width, height, _, _ = channel.get_terminal_size()
            self.window = width or 80, height or 24
            self.seat(self)

    def refuse(self, reason: str) -> None:
        self.channel.write_stderr(terminal.printed(f"{reason}\n"))
        self.channel.exit(1)
        self.ending()

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self.resize((width or 80, height or 24))

    def data_received(self, data: str, datatype: asyncssh.DataType) -> None:
        self.input.spend(len(data))
        text, self.held_back = self.held_back + data, ""
        if self.releasing:
            self.releasing.cancel()
        keys = text.replace(terminal.HERE, "")
        if keys != text:
            self.answered()
            if self.last_words is not None:
                self.channel.exit(0)
        before, escape, rest = keys.rpartition("\x1b")
        if self.expects_answer and escape and terminal.HERE.startswith(escape + rest):
            keys, self.held_back = before, escape + rest
            self.releasing = self.loop.call_later(REST_OF_ANSWER, self.release)
        self.type(keys)

    @property
    def expects_answer(self) -> bool:
        """Some terminals never answer, and their escape key must not always wait."""
        is_recent = monotonic() - self.asked_at < ASK_AGAIN
        return self.asked is not None and (self.drawn is not None or is_recent)

    def release(self) -> None:
        keys, self.held_back = self.held_back, ""
        self.type(keys)

    def type(self, keys: str) -> None:
        if not self.may_pass_on(len(keys)):
            self.keyboard.forget()
        elif keys and self.listener:
            self.keyboard.feed(keys)

    def pause_input(self, seconds: float) -> None:
        self.channel.pause_reading()  # SSH's own flow control then holds the sender back
        self.loop.call_later(seconds, self.channel.resume_reading)

    def write(self, text: str) -> None:
        if not self.channel.is_closing():
            self.channel.write(text)

    def ask_if_drawn(self) -> None:
        self.write(terminal.ARE_YOU_THERE)

    @property
    def has_unsent_output(self) -> bool:
        return self.channel.get_write_buffer_size() > 0

    def begin(self) -> None:
        self.send(terminal.ENTER)
        self.ask()

    def switch(self, to_copy: bool) -> None:
        """A copy may have left the terminal in any state."""
        self.send(terminal.MOUSE_ON if to_copy else terminal.LEAVE + terminal.ENTER)

    def offer(self, buttons: Buttons) -> None:
        """A terminal has keys."""

    def end(self, words: str, work: str = "") -> None:
        """Put the terminal as it was, with these words on it."""
        if self.last_words is None and not self.channel.is_closing():
            text = f"{terminal.to_select(work) if work else ''}{words}\n"
            self.last_words = len(text.encode())
            self.write(terminal.LEAVE + terminal.printed(text))
            # An answer still on its way would be typed into the student's shell.
            self.loop.call_later(0 if self.asked is None else LAST_ANSWER, self.channel.exit, 0)
        self.connection_lost(None)

    def eof_received(self) -> bool:
        """With no keyboard one can still watch, but the terminal can answer no more."""
        self.drawn = None
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self.lost()
        self.ending()
