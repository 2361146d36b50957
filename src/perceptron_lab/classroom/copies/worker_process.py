"""A worker process: it limits itself, and passes the server's messages to the copies in it."""

import asyncio
import os
import socket
import sys
import threading
from contextlib import suppress
from functools import partial
from multiprocessing import parent_process
from typing import Any, NoReturn
lazy import ctypes
lazy import resource

from perceptron_lab import limits as app_limits
from perceptron_lab.classroom.copies import messages
from perceptron_lab.classroom.copies.cpu_budget import CpuBudget, budget_for_all_runs
from perceptron_lab.classroom.copies.messages import FromCopy, Message, ToCopy
from perceptron_lab.classroom.copies.running_copy import RunningCopy
from perceptron_lab.classroom.limits import Limits
from perceptron_lab.training import compiling

FAULT, NO_MEMORY = 70, 71  # exit statuses
BELOW_NORMAL_PRIORITY, IDLE_PRIORITY = 0x4000, 0x40  # Windows has these in place of niceness
SHARED_MEMORY = 3  # times the limit of a private process
STDOUT, STDERR = 1, 2


def main(connection: socket.socket, limits: Limits, is_shared: bool) -> None:
    try:
        confine(limits, is_shared)
        asyncio.run(serve(connection, limits, is_shared))
    except Exception as error:
        give_up(error)
    os._exit(0)


async def serve(connection: socket.socket, limits: Limits, is_shared: bool) -> None:
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(lambda _, context: give_up(context.get("exception")))
    reader, writer = await asyncio.open_connection(sock=connection)
    copies: dict[int, RunningCopy] = {}
    all_runs = budget_for_all_runs() if is_shared else None

    def send(number: int, kind: FromCopy, *content: Any) -> None:
        messages.write(writer, Message(number, kind, content))
        if kind in (FromCopy.HANDED_OVER, FromCopy.FAILED):
            copies.pop(number, None)

    async for number, kind, content in messages.read(reader):
        if kind == ToCopy.OPEN:
            budget = CpuBudget(limits, all_runs)
            try:
                copies[number] = RunningCopy(partial(send, number), budget, *content)
            except Exception:  # the other copies go on
                send(number, FromCopy.FAILED)
        elif copy := copies.get(number):
            copy.guarded(partial(copy.handle, kind, *content))


def give_up(error: BaseException | None) -> NoReturn:
    """Exit with a status for the server to put in words. A traceback would show paths."""
    os._exit(NO_MEMORY if isinstance(error, MemoryError) else FAULT)


def confine(limits: Limits, is_shared: bool) -> None:
    """Keep this process from troubling the teacher's machine, and its copies from each other."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in STDOUT, STDERR:  # these are the teacher's terminal
        os.dup2(nowhere, stream)
    app_limits.CELLS = limits.copy_cells
    app_limits.WEIGHTS = limits.copy_weights
    compiling.is_allowed = not is_shared  # compiling would hold up every copy for a second
    sys.setswitchinterval(0.0005)  # so that a solver's thread does not hold them up either
    threading.Thread(target=exit_with_server, daemon=True).start()
    if sys.platform == "win32":
        this_process = ctypes.c_void_p(-1)
        priority = BELOW_NORMAL_PRIORITY if is_shared else IDLE_PRIORITY
        ctypes.windll.kernel32.SetPriorityClass(this_process, priority)
    else:
        os.nice(limits.shared_niceness if is_shared else limits.private_niceness)
        memory = limits.copy_megabytes * 10**6 * (SHARED_MEMORY if is_shared else 1)
        bounds = {resource.RLIMIT_CORE: (0, 0), resource.RLIMIT_DATA: (memory, memory)}
        if not is_shared:
            bounds[resource.RLIMIT_CPU] = limits.copy_seconds, limits.copy_seconds + 1
        for kind, bound in bounds.items():
            with suppress(ValueError, OSError):  # a lower limit is in force, or macOS refuses
                resource.setrlimit(kind, bound)


def exit_with_server() -> None:
    """This runs on a thread of its own, so that it works even if the main thread is stuck."""
    if server := parent_process():
        server.join()
        os._exit(0)
