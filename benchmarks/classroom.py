"""A class on loopback: the real command, with an OpenSSH client or a WebSocket for each student.

    python benchmarks/classroom.py [followers | copies | slow_links]

The clients share the machine with the server, which a real class does not. An answer is timed to
its last byte. This needs Linux or macOS.
"""

import asyncio
import fcntl
import os
import random
import re
import struct
import subprocess
import sys
import termios
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from tempfile import TemporaryDirectory
from time import perf_counter

import aiohttp
import numpy as np
import psutil
import pyte

from perceptron_lab.classroom.links.port import allow_open_files
from perceptron_lab.classroom.links.terminal import ACK, ACK_REQUEST

Row = tuple[str, ...]
FOLLOWERS, COPIES = 500, 250
STEPS = 15  # that the teacher takes, one at a time
WATCHING = 5  # seconds for which a run goes flat out
KEYS, KEY_EVERY = 5, 3.0  # for each student on a copy; and the seconds between them
COMMON_SIZES = [
    (80, 24),
    (80, 24),
    (120, 30),
    (100, 30),
]  # as terminals open; the rest were dragged
PHONES = [(44, 27), (44, 30), (44, 33), (44, 35), (45, 36)]
TERMS = ["xterm-256color"] * 3 + ["xterm", "tmux-256color"]
BELOW_THE_HEADER = re.compile(rb"(?=\x1b\[(?:[2-9]|\d\d);\d+H)")  # before a move to a lower row
FLAT_OUT = f"g{10**12}\r"  # unlike `f`, this is sure to outlast its case


class Terminal:
    """A program in a pseudo-terminal. It keeps the output, and acknowledges it when asked."""

    def __init__(self, command: list[str], size: tuple[int, int], **environment: str) -> None:
        self.size = size
        self.output = bytearray()
        self.heard_at = 0.0  # when the last output came
        self.fd, far = os.openpty()
        fcntl.ioctl(far, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        plain = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "SSH_CONNECTION")}
        self.process = subprocess.Popen(
            command, stdin=far, stdout=far, stderr=far, env=plain | environment
        )
        os.close(far)
        asyncio.get_running_loop().add_reader(self.fd, self.read)

    def read(self) -> None:
        try:
            data = os.read(self.fd, 1 << 16)
        except OSError:
            data = b""
        if not data:
            self.stop_reading()
            return
        self.output += data
        asked = ACK_REQUEST.encode()
        if data != asked:
            self.heard_at = perf_counter()
        if asked in self.output[-len(data) - len(asked) + 1 :]:
            self.type(ACK)

    def stop_reading(self) -> None:
        asyncio.get_running_loop().remove_reader(self.fd)

    def type(self, keys: str) -> float:
        """Returns the time at which the keys were sent."""
        os.write(self.fd, keys.encode())
        return perf_counter()

    def steps_shown(self, since: int = 0) -> list[int]:
        """Each step that the header has shown, from so many bytes on."""
        screen = pyte.Screen(*self.size)
        stream, steps = pyte.ByteStream(screen), dict[int, None]()
        stream.feed(bytes(self.output[:since]))
        for piece in [b"", *BELOW_THE_HEADER.split(self.output[since:])]:
            screen.dirty.clear()
            stream.feed(bytes(piece))
            if 0 in screen.dirty or not steps:
                header = "".join(screen.buffer[0][x].data for x in range(self.size[0]))
                steps |= dict.fromkeys(map(int, re.findall(r"step (\d+)", header)))
        return list(steps)

    def close(self) -> None:
        self.stop_reading()
        self.process.kill()
        self.process.wait()
        os.close(self.fd)


