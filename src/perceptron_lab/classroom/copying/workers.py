"""The processes that run copies: a few that many share, and one for each copy with long work."""

import asyncio
import multiprocessing
import os
import signal
import socket
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

from perceptron_lab.classroom.copying import messages, worker_process
from perceptron_lab.classroom.copying.messages import FromCopy, ToCopy
from perceptron_lab.classroom.limits import Limits

T = TypeVar("T")
METHOD = "spawn" if sys.platform == "win32" else "forkserver"
SHARED = min(max(os.cpu_count() or 2, 2), 6)  # processes
WENT_WRONG = "Something went wrong in your copy, and it has ended."


def prepare_to_fork() -> None:
    """Call before Textual takes over standard error, which multiprocessing must pass on."""
    if METHOD == "forkserver":
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload(["perceptron_lab.classroom.copying.preloaded"])
        forkserver.ensure_running()


class Tenant(Protocol):
    def hear(self, kind: FromCopy, *content: Any) -> None: ...
    def lose_worker(self, reason: str, was_shared: bool) -> None: ...


class Workers:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.running: set[Worker] = set()
        self.lives: set[asyncio.Task[None]] = set()
        # Each thread does one thing at a time: multiprocessing needs that, and so do the caches.
        self.starter, self.writer = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def shared(self) -> "Worker":
        """The one with the fewest copies."""
        found = [worker for worker in self.running if worker.is_shared]
        if len(found) < SHARED and all(worker.tenants for worker in found):
            return self.start(is_shared=True)
        return min(found, key=lambda worker: len(worker.tenants))

    def private(self) -> "Worker | None":
        in_use = sum(not worker.is_shared for worker in self.running)
        return self.start(is_shared=False) if in_use < self.limits.long_runs else None

    def start(self, is_shared: bool) -> "Worker":
        self.running.add(worker := Worker(self, is_shared))
        self.lives.add(life := asyncio.create_task(worker.live()))
        life.add_done_callback(self.lives.discard)
        return worker

    async def close(self) -> None:
        for worker in list(self.running):
            worker.end()
        await asyncio.gather(*self.lives)
        self.starter.shutdown()
        self.writer.shutdown(wait=False, cancel_futures=True)


async def on_thread(thread: ThreadPoolExecutor, job: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(thread, job)


class Worker:
    def __init__(self, workers: Workers, is_shared: bool) -> None:
        self.workers, self.is_shared = workers, is_shared
        self.tenants: dict[int, Tenant] = {}
        self.outbox: asyncio.Queue[tuple[Any, ...] | None] = asyncio.Queue()

    def tell(self, copy: int, kind: ToCopy, *content: Any) -> None:
        self.outbox.put_nowait((copy, kind, *content))

    def release(self, copy: int) -> None:
        self.tenants.pop(copy, None)
        if not self.is_shared:
            self.end()

    def end(self) -> None:
        self.workers.running.discard(self)
        self.tenants.clear()
        self.outbox.put_nowait(None)

    async def live(self) -> None:
        try:
            reason = cause_of_end(await self.run_process(), self.workers.limits)
        except Exception:  # most likely out of files, processes or memory; the class goes on
            reason = "The teacher's machine cannot run another copy now."
        tenants = list(self.tenants.values())
        self.end()
        for tenant in tenants:
            tenant.lose_worker(reason, self.is_shared)

    async def run_process(self) -> int | None:
        """Returns its exit status."""
        workers, (ours, theirs) = self.workers, socket.socketpair()
        context: Any = multiprocessing.get_context(METHOD)
        arguments = theirs, workers.limits, self.is_shared
        process = context.Process(target=worker_process.main, args=arguments, daemon=True)
        with ours:
            with theirs:
                await on_thread(workers.starter, process.start)
            try:
                await self.converse(ours)
            finally:
                workers.running.discard(self)
                status = await on_thread(workers.starter, lambda: reap(process, bool(self.tenants)))
        return status

    async def converse(self, connection: socket.socket) -> None:
        """Until either side has had enough."""
        reader, writer = await asyncio.open_connection(sock=connection)
        listening = asyncio.create_task(self.listen(reader))
        try:
            while message := await self.outbox.get():
                messages.write(writer, *message)
        finally:
            listening.cancel()
            writer.transport.abort()

    async def listen(self, reader: asyncio.StreamReader) -> None:
        try:
            async for copy, kind, content in messages.read(reader):
                if tenant := self.tenants.get(copy):
                    tenant.hear(kind, *content)
        finally:
            self.outbox.put_nowait(None)


def reap(process: Any, is_patient: bool) -> int | None:
    """One that has hung up is given a moment to say why."""
    process.join(0.2 if is_patient else 0)
    if process.is_alive():
        process.kill()
    process.join()
    status: int | None = process.exitcode
    process.close()
    return status


def cause_of_end(status: int | None, limits: Limits) -> str:
    if status == worker_process.NO_MEMORY:
        return f"Your copy passed its limit of {limits.copy_megabytes} MB, and has ended."
    if sys.platform != "win32" and status == -signal.SIGXCPU:
        return f"Your copy passed its limit of {limits.copy_seconds:,} s of CPU, and has ended."
    return WENT_WRONG
