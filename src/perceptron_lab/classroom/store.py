"""What lets a class go on after a crash: its code, and each seat's copy.

It is private to the teacher's account, and is deleted when the class ends.
"""

import asyncio
import json
import os
import re
import shutil
import socket
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from perceptron_lab.classroom.copying.snapshot import Snapshot
from perceptron_lab.classroom.private import write_privately

STALE = 6 * 3600  # seconds after a crash, past which a class is taken to be over
EVERY = 0.5  # seconds between writes


class Kept(NamedTuple):
    """Of one seat."""

    number: int
    name: str
    is_on_own: bool
    snapshot: Snapshot | None


class Store:
    def __init__(self, classes: Path, address: str, port: int) -> None:
        """Only one class can hold a port, so whatever is stored for it is a dead one's."""
        self.folder = classes / re.sub(r"[^\w.-]", "_", f"{socket.gethostname()}-{address}-{port}")
        self.code_file = self.folder / "code"
        self.changes: dict[str, Kept | None] = {}  # by the digest of a seat's phrase
        self.fault, self.is_closed = "", False
        for folder in classes.glob("*"):
            with suppress(OSError):
                if time.time() - folder.stat().st_mtime > STALE:
                    shutil.rmtree(folder)

    @property
    def code(self) -> str | None:
        """Of a class that crashed."""
        with suppress(OSError, ValueError):
            return self.code_file.read_text("ascii") or None
        return None

    def begin(self, code: str) -> dict[str, Kept]:
        """Returns the seats of the class that crashed, if this is the same one."""
        if code != self.code:
            shutil.rmtree(self.folder, ignore_errors=True)
        try:
            write_privately(self.code_file, code.encode())
        except OSError as error:
            self.fault = str(error.strerror)
        seats = {}
        for file in self.folder.glob("*.json"):
            with suppress(OSError, ValueError, TypeError, KeyError):  # the other seats still open
                seats[file.stem] = read_seat(json.loads(file.read_bytes()))
        return seats

    async def keep_up(self) -> None:
        """Until `is_closed`."""
        while not self.is_closed:
            changes, self.changes = self.changes, {}
            await asyncio.to_thread(self.write, changes)
            await asyncio.sleep(0 if self.is_closed else EVERY)

    def write(self, changes: dict[str, Kept | None]) -> None:
        try:
            os.utime(self.folder)  # it is not stale while the class lasts
            for digest, kept in changes.items():
                file = self.folder / f"{digest}.json"
                if kept:
                    content = kept._asdict() | {"snapshot": kept.snapshot and asdict(kept.snapshot)}
                    write_privately(file, json.dumps(content).encode())
                else:
                    file.unlink(missing_ok=True)
        except OSError as error:
            self.fault = str(error.strerror)

    def delete(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):  # another class may be using it
            self.folder.parent.rmdir()


def read_seat(stored: dict[str, Any]) -> Kept:
    kept = Kept(**stored)
    return kept._replace(snapshot=stored["snapshot"] and Snapshot.from_json(stored["snapshot"]))
