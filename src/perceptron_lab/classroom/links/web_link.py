"""A student's browser, at the far end of a WebSocket. Nothing that it says is trusted."""

import asyncio
import json
import re
from contextlib import suppress
from typing import Any

from aiohttp import WSCloseCode, WSMsgType, web

from perceptron_lab.classroom.display import Buttons, Size, press
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.links.encoding import browser_message, buttons_message
from perceptron_lab.classroom.links.link import Link
from perceptron_lab.ui.controls import Input

KEY_NAME = re.compile(r"(ctrl\+|shift\+)?[a-z][a-z0-9]{0,9}")
MESSAGE_COST = 8  # bytes that a message counts for against the limit on input, besides its text
MOST_WAITING = 8  # messages not yet handed to the network, past which the link is behind
ACK_REQUEST, PONG = browser_message("ask"), browser_message("pong")


class WebLink(Link):
    """A link whose far end is page/page.js. Both ends send JSON."""

    is_browser = True

    def __init__(self, limits: Limits, socket: web.WebSocketResponse) -> None:
        super().__init__(limits)
        self.socket = socket
        self.outbox: asyncio.Queue[str | None] = asyncio.Queue()  # None closes the socket
        self.buttons: Buttons | None = None
        self.pause = 0.0  # seconds before the next message is read

    async def run(self) -> None:
        """Pass messages both ways, until either end closes the link."""
        sending = asyncio.create_task(self.send_all())
        try:
            async for received in self.socket:
                if received.type != WSMsgType.TEXT or not self.handle(parse_json(received.data)):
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

    def handle(self, message: Any) -> bool:
        """Act on a message. Returns False if it is not one that the page would send."""
        length = text_length(message)
        self.input_budget.spend(MESSAGE_COST + length)
        if message == ["drawn"]:
            self.got_ack()
        if not self.accepts_input(length):
            return True
        match message:
            case ["drawn"]:
                pass
            case ["ping"]:
                if not self.has_unsent_output:
                    self.write(PONG)
            case ["size", int(width), int(height), bool(has_buttons)]:
                self.has_buttons = has_buttons
                self.resize(window_of(width, height))
            case ["press", str(key)] if is_key(key):
                self.deliver(press(key))
            case ["paste", str(text)]:
                self.deliver(Input("paste", (text,)))
            case ["click" | "drag" | "scroll" as action, int(x), int(y), int(detail)]:
                width, height = self.display.size
                x, y = clamp(x, 0, width - 1), clamp(y, 0, height - 1)
                # The detail is a button from 1 to 3, whether it was released, or ±1 for the wheel.
                self.deliver(Input(action, (x, y, clamp(detail, -1, 3))))
            case _:
                return False
        return True

    def pause_input(self, seconds: float) -> None:
        self.pause = seconds

    def write(self, text: str) -> None:
        self.outbox.put_nowait(text)

    def write_ack_request(self) -> None:
        self.write(ACK_REQUEST)

    @property
    def has_unsent_output(self) -> bool:
        return self.outbox.qsize() > MOST_WAITING

    def begin(self) -> None:
        self.send(browser_message("seat", phrase=self.phrase))
        self.request_ack()

    def switch(self, to_copy: bool) -> None:
        self.buttons = None  # a copy sends buttons of its own, so the last ones are not known

    def show_buttons(self, buttons: Buttons) -> None:
        if self.has_buttons and buttons != self.buttons:
            self.buttons = buttons
            self.send(buttons_message(buttons))

    def end(self, words: str, work: str = "") -> None:
        self.write(browser_message("end", words=words, work=work))
        self.outbox.put_nowait(None)
        self.lost()


def parse_json(text: str) -> Any:
    """The value, or None if the text is not JSON."""
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        return None


def text_length(message: Any) -> int:
    """The length of the key's name or the paste in a message, or 0 if it has neither."""
    match message:
        case [_, str(text)]:
            return len(text)
    return 0


def is_key(key: str) -> bool:
    return key.isprintable() if len(key) == 1 else bool(KEY_NAME.fullmatch(key))


def clamp(value: int, least: int, most: int) -> int:
    return min(max(value, least), most)


def window_of(width: int, height: int) -> Size:
    return max(width, 1), max(height, 1)