class Browser:
    """It says what the page would, but draws nothing."""

    def __init__(self, session: aiohttp.ClientSession, url: str, size: tuple[int, int]) -> None:
        self.size = size
        self.output = bytearray()
        self.heard_at = 0.0  # when the last output came
        self.outbox: asyncio.Queue[list[object]] = asyncio.Queue()
        self.outbox.put_nowait(["hello", "", True, *size, size in PHONES])
        self.task = asyncio.create_task(self.join(session, url))

    async def join(self, session: aiohttp.ClientSession, url: str) -> None:
        async with session.ws_connect(f"{url}/socket", origin=url.rpartition("/")[0]) as socket:
            await asyncio.gather(self.listen(socket), self.speak(socket))

    async def listen(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        async for message in socket:
            if message.data == '{"kind":"ask"}':
                self.outbox.put_nowait(["drawn"])
            else:
                self.output += message.data.encode()
                self.heard_at = perf_counter()

    async def speak(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        while True:
            await socket.send_json(await self.outbox.get())

    def type(self, keys: str) -> float:
        for key in keys:
            self.outbox.put_nowait(["press", {" ": "space", "\r": "enter"}.get(key, key)])
        return perf_counter()

    def close(self) -> None:
        self.task.cancel()


Student = Terminal | Browser


def has_shown(student: Student, step: int) -> bool:
    """Whether this is the step that its header shows last."""
    if isinstance(student, Terminal):
        return student.steps_shown(len(student.output)) == [step]
    return re.findall(rb'"step (\d+) *"', student.output)[-1] == b"%d" % step


class Class:
    """A running `serve`, with its teacher's terminal and the students who have joined."""

    def __init__(self, folder: str, line: str) -> None:
        self.folder = folder
        self.random = random.Random(0)
        command = [sys.executable, "-m", "perceptron_lab", "serve", *line.split()]
        command += ["--port", "0", "--web", "0"]
        self.teacher = Terminal(
            command, (120, 36), TERM=TERMS[0], XDG_DATA_HOME=folder, HOME=folder
        )
        self.students: list[Student] = []
        self.session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))

    async def open(self) -> None:
        await until(lambda: b"following" in self.teacher.output)
        found = re.search(rb"ssh -p (\d+) (\S+)\s+Or open: (\S+)", self.teacher.output)
        assert found
        self.port = int(found[1])
        self.login = found[2].decode()
        self.url = found[3].decode()
        await self.idle()

    def processes(self) -> list[psutil.Process]:
        server = psutil.Process(self.teacher.process.pid)
        return [server, *server.children(recursive=True)]

    async def idle(self) -> None:
        """Wait until the server and its workers have almost stopped using the CPU."""
        before = -1.0
        while (now := self.cpu_seconds()) > before + 0.03:
            before = now
            await asyncio.sleep(0.5)

    def cpu_seconds(self) -> float:
        times = [process.cpu_times() for process in self.processes()]
        return sum(each.user + each.system for each in times)

    def megabytes(self) -> str:
        """The memory in use. Pages that processes share count once, where the system can tell."""
        sizes = []
        for each in self.processes():
            with suppress(psutil.NoSuchProcess):
                sizes.append(each.memory_full_info())
        return f"{sum(getattr(size, 'pss', size.rss) for size in sizes) / 1e6:.0f} MB"

    def join(self, size: tuple[int, int] | None = None, port: int | None = None) -> Terminal:
        pick = self.random
        dragged = pick.randint(80, 240), pick.randint(24, 65)
        size = size or (pick.choice(COMMON_SIZES) if pick.random() < 0.5 else dragged)
        command = ["ssh", "-F", os.devnull, "-p", str(port or self.port), self.login]
        command += [
            "-o",
            f"UserKnownHostsFile={self.folder}/known",
            "-o",
            "StrictHostKeyChecking=no",
        ]
        self.students.append(terminal := Terminal(command, size, TERM=pick.choice(TERMS)))
        return terminal

    def join_by_browser(self) -> None:
        """Half of those who join this way have phones."""
        pick = self.random
        laptop = pick.randint(110, 200), pick.randint(32, 55)
        size = pick.choice(PHONES) if pick.random() < 0.5 else laptop
        self.students.append(Browser(self.session, self.url, size))

    async def fill(self, count: int) -> float:
        """Join all at once, half by ssh. Returns the seconds until the last has a frame."""
        began = perf_counter()
        for k in range(count):
            if k % 2:
                self.join_by_browser()
            else:
                self.join()
            await asyncio.sleep(0)
        await until(lambda: all(b"Following" in student.output for student in self.students))
        return perf_counter() - began


@asynccontextmanager
async def serving(line: str) -> AsyncIterator[Class]:
    with TemporaryDirectory() as folder:
        room = Class(folder, line)
        try:
            await room.open()
            yield room
        finally:
            for student in room.students:
                student.close()
            await room.session.close()
            room.teacher.process.terminate()
            await until(lambda: room.teacher.process.poll() is not None)
            room.teacher.close()


async def until(condition: Callable[[], bool]) -> None:
    async with asyncio.timeout(90):
        while not condition():
            await asyncio.sleep(0.02)


async def quiet(terminals: list[Student], since: float) -> None:
    """Wait until none of them has had output for half a second."""
    await until(lambda: perf_counter() - max(since, *(t.heard_at for t in terminals)) > 0.5)


def delay(terminal: Student, since: float) -> float:
    """The seconds from `since` to the last output, or infinity if none has come."""
    return terminal.heard_at - since if terminal.heard_at > since else np.inf


def spread(seconds: list[float]) -> str:
    median, most = 1000 * np.percentile(seconds, [50, 95], method="higher")
    return f"95% in {most:.0f} ms, half in {median:.0f} ms"


def watching(student: Terminal, start: int, began: float, paused: float) -> str:
    frames = (len(student.steps_shown(start)) - 1) / (paused - began)
    return f"{frames:.1f} frames/s, {delay(student, paused):.2f} s behind"


