"""The server's own files: its host key, and what lets a class go on after a crash.

Only the teacher's account can read them.
"""

import asyncio
import json
import os
import re
import shutil
import socket
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import asyncssh

from perceptron_lab.classroom.copies.snapshot import Snapshot
from perceptron_lab.classroom.polls.poll import Poll
from perceptron_lab.classroom.progress import WrongAnswer
from perceptron_lab.errors import InputError

STALE_AFTER = 6 * 3600  # seconds after a crash, when the class is taken to be over
WRITE_INTERVAL = 0.5  # seconds
DAMAGED = (OSError, ValueError, TypeError, KeyError)  # what reading a damaged file may raise


def write_privately(path: Path, data: bytes) -> None:
    """Write a file that is private from its first byte, and is never seen half written."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(data)
    os.replace(file.name, path)


def host_key(path: Path) -> asyncssh.SSHKey:
    """The key by which students' ssh knows this machine. It is made when it is first needed."""
    try:
        if not path.exists():
            write_privately(path, asyncssh.generate_private_key("ssh-ed25519").export_private_key())
        elif os.name == "posix" and path.stat().st_mode & 0o077:
            path.chmod(0o600)
        return asyncssh.read_private_key(path)
    except OSError as error:
        raise InputError(f"The host key cannot be kept in {path}: {error.strerror}.") from None
    except asyncssh.KeyImportError:
        raise InputError(f"The host key {path} is damaged. Delete it to get a new one.") from None


@dataclass(frozen=True)
class StoredSeat:
    """The part of a seat that outlives a crash."""

    number: int
    name: str = ""
    is_on_own: bool = False
    snapshot: Snapshot | None = None
    wrong_answers: tuple[WrongAnswer, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> StoredSeat:
        snapshot = Snapshot.from_json(stored["snapshot"]) if stored["snapshot"] else None
        wrong_answers = tuple(WrongAnswer(*each) for each in stored["wrong_answers"])
        return cls(stored["number"], stored["name"], stored["is_on_own"], snapshot, wrong_answers)


Changes = dict[Path, StoredSeat | Poll | None]  # None deletes the file


class Store:
    """A folder with a class's code, its seats and its poll. It is deleted when the class ends."""

    def __init__(self, classes: Path, address: str, port: int) -> None:
        # Only one class can hold a port, so whatever is stored for it was left by a crash.
        self.folder = classes / re.sub(r"[^\w.-]", "_", f"{socket.gethostname()}-{address}-{port}")
        self.code_file = self.folder / "code"
        self.poll_file = self.folder / "poll"
        self.unwritten: Changes = {}
        self.fault = ""  # why a write has failed
        self.is_closed = False
        for folder in classes.glob("*"):
            with suppress(OSError):
                if time.time() - folder.stat().st_mtime > STALE_AFTER:
                    shutil.rmtree(folder)

    def read_code(self) -> str | None:
        """The code of a class that crashed, if there was one."""
        with suppress(*DAMAGED):
            return self.code_file.read_text("ascii") or None
        return None

    def begin(self, code: str) -> None:
        """Keep what a crash has left only if this is the same class."""
        if code != self.read_code():
            shutil.rmtree(self.folder, ignore_errors=True)
        try:
            write_privately(self.code_file, code.encode())
        except OSError as error:
            self.fault = str(error.strerror)

    def read_seats(self) -> dict[str, StoredSeat]:
        """The seats that a crash has left, by the digests of their phrases."""
        seats = {}
        for file in self.folder.glob("*.json"):
            with suppress(*DAMAGED):  # the other seats still open
                seats[file.stem] = StoredSeat.from_json(json.loads(file.read_bytes()))
        return seats

    def read_poll(self) -> Poll | None:
        with suppress(*DAMAGED):
            return Poll.from_json(json.loads(self.poll_file.read_bytes()))
        return None

    def save_seat(self, digest: str, seat: StoredSeat | None) -> None:
        self.unwritten[self.folder / f"{digest}.json"] = seat

    def save_poll(self, poll: Poll | None) -> None:
        # It is written on another thread, while more votes come in.
        self.unwritten[self.poll_file] = poll.copy() if poll else None

    async def run(self) -> None:
        """Write what has been saved, every so often, until `is_closed` is set."""
        while not self.is_closed:
            await self.flush()
            await asyncio.sleep(0 if self.is_closed else WRITE_INTERVAL)

    async def flush(self) -> None:
        changes, self.unwritten = self.unwritten, {}
        await asyncio.to_thread(self.write, changes)

    def write(self, changes: Changes) -> None:
        try:
            os.utime(self.folder)  # so that it does not go stale while the class lasts
            for file, content in changes.items():
                if content:
                    write_privately(file, json.dumps(content.to_json()).encode())
                else:
                    file.unlink(missing_ok=True)
        except OSError as error:
            self.fault = str(error.strerror)

    def delete(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):  # another class may be using it
            self.folder.parent.rmdir()
