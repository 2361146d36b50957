"""A student's browser, at the far end of a WebSocket. Nothing that it says is trusted."""

import asyncio
import json
import re
from contextlib import suppress
from typing import Any

from aiohttp import WSCloseCode, WSMsgType, web

from perceptron_lab.classroom.display import Buttons, Input, Size, press
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.links.encoding import buttons_message, message
from perceptron_lab.classroom.links.link import Link

KEY_NAME = re.compile(r"(ctrl\+|shift\+)?[a-z][a-z0-9]{0,9}")
COST = 8  # what a message counts for against the limit on input, besides its text
MOST_WAITING = 8  # messages not yet handed to the network, past which the link is behind
ASK, PONG = message("ask"), message("pong")


class WebLink(Link):
    is_browser = True

    def __init__(self, limits: Limits, socket: web.WebSocketResponse) -> None:
        super().__init__(limits)
        self.socket = socket
        self.outbox: asyncio.Queue[str | None] = asyncio.Queue()
        self.buttons: Buttons | None = None
        self.pause = 0.0

    async def carry(self) -> None:
        """Until either end closes the link."""
        sending = asyncio.create_task(self.send_all())
        try:
            async for received in self.socket:
                if received.type != WSMsgType.TEXT or not self.hear(parsed(received.data)):
                    await self.socket.close(code=WSCloseCode.UNSUPPORTED_DATA)
                pause, self.pause = self.pause, 0.0
                await asyncio.sleep(pause)
        finally:
            sending.cancel()
            self.lost()

    async def send_all(self) -> None:
        with suppress(ConnectionError):
            while (text := await self.outbox.get()) is not None:
                await self.socket.send_str(text)
            await self.socket.close()

    def hear(self, said: Any) -> bool:
        """Whether it is something that the page would say."""
        length = len(said[1]) if is_text(said) else 0
        self.input.spend(COST + length)
        if said == ["drawn"]:
            self.answered()
        if not self.may_pass_on(length):
            return True
        match said:
            case ["drawn"]:
                pass
            case ["ping"]:
                if not self.has_unsent_output:
                    self.write(PONG)
            case ["size", int(width), int(height), bool(has_buttons)]:
                self.has_buttons = has_buttons
                self.resize(window_of(width, height))
            case ["press", str(key)] if is_key(key):
                self.pass_on(press(key))
            case ["paste", str(text)]:
                self.pass_on(Input("paste", (text,)))
            case ["click" | "drag" | "scroll" as action, int(x), int(y), int(how)]:
                width, height = self.display.size
                place = min(max(x, 0), width - 1), min(max(y, 0), height - 1)
                self.pass_on(Input(action, (*place, min(max(how, -1), 3))))
            case _:
                return False
        return True

    def pause_input(self, seconds: float) -> None:
        self.pause = seconds

    def write(self, text: str) -> None:
        self.outbox.put_nowait(text)

    def ask_if_drawn(self) -> None:
        self.write(ASK)

    @property
    def has_unsent_output(self) -> bool:
        return self.outbox.qsize() > MOST_WAITING

    def begin(self) -> None:
        self.send(message("seat", phrase=self.phrase))
        self.ask()

    def switch(self, to_copy: bool) -> None:
        """A copy sends buttons of its own."""
        self.buttons = None

    def offer(self, buttons: Buttons) -> None:
        if self.has_buttons and buttons != self.buttons:
            self.buttons = buttons
            self.send(buttons_message(buttons))

    def end(self, words: str, work: str = "") -> None:
        self.write(message("end", words=words, work=work))
        self.outbox.put_nowait(None)
        self.lost()


def parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def is_text(said: Any) -> bool:
    return isinstance(said, list) and len(said) == 2 and isinstance(said[1], str)


def is_key(key: str) -> bool:
    return key.isprintable() if len(key) == 1 else bool(KEY_NAME.fullmatch(key))


def window_of(width: int, height: int) -> Size:
    return max(width, 1), max(height, 1)
