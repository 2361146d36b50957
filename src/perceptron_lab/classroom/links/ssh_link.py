"""A student's terminal, at the far end of an SSH channel."""

import asyncio
from collections.abc import Callable

import asyncssh

from perceptron_lab.classroom.display import Buttons
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.links import terminal
from perceptron_lab.classroom.links.link import Link

LAST_ACK_SECONDS = 0.5  # of waiting for the terminal's acknowledgement, at the end
SPLIT_ACK_SECONDS = 0.5  # for which the start of an acknowledgement waits for its rest
ONLY_THE_APP = "This is a classroom, with no shell, commands, files or forwarding."


class SshLink(Link, asyncssh.SSHServerSession[str]):
    """A link that is also asyncssh's session, so asyncssh calls many of its methods."""

    def __init__(
        self, limits: Limits, on_start: Callable[[Link], None], on_end: Callable[[], None]
    ) -> None:
        super().__init__(limits)
        self.on_start = on_start
        self.on_end = on_end
        self.keyboard = terminal.Keyboard(self.deliver)
        self.held_back = ""  # input that may be the start of an acknowledgement
        self.release_timer: asyncio.TimerHandle | None = None
        self.farewell_bytes: int | None = None  # the size of the last words, once they are sent

    def connection_made(self, channel: asyncssh.SSHServerChannel[str]) -> None:
        self.channel = channel

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        """A command is accepted only so that its refusal can be put in words."""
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
            self.on_start(self)

    def refuse(self, reason: str) -> None:
        self.channel.write_stderr(terminal.with_returns(f"{reason}\n"))
        self.channel.exit(1)
        self.on_end()

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self.resize((width or 80, height or 24))

    def data_received(self, data: str, datatype: asyncssh.DataType) -> None:
        """Take the terminal's acknowledgements out of its input, and treat the rest as keys."""
        self.input_budget.spend(len(data))
        text = self.held_back + data
        self.held_back = ""
        if self.release_timer:
            self.release_timer.cancel()
        keys = text.replace(terminal.ACK, "")
        if keys != text:
            self.got_ack()
            if self.farewell_bytes is not None:
                self.channel.exit(0)
        before, escape, rest = keys.rpartition("\x1b")
        if self.expects_ack and escape and terminal.ACK.startswith(escape + rest):
            keys = before
            self.held_back = escape + rest
            self.release_timer = self.loop.call_later(SPLIT_ACK_SECONDS, self.release_held_back)
        self.read_keys(keys)

    @property
    def expects_ack(self) -> bool:
        """Some terminals never acknowledge, and their escape key must not always be held back."""
        has_acknowledged = self.bytes_drawn is not None
        return self.awaited_ack is not None and (has_acknowledged or not self.is_ack_overdue)

    def release_held_back(self) -> None:
        keys, self.held_back = self.held_back, ""
        self.read_keys(keys)

    def read_keys(self, keys: str) -> None:
        if not self.accepts_input(len(keys)):
            self.keyboard.forget()
        elif keys and self.listener:
            self.keyboard.feed(keys)

    def pause_input(self, seconds: float) -> None:
        self.channel.pause_reading()  # SSH's own flow control then holds the sender back
        self.loop.call_later(seconds, self.channel.resume_reading)

    def write(self, text: str) -> None:
        if not self.channel.is_closing():
            self.channel.write(text)

    def write_ack_request(self) -> None:
        self.write(terminal.ACK_REQUEST)

    @property
    def has_unsent_output(self) -> bool:
        return self.channel.get_write_buffer_size() > 0

    def begin(self) -> None:
        self.send(terminal.ENTER_APP)
        self.request_ack()

    def switch(self, to_copy: bool) -> None:
        # A copy may have left the terminal in any state, so it is reset for the teacher.
        self.send(terminal.MOUSE_ON if to_copy else terminal.LEAVE_APP + terminal.ENTER_APP)

    def show_buttons(self, buttons: Buttons) -> None:
        """A terminal has keys, and needs no buttons."""

    def end(self, words: str, work: str = "") -> None:
        """Put the terminal as it was, with these words on it."""
        if self.farewell_bytes is None and not self.channel.is_closing():
            text = f"{terminal.for_selecting(work) if work else ''}{words}\n"
            self.farewell_bytes = len(text.encode())
            self.write(terminal.LEAVE_APP + terminal.with_returns(text))
            # An acknowledgement still on its way would be typed into the student's shell.
            delay = 0 if self.awaited_ack is None else LAST_ACK_SECONDS
            self.loop.call_later(delay, self.channel.exit, 0)
        self.connection_lost(None)

    def eof_received(self) -> bool:
        """Stay open: a student with no keyboard can still watch, but cannot acknowledge."""
        self.bytes_drawn = None
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self.lost()
        self.on_end()
