"""A class on loopback: the real command, the real ssh, and a WebSocket in place of a browser."""

import asyncio
import json
import os
import re
import shutil
import signal
import struct
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import aiohttp
import psutil
import pyte
import pytest

fcntl, termios = map(pytest.importorskip, ["fcntl", "termios"])
if not shutil.which("ssh"):
    pytest.skip("needs the OpenSSH client", allow_module_level=True)

PATIENCE = 60  # seconds, on a machine that may be busy
LESSONS = Path(__file__).with_name("saved") / "lessons"
# No test may race one of the server's timers, or wait for one that it is not about. So those that
# could run out on a busy machine are made long, and those that only delay are made short.
SERVE = """
from perceptron_lab.classroom import follower, store
from perceptron_lab.classroom.links import admission, ssh_link, ssh_server
from perceptron_lab.classroom.teacher import app
from perceptron_lab.cli import main, serving

follower.NOTICE_SECONDS = ssh_link.SPLIT_ACK_SECONDS = ssh_server.LINGER = 600
admission.WRONG_TRY_PAUSE = admission.PAUSE_PER_WRONG_TRY = 0.001
app.COUNTS_DELAY = store.WRITE_INTERVAL = 0.02
serving.LIMITS = serving.Limits(**{limits})
main.main()
"""
# At their usual low priority, copies would get almost no time on a busy machine.
PRIORITIES = {"shared_niceness": 0, "private_niceness": 1}
ESCAPE = "\x1b[27u"  # unlike a bare ESC, it cannot run together with the next key


def eventually(condition, about=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, about()
        time.sleep(0.01)
    return found


def environment(folder, **more):
    """Nothing of the user's: not their keys, their locale or their data folder."""
    unset = ("SSH_", "LC_", "NO_COLOR", "COLORTERM", "COLUMNS", "LINES", "DISPLAY")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(unset)}
    own = {"HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    return kept | own | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | more


class Shown:
    """Whatever has `lines` of text."""

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def words(self):
        return " ".join(self.text.split())

    def __contains__(self, phrase):
        return phrase in self.words

    def shows(self, *phrases):
        def shows_all():
            words = self.words
            return all(phrase in words for phrase in phrases)

        eventually(shows_all, lambda: f"{phrases}\n{self.text}")
        return self

    def loses(self, phrase):
        eventually(lambda: phrase not in self, lambda: f"{phrase}\n{self.text}")
        return self

    def at(self, step):
        return self.shows(f"step {step} ·")


class Terminal(Shown):
    """A program in a pseudo-terminal, with its screen kept by pyte."""

    def __init__(self, command, env, size=(80, 24), cwd=None):
        self.screen = pyte.Screen(*size)
        self.output = b""
        self.lock = threading.Lock()
        self.screen.write_process_input = self.type
        self.stream = pyte.ByteStream(self.screen)
        self.reading = threading.Event()  # clear it to stall the terminal
        self.fd, far = os.openpty()
        self.set_size(*size)
        self.process = subprocess.Popen(
            command, stdin=far, stdout=far, stderr=far, env=env, cwd=cwd, start_new_session=True
        )
        os.close(far)
        self.reading.set()
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self):
        with suppress(OSError):
            while self.reading.wait() and (data := os.read(self.fd, 1 << 16)):
                with self.lock:
                    self.output += data
                    # pyte knows nothing of the kitty keyboard protocol.
                    self.stream.feed(re.sub(rb"\x1b\[[<>=]\d*u", b"", data))

    def set_size(self, width, height):
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))

    def resize(self, width, height):
        with self.lock:
            self.screen.resize(height, width)
        self.set_size(width, height)
        self.process.send_signal(signal.SIGWINCH)
        return self

    def type(self, keys):
        os.write(self.fd, keys if isinstance(keys, bytes) else keys.encode())
        return self

    @property
    def lines(self):
        with self.lock:
            rows, columns = range(self.screen.lines), range(self.screen.columns)
            return ["".join(self.screen.buffer[y][x].data for x in columns).rstrip() for y in rows]

    def ends(self):
        """Its exit status, and what it left once the app's screen had gone."""
        status = self.process.wait(PATIENCE)
        self.reader.join(PATIENCE)
        return status, self.output.decode().rpartition("\x1b[?1049l")[2].replace("\r", "")

    def drop(self):
        self.process.kill()

    @property
    def phrase(self):
        return re.search(r"CODE\+([a-z-]+)@", self.shows("CODE+").text)[1]

    def close(self):
        self.process.kill()
        self.process.wait()
        self.reading.set()
        self.reader.join(PATIENCE)
        os.close(self.fd)