async def followers() -> AsyncIterator[Row]:
    async with serving("overlapping") as room:
        joining = await room.fill(FOLLOWERS)
        sizes = len({student.size for student in room.students})
        yield f"{FOLLOWERS} followers of {sizes} sizes join, half by ssh", f"{joining:.1f} s", ""
        stalled, *reading = room.students
        stalled.stop_reading()
        await room.idle()
        for case, keys in ("a step", " " * STEPS), ("a change of view", "v" * 5):
            theirs, own = [], []
            for key in keys:
                await quiet(reading, pressed := room.teacher.type(key))
                theirs += [delay(student, pressed) for student in reading]
                own.append(delay(room.teacher, pressed))
            target = "250 ms" if case == "a step" else ""
            yield f"{case} reaches them, one never reading", spread(theirs), target
            yield f"{case} reaches the teacher's own screen", spread(own), ""
        assert all(has_shown(each, STEPS) for each in reading[:6])
        room.teacher.type("V1g1000000\r")  # compiles the rule
        await room.idle()
        start, began = len(reading[1].output), room.teacher.type(FLAT_OUT)
        await asyncio.sleep(WATCHING)
        await quiet(reading, paused := room.teacher.type("b"))
        yield "flat out, to all of them", watching(reading[1], start, began, paused), ""
        yield "the server, with all its processes", room.megabytes(), ""


async def press_keys(student: Student, start: float) -> list[float]:
    await asyncio.sleep(start)
    delays = []
    for _ in range(KEYS):
        pressed = student.type(" ")
        await asyncio.sleep(KEY_EVERY)
        delays.append(delay(student, pressed))
    return delays


async def copies() -> AsyncIterator[Row]:
    async with serving("overlapping") as room:
        await room.fill(COPIES + 5)
        students = room.students[:COPIES]
        flooder, *runners = room.students[COPIES:]

        async def keys() -> str:
            work = (press_keys(student, KEY_EVERY * room.random.random()) for student in students)
            return spread([each for delays in await asyncio.gather(*work) for each in delays])

        async def flood() -> None:
            os.set_blocking(flooder.fd, False)
            while True:
                with suppress(BlockingIOError):
                    flooder.type(" " * 4000)
                await asyncio.sleep(0.01)

        began = min(student.type("t") for student in room.students)
        await until(lambda: all(b"Your own copy" in each.output for each in room.students))
        opening = perf_counter() - began
        yield f"{len(room.students)} copies, taken at once", f"{opening:.1f} s", ""
        await room.idle()
        yield f"{COPIES} copies, a key every {KEY_EVERY:g} s each", await keys(), "100 ms"
        yield "the server, with those copies", room.megabytes(), "2,000 MB"
        for k, runner in enumerate(runners):
            runner.type(f"{2 + k}{FLAT_OUT}")  # each with a learner of its own to compile
        flooding = asyncio.create_task(flood())
        yield f"the same, as {len(runners)} start long runs and 1 floods", await keys(), ""
        flooding.cancel()
        yield "the server, with those long runs", room.megabytes(), ""


async def narrow_link(port: int, bits: float) -> asyncio.Server:
    """A relay to the class, which passes on so many bits a second."""

    async def carry(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        free = 0.0
        with suppress(ConnectionError):
            while data := await source.read(1500):
                free = max(free, perf_counter() - 0.005) + 8 * len(data) / bits
                await asyncio.sleep(free - perf_counter())
                sink.write(data)
        sink.close()

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    return await asyncio.start_server(relay, "127.0.0.1", 0)


async def slow_links() -> AsyncIterator[Row]:
    """With α this large a network never settles, so its boundary keeps moving."""
    async with serving("spirals --rule network --alpha 5") as room:
        cases = [(1e6, (80, 24)), (1e6, (200, 50)), (2.5e5, (120, 36))]
        relays = [await narrow_link(room.port, bits) for bits, _ in cases]
        for relay, (_, size) in zip(relays, cases, strict=True):
            room.join(size, relay.sockets[0].getsockname()[1])
        await room.fill(0)
        room.teacher.type("g200000\r")  # compiles the rule
        await room.idle()
        starts = [len(student.output) for student in room.students]
        began = room.teacher.type(FLAT_OUT)
        await asyncio.sleep(WATCHING)
        await quiet(room.students, paused := room.teacher.type("b"))
        for student, start, (bits, size) in zip(room.students, starts, cases, strict=True):
            case = "flat out, {}×{}, on {:g} Mbit/s".format(*size, bits / 1e6)
            yield case, watching(student, start, began, paused), ""
        for relay in relays:
            relay.close()


GROUPS = [followers, copies, slow_links]


def measure(only: str = "", report: Callable[[Row], None] = lambda _: None) -> list[Row]:
    """A header, then the rows of each group whose name contains `only`."""
    rows: list[Row] = [("case", "measured", "target")]

    async def run() -> None:
        for group in (group for group in GROUPS if only in group.__name__):
            async for row in group():
                rows.append(row)
                report(row)

    allow_open_files()
    asyncio.run(run())
    return rows


if __name__ == "__main__":
    print(f"{os.cpu_count()} cores, with a load of {os.getloadavg()[0]:.1f} before the start")
    measure("".join(sys.argv[1:]), lambda row: print("{:<54}{:>36}{:>10}".format(*row), flush=True))
