"""The processes that run copies: a few that many share, and one for each copy with long work."""

import asyncio
import multiprocessing
import os
import signal
import socket
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol
lazy from multiprocessing import forkserver

from perceptron_lab.classroom.copies import messages, worker_process
from perceptron_lab.classroom.copies.messages import FromCopy, Message
from perceptron_lab.classroom.limits import Limits

START_METHOD = "spawn" if sys.platform == "win32" else "forkserver"
SHARED_WORKERS = min(max(os.cpu_count() or 2, 2), 6)
EXIT_SECONDS = 0.2  # for a process that has hung up to exit with its own status
WENT_WRONG = "Something went wrong in your copy, and it has ended."


def prepare_to_fork() -> None:
    """Call before Textual takes over standard error, which multiprocessing must pass on."""
    if START_METHOD == "forkserver":
        forkserver.set_forkserver_preload([f"{__package__}.preload"])
        forkserver.ensure_running()


async def on_thread[T](thread: ThreadPoolExecutor, job: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(thread, job)


class Listener(Protocol):
    """The server's side of a copy, which a worker reports to."""

    def handle(self, kind: FromCopy, *content: Any) -> None: ...
    def worker_lost(self, reason: str, was_shared: bool) -> None: ...


class WorkerPool:
    """Starts workers as they are needed, and ends them all with the class."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.running: set[Worker] = set()
        self.tasks: set[asyncio.Task[None]] = set()
        # Neither multiprocessing nor the caches of handouts may be used by two threads at once.
        self.process_thread = ThreadPoolExecutor(1)
        self.handout_thread = ThreadPoolExecutor(1)

    def shared_worker(self) -> Worker:
        """The shared worker with the fewest copies."""
        shared = [worker for worker in self.running if worker.is_shared]
        if len(shared) < SHARED_WORKERS and all(worker.copies for worker in shared):
            return self.start(is_shared=True)
        return min(shared, key=lambda worker: len(worker.copies))

    def private_worker(self) -> Worker | None:
        """A new worker for one copy, or None if the class already has as many as it may."""
        in_use = sum(not worker.is_shared for worker in self.running)
        return self.start(is_shared=False) if in_use < self.limits.long_runs else None

    def start(self, is_shared: bool) -> Worker:
        worker = Worker(self, is_shared)
        self.running.add(worker)
        task = asyncio.create_task(worker.run())
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return worker

    async def close(self) -> None:
        for worker in list(self.running):
            worker.end()
        await asyncio.gather(*self.tasks)
        self.process_thread.shutdown()
        self.handout_thread.shutdown(wait=False, cancel_futures=True)


class Worker:
    """The server's side of one worker process. Messages can be sent before that has started."""

    def __init__(self, pool: WorkerPool, is_shared: bool) -> None:
        self.pool = pool
        self.is_shared = is_shared
        self.copies: dict[int, Listener] = {}  # by number
        self.outbox: asyncio.Queue[Message | None] = asyncio.Queue()  # None ends the process

    def send(self, message: Message) -> None:
        self.outbox.put_nowait(message)

    def release(self, copy: int) -> None:
        """Forget a copy that has left. A private worker ends with its copy."""
        self.copies.pop(copy, None)
        if not self.is_shared:
            self.end()

    def end(self) -> None:
        self.pool.running.discard(self)
        self.copies.clear()
        self.outbox.put_nowait(None)

    async def run(self) -> None:
        """Run the process until it ends, and then tell any copies that were still in it."""
        try:
            reason = describe_exit(await self.run_process(), self.pool.limits)
        except Exception:  # most likely out of files, processes or memory; the class goes on
            reason = "The teacher's machine cannot run another copy now."
        copies = list(self.copies.values())
        self.end()
        for copy in copies:
            copy.worker_lost(reason, self.is_shared)

    async def run_process(self) -> int | None:
        """Returns the process's exit status."""
        thread = self.pool.process_thread
        ours, theirs = socket.socketpair()
        context: Any = multiprocessing.get_context(START_METHOD)
        arguments = theirs, self.pool.limits, self.is_shared
        process = context.Process(target=worker_process.main, args=arguments, daemon=True)
        with ours:
            with theirs:
                await on_thread(thread, process.start)
            try:
                await self.exchange_messages(ours)
            finally:
                self.pool.running.discard(self)
                grace = EXIT_SECONDS if self.copies else 0  # only a copy needs to know why
                status = await on_thread(thread, lambda: reap(process, grace))
        return status

    async def exchange_messages(self, connection: socket.socket) -> None:
        """Pass messages both ways, until either side ends."""
        reader, writer = await asyncio.open_connection(sock=connection)
        listening = asyncio.create_task(self.listen(reader))
        try:
            while message := await self.outbox.get():
                messages.write(writer, message)
        finally:
            listening.cancel()
            writer.transport.abort()

    async def listen(self, reader: asyncio.StreamReader) -> None:
        try:
            async for message in messages.read(reader):
                if copy := self.copies.get(message.copy):
                    copy.handle(message.kind, *message.content)
        finally:
            self.outbox.put_nowait(None)


def reap(process: Any, grace: float) -> int | None:
    """Kill the process unless it exits within `grace` seconds, and return its exit status."""
    process.join(grace)
    if process.is_alive():
        process.kill()
    process.join()
    status: int | None = process.exitcode
    process.close()
    return status


def describe_exit(status: int | None, limits: Limits) -> str:
    if status == worker_process.NO_MEMORY:
        return f"Your copy passed its limit of {limits.copy_megabytes} MB, and has ended."
    if sys.platform != "win32" and status == -signal.SIGXCPU:
        return f"Your copy passed its limit of {limits.copy_seconds:,} s of CPU, and has ended."
    return WENT_WRONG
