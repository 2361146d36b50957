"""A class on loopback: the real command and the real ssh, each on a terminal that can be read."""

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

import psutil
import pyte
import pytest

fcntl, termios = map(pytest.importorskip, ["fcntl", "termios"])
if not shutil.which("ssh"):
    pytest.skip("needs the OpenSSH client", allow_module_level=True)

PATIENCE = 60  # seconds, on a machine that may be busy
SERVE = """
from perceptron_lab.cli import main, serving
serving.LIMITS = serving.Limits(**{limits})
{prelude}
main.main()
"""


def eventually(condition, about=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, about()
        time.sleep(0.02)
    return found


def environment(folder, **more):
    """Nothing of the user's: not their keys, their locale or their data folder."""
    unset = ("SSH_", "LC_", "NO_COLOR", "COLORTERM", "COLUMNS", "LINES", "DISPLAY")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(unset)}
    own = {"HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    return kept | own | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | more


class Terminal:
    def __init__(self, command, env, size=(80, 24), cwd=None):
        self.screen, self.output, self.lock = pyte.Screen(*size), b"", threading.Lock()
        self.screen.write_process_input = self.type
        self.stream, self.reading = pyte.ByteStream(self.screen), threading.Event()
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

    @property
    def text(self):
        return "\n".join(self.lines)

    def __contains__(self, words):
        return words in " ".join(self.text.split())

    def shows(self, *phrases):
        eventually(lambda: all(each in self for each in phrases), lambda: f"{phrases}\n{self.text}")
        return self

    def loses(self, phrase):
        eventually(lambda: phrase not in self, lambda: f"{phrase}\n{self.text}")
        return self

    def at(self, step):
        return self.shows(f"step {step} ·")

    def ends(self):
        """Its exit status, and what it left once the app's screen had gone."""
        status = self.process.wait(PATIENCE)
        self.reader.join(PATIENCE)
        return status, self.output.decode().rpartition("\x1b[?1049l")[2].replace("\r", "")

    def close(self):
        self.process.kill()
        self.process.wait()
        self.reading.set()
        self.reader.join(PATIENCE)
        os.close(self.fd)


class Class:
    def __init__(self, folder, *arguments, prelude="", **limits):
        self.folder, self.students = folder, []
        program = SERVE.format(limits=limits, prelude=prelude)
        command = [sys.executable, "-c", program, "serve", *arguments, "--port", "0"]
        self.teacher = Terminal(command, environment(folder), cwd=folder)

    def __enter__(self):
        self.teacher.shows("0 following", "q quit")
        self.port, self.code = re.search(r"ssh -p (\d+) (\S+)@", self.teacher.text).groups()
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

    def knock(self, *options, code=None, size=(80, 24), **variables):
        command = ["ssh", *options, *self.options(), self.login(code)]
        self.students.append(Terminal(command, environment(self.folder, **variables), size))
        return self.students[-1]

    def join(self, *options, **how):
        return self.knock(*options, **how).shows("leave")

    def join_and_copy(self, **how):
        return self.join(**how).type("t").shows("Your own copy")

    def run(self, program, *arguments):
        """With no terminal."""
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

    def copies(self):
        """They are the children of the process that they are forked from."""
        return [copy for child in self.server.children() for copy in child.children()]


def alive(processes):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return list(filter(is_alive, processes))
