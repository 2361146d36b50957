"""The web server: one page, and a WebSocket for each student who has the code."""

import asyncio
import logging
import socket
import ssl
from contextlib import suppress
from importlib.resources import files
from urllib.parse import urlsplit

from aiohttp import WSCloseCode, WSMsgType, web

from perceptron_lab.classroom.links.admission import WRONG_CODE, Entrance
from perceptron_lab.classroom.links.encoding import browser_message, pens_as_css
from perceptron_lab.classroom.links.port import BACKLOG
from perceptron_lab.classroom.links.web_link import WebLink, parse_json, window_of
from perceptron_lab.errors import InputError

CODE_ROUTE = "{code:[A-Za-z0-9-]{1,40}}"
LINGER = 5.0  # seconds for browsers to take their last words, when the class ends
AT_ONCE = 0.01  # seconds: a connection cannot be closed until it has been set up
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",  # the address holds the code
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# aiohttp reports a malformed request with a traceback, which would land on the teacher's screen.
logging.getLogger("aiohttp").addHandler(logging.NullHandler())


def page_file(name: str) -> str:
    return (files(__package__) / "page" / name).read_text("utf-8")


def response(text: str, kind: str = "plain", status: int = 200) -> web.Response:
    return web.Response(text=text, content_type=f"text/{kind}", status=status, headers=HEADERS)


class WebServer:
    """Serves the page and its WebSocket, on a socket that is already listening."""

    def __init__(
        self, listener: socket.socket, certificate: ssl.SSLContext | None, public_url: str = ""
    ) -> None:
        self.listener = listener
        self.certificate = certificate
        self.public_host = urlsplit(public_url).netloc.lower()
        self.html = page_file("page.html")
        self.assets = {
            "page.js": (page_file("page.js"), "javascript"),
            "page.css": (page_file("page.css") + pens_as_css(), "css"),
        }
        self.seated: set[object] = set()  # connections, which then have no time limit

    async def open(self, entrance: Entrance) -> None:
        self.entrance = entrance
        self.limits = entrance.limits
        app = web.Application()
        app.router.add_get("/{name:page[.](js|css)}", self.asset)
        app.router.add_get("/", self.page)
        app.router.add_get(f"/{CODE_ROUTE}", self.page)
        app.router.add_get(f"/{CODE_ROUTE}/", self.without_slash)
        app.router.add_get(f"/{CODE_ROUTE}/socket", self.join)
        self.runner = web.AppRunner(
            app, access_log=None, shutdown_timeout=0.1, lingering_time=0, auto_decompress=False
        )
        await self.runner.setup()
        self.acceptor = await asyncio.get_running_loop().create_server(
            self.new_connection, sock=self.listener, ssl=self.certificate, backlog=BACKLOG
        )

    def new_connection(self) -> web.RequestHandler:
        """A handler for one connection, which is closed unless it takes a seat in time."""
        assert self.runner.server
        connection = self.runner.server()
        pending = len(self.runner.server.connections) - len(self.seated)
        is_one_too_many = pending >= self.limits.pending_connections
        seconds = AT_ONCE if is_one_too_many else self.limits.login_seconds
        asyncio.get_running_loop().call_later(seconds, self.time_up, connection)
        return connection

    def time_up(self, connection: web.RequestHandler) -> None:
        if connection not in self.seated:
            connection.force_close()

    def stop_accepting(self) -> None:
        self.acceptor.close()

    async def wait_closed(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(LINGER):
                while self.seated:
                    await asyncio.sleep(0.02)
        await self.runner.cleanup()

    async def asset(self, request: web.Request) -> web.Response:
        return response(*self.assets[request.match_info["name"]])

    async def page(self, request: web.Request) -> web.Response:
        """The page, unless the code is wrong. With no code in its address, it asks for one."""
        code = request.match_info.get("code")
        if code and not await self.entrance.is_code(code):
            refusal = response(f"{WRONG_CODE} Check the end of the address.", status=403)
            refusal.force_close()
            return refusal
        return response(self.html, "html")

    async def without_slash(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(f"../{request.match_info['code']}")

    def is_own_page(self, request: web.Request) -> bool:
        """Whether the request is from the class's page. Another site cannot set these headers."""
        forwarded = request.headers.get("X-Forwarded-Host", "").partition(",")[0].strip()
        own = {request.host.lower(), forwarded.lower(), self.public_host} - {""}
        scheme, _, host = request.headers.get("Origin", "").lower().partition("://")
        return scheme in ("http", "https") and host in own

    async def join(self, request: web.Request) -> web.StreamResponse:
        if not self.is_own_page(request):
            return response("Only the class's own page may join it.", status=403)
        socket = web.WebSocketResponse(
            timeout=1,
            heartbeat=self.limits.silence_seconds * 2 / 3,  # and half as long for the answer
            compress=False,
            max_msg_size=self.limits.message_bytes,
        )
        await socket.prepare(request)
        try:
            await self.seat_and_run(request, socket)
        except InputError as refusal:
            with suppress(ConnectionError):
                await socket.send_str(browser_message("refused", words=str(refusal)))
        finally:
            self.entrance.release(request.protocol)
            self.seated.discard(request.protocol)
        await socket.close(code=WSCloseCode.POLICY_VIOLATION)
        return socket

    async def seat_and_run(self, request: web.Request, socket: web.WebSocketResponse) -> None:
        """Read the page's greeting, give it a seat, and run its link until that closes."""
        entrance = self.entrance
        first = await socket.receive()
        match parse_json(first.data) if first.type == WSMsgType.TEXT else None:
            case ["hello", str(phrase), bool(takes_over), int(width), int(height), bool(is_touch)]:
                await entrance.admit(request.protocol, request.match_info["code"], phrase)
            case _:
                return
        self.seated.add(request.protocol)
        link = WebLink(self.limits, socket)
        link.window = window_of(width, height)
        link.has_buttons = is_touch
        # A second tab knows the first one's phrase, but takes its seat only if that is empty.
        entrance.give_seat(link, phrase, takes_over)
        await link.run()