class Socket(Shown):
    """It says what the page would, and keeps the frames as text."""

    def __init__(self, url, phrase="", size=(80, 24), has_buttons=False, headers=None):
        self.rows = {}
        self.output = b""
        self.last = {}  # the last message of each kind
        self.socket = None
        self.is_closed = False
        self.loop = asyncio.new_event_loop()
        self.reading = threading.Event()  # clear it to stall the socket
        self.reading.set()
        headers = {"Origin": url.rpartition("/")[0]} if headers is None else headers
        hello = ["hello", phrase, True, *size, has_buttons]
        self.task = self.loop.create_task(self.listen(f"{url}/socket", headers, hello))
        self.reader = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.reader.start()
        eventually(lambda: self.socket or self.is_closed)

    async def listen(self, url, headers, hello):
        try:
            async with aiohttp.ClientSession() as session:
                socket = await session.ws_connect(url, headers=headers, max_msg_size=0)
                await socket.send_json(hello)
                self.socket = socket
                async for message in socket:
                    await self.hear(message.data)
                    while not self.reading.is_set():
                        await asyncio.sleep(0.02)
        except aiohttp.WSServerHandshakeError as error:
            self.last["refused"] = {"words": f"HTTP {error.status}"}
        finally:
            self.is_closed = True

    async def hear(self, text):
        self.output += text.encode()
        message = json.loads(text)
        self.last[message["kind"]] = message
        if message["kind"] == "ask":
            await self.socket.send_json(["drawn"])
        elif message["kind"] == "frame":
            new = {int(y): "".join(text for _, text in row) for y, row in message["rows"].items()}
            self.rows = {y: (self.rows | new)[y] for y in range(message["size"][1])}

    @property
    def lines(self):
        return [row.replace("\0", "").rstrip() for row in self.rows.values()]

    @property
    def phrase(self):
        return self.last["seat"]["phrase"]

    def send(self, message):
        text = message if isinstance(message, str) else json.dumps(message)
        with suppress(ConnectionError):
            asyncio.run_coroutine_threadsafe(self.socket.send_str(text), self.loop).result()
        return self

    def type(self, keys):
        for key in keys:
            self.send(["press", {" ": "space", "\r": "enter", "\x1b": "escape"}.get(key, key)])
        return self

    def resize(self, width, height):
        return self.send(["size", width, height, False])

    def ends(self):
        """As a terminal's would: a status, and what the student is left with."""
        eventually(lambda: self.is_closed, lambda: self.text)
        last = self.last.get("end") or self.last.get("refused") or {"words": ""}
        work = f"# --\n{last['work']}# --\n" if last.get("work") else ""
        return 0 if "end" in self.last else 255, work + last["words"]

    def drop(self):
        self.loop.call_soon_threadsafe(self.task.cancel)
        eventually(lambda: self.is_closed)

    def close(self):
        self.drop()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.reader.join(PATIENCE)
        self.loop.close()


class Class:
    """A running `serve`, with its teacher's terminal and the students who have joined."""

    by = "ssh"  # or "web": how the next student joins

    def __init__(self, folder, *arguments, **limits):
        self.folder, self.students = folder, []
        program = SERVE.format(limits=PRIORITIES | limits)
        command = [sys.executable, "-c", program, "serve", "--port", "0", "--web", "0", *arguments]
        self.teacher = Terminal(command, environment(folder), cwd=folder)

    def __enter__(self):
        self.teacher.shows("q quit")
        printed = self.teacher.output.decode(errors="replace")
        self.port, self.code = re.search(r"ssh -p (\d+) (\S+)@", printed).groups()
        self.url = re.search(r"Or open: (\S+)", printed)[1]
        self.web_port = int(self.url.split("/")[2].partition(":")[2])
        self.server = psutil.Process(self.teacher.process.pid)
        return self

    def __exit__(self, *_):
        self.empty()
        self.teacher.process.terminate()
        self.teacher.ends()
        self.teacher.close()

    def empty(self):
        while self.students:
            self.students.pop().close()

    def options(self, checking="no"):
        settings = [
            f"Port={self.port}",
            f"UserKnownHostsFile={self.folder / 'known_hosts'}",
            f"StrictHostKeyChecking={checking}",
            "SendEnv=LANG COLORTERM NO_COLOR",
            "PubkeyAuthentication=no",
        ]
        return ["-F", os.devnull, *(f"-o{setting}" for setting in settings)]

    def login(self, code=None):
        return f"{code or self.code}@127.0.0.1"

    def try_to_join(self, *options, code=None, phrase="", size=(80, 24), by=None, **variables):
        """A student who tries to join, and may be refused."""
        if (by or self.by) == "web":
            url = self.url.replace(self.code, code or self.code)
            self.students.append(Socket(url, phrase, size, **variables))
            return self.students[-1]
        name = f"{code or self.code}+{phrase}".removesuffix("+")
        command = ["ssh", *options, *self.options(), self.login(name)]
        self.students.append(Terminal(command, environment(self.folder, **variables), size))
        return self.students[-1]

    def join(self, *options, **how):
        return self.try_to_join(*options, **how).shows("leave")

    def join_and_copy(self, **how):
        return self.join(**how).type("t").shows("Your own copy")

    def run(self, program, *arguments):
        """Run ssh, scp or sftp to its end, with no terminal."""
        return subprocess.run(
            [program, *self.options(), *arguments],
            env=environment(self.folder),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def links(self):
        return [each for each in self.server.net_connections() if each.raddr]

    def workers(self):
        """They are the children of the process that they are forked from."""
        return [worker for child in self.server.children() for worker in child.children()]

    def long_runs(self):
        """The workers that a copy has to itself."""
        found = []
        for worker in alive(self.workers()):
            with suppress(psutil.NoSuchProcess):
                if worker.nice() > self.server.nice():
                    found.append(worker)
        return found

    def stored(self, name):
        """What the server has written to this file of its store, or None."""
        file = next(self.folder.rglob(f"classes/*/{name}"), None)
        return json.loads(file.read_text()) if file else None


def alive(processes):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return list(filter(is_alive, processes))
