"""A program on a real pseudo-terminal, with pyte keeping its screen."""

import fcntl
import os
import re
import select
import struct
import subprocess
import sys
import termios
import time

import pyte

LAB = [sys.executable, "-m", "perceptron_lab"]
SURROUNDINGS = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LC_ALL": "C.UTF-8"}
KEYBOARD_MODES = re.compile(rb"\x1b\[[<>]\d*u")  # which pyte would print


class Terminal:
    def __init__(self, command, size=(80, 24), cwd=None, controlling=True, **environment):
        self.fd, far_end = os.openpty()
        self.screen = pyte.Screen(*size)
        self.stream, self.output = pyte.ByteStream(self.screen), b""
        self.resize(*size)
        kept = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            command,
            **dict.fromkeys(("stdin", "stdout", "stderr"), far_end),
            cwd=cwd,
            env=kept | SURROUNDINGS | environment,
            start_new_session=True,
            preexec_fn=lambda: controlling and fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(far_end)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    def hang_up(self):
        if self.fd is not None:
            os.close(self.fd)
        self.fd = None

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def send(self, keys):
        os.write(self.fd, keys if isinstance(keys, bytes) else keys.encode())
        return self

    def read(self, wait, pause=0.01):
        """Until the output pauses. Returns when its last byte came, and its size."""
        data, last, deadline = b"", time.perf_counter(), time.perf_counter() + max(wait, 0.3)
        while last < deadline and select.select([self.fd], [], [], pause if data else wait)[0]:
            try:
                more = os.read(self.fd, 1 << 16)
            except OSError:
                more = b""
            if not more:
                break
            data, last = data + more, time.perf_counter()
        self.output += data
        self.stream.feed(KEYBOARD_MODES.sub(b"", data))
        return last, len(data)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def expect(self, pattern, seconds=60):
        """Returns the time at which the screen came to match."""
        last = began = time.perf_counter()
        while not re.search(pattern, self.text):
            assert time.perf_counter() < began + seconds, f"no {pattern!r} in\n{self.text}"
            last, _ = self.read(0.1)
        return last

    def exit_status(self, seconds=30):
        deadline = time.perf_counter() + seconds
        while self.process.poll() is None:
            assert time.perf_counter() < deadline, f"still running:\n{self.text}"
            self.read(0.05) if self.fd is not None else time.sleep(0.05)
        if self.fd is not None:
            self.read(0)
        return self.process.returncode
