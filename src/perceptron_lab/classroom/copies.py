"""The server's side of the students' copies: their processes, started, spoken to and ended."""

import asyncio
import multiprocessing
import signal
import socket
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from perceptron_lab.classroom import messages, own_copy
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.messages import FromCopy, ToCopy
from perceptron_lab.errors import InputError

T = TypeVar("T")
Body = bytes | Callable[[], bytes]  # the second is slow, and is called on another thread
METHOD = "spawn" if sys.platform == "win32" else "forkserver"


def prepare_to_fork() -> None:
    """Call before Textual takes over standard error, which multiprocessing must pass on."""
    if METHOD == "forkserver":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload(["perceptron_lab.classroom.preloaded"])
        forkserver.ensure_running()


class Copies:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.lives: set[asyncio.Task[None]] = set()
        self.thread = ThreadPoolExecutor(1)  # multiprocessing blocks, and is not for two at once

    def start(self, hear: Callable[[FromCopy, str], None], failed: Callable[[str], None]) -> "Copy":
        if len(self.lives) >= self.limits.copies:
            raise InputError(f"The class has reached its limit of {self.limits.copies} copies.")
        copy = Copy(self, hear, failed)
        self.lives.add(life := asyncio.create_task(copy.live()))
        life.add_done_callback(self.lives.discard)
        return copy

    async def aside(self, job: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self.thread, job)

    async def all_ended(self) -> None:
        await asyncio.gather(*self.lives)
        self.thread.shutdown()


class Copy:
    def __init__(
        self, copies: Copies, hear: Callable[[FromCopy, str], None], failed: Callable[[str], None]
    ) -> None:
        self.copies, self.hear, self.failed = copies, hear, failed
        self.outbox: asyncio.Queue[tuple[ToCopy, Body] | None] = asyncio.Queue()
        self.wanted = True

    def tell(self, kind: ToCopy, body: str | Callable[[], bytes] = "") -> None:
        self.outbox.put_nowait((kind, body.encode() if isinstance(body, str) else body))

    def end(self) -> None:
        self.wanted = False
        self.outbox.put_nowait(None)

    async def live(self) -> None:
        try:
            words = epitaph(await self.run_process(), self.copies.limits)
        except Exception:  # most likely out of files, processes or memory; the class goes on
            words = "The teacher's machine cannot run another copy now."
        if self.wanted:
            self.failed(words)

    async def run_process(self) -> int | None:
        """Returns its exit status."""
        copies, (ours, theirs) = self.copies, socket.socketpair()
        context: Any = multiprocessing.get_context(METHOD)
        process = context.Process(target=own_copy.main, args=(theirs, copies.limits), daemon=True)
        with ours:
            with theirs:
                await copies.aside(process.start)
            try:
                await self.converse(ours)
            finally:
                status = await copies.aside(lambda: reap(process, patient=self.wanted))
        return status

    async def converse(self, connection: socket.socket) -> None:
        """Until either side has had enough."""
        reader, writer = await asyncio.open_connection(sock=connection)
        listening = asyncio.create_task(self.listen(reader))
        try:
            while message := await self.outbox.get():
                kind, body = message
                packed = body if isinstance(body, bytes) else await self.copies.aside(body)
                messages.write(writer, kind, packed)
        finally:
            listening.cancel()
            writer.transport.abort()

    async def listen(self, reader: asyncio.StreamReader) -> None:
        async for kind, body in messages.read(reader):
            if self.wanted:
                self.hear(FromCopy(kind), body.decode())
        self.outbox.put_nowait(None)


def reap(process: Any, patient: bool) -> int | None:
    """One that has hung up is given a moment to say why."""
    process.join(0.2 if patient else 0)
    if process.is_alive():
        process.kill()
    process.join()
    status: int | None = process.exitcode
    process.close()
    return status


def epitaph(status: int | None, limits: Limits) -> str:
    if status == own_copy.NO_MEMORY:
        return f"Your copy passed its limit of {limits.copy_megabytes} MB, and has ended."
    if sys.platform != "win32" and status == -signal.SIGXCPU:
        return f"Your copy passed its limit of {limits.copy_seconds:,} s of CPU, and has ended."
    return "Something went wrong in your copy, and it has ended."
