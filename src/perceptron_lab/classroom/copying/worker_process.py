"""A worker process: it passes the server's messages to the copies that it runs."""

import asyncio
import os
import socket
from functools import partial
from typing import Any, NoReturn

from perceptron_lab.classroom.allowance import Allowance
from perceptron_lab.classroom.copying import messages
from perceptron_lab.classroom.copying.confinement import CpuBudget, confine, shared_allowance
from perceptron_lab.classroom.copying.messages import FromCopy, ToCopy
from perceptron_lab.classroom.copying.own_copy import OwnCopy
from perceptron_lab.classroom.limits import Limits

FAULT, NO_MEMORY = 70, 71  # exit statuses


async def serve(connection: socket.socket, limits: Limits, pool: Allowance | None) -> None:
    asyncio.get_running_loop().set_exception_handler(give_up)
    reader, writer = await asyncio.open_connection(sock=connection)
    copies: dict[int, OwnCopy] = {}

    def tell(number: int, kind: FromCopy, *content: Any) -> None:
        messages.write(writer, number, kind, *content)
        if kind in (FromCopy.HANDED_OVER, FromCopy.FAILED):
            copies.pop(number, None)

    async for number, kind, content in messages.read(reader):
        if kind == ToCopy.OPEN:
            try:
                copies[number] = OwnCopy(partial(tell, number), CpuBudget(limits, pool), *content)
            except Exception:  # the other copies go on
                tell(number, FromCopy.FAILED)
        elif copy := copies.get(number):
            copy.guarded(partial(copy.hear, kind, *content))


def give_up(_: object, context: dict[str, Any]) -> NoReturn:
    """The server puts it in words. No traceback goes anywhere, since it would hold paths."""
    os._exit(NO_MEMORY if isinstance(context.get("exception"), MemoryError) else FAULT)


def main(connection: socket.socket, limits: Limits, is_shared: bool) -> None:
    try:
        confine(limits, is_shared)
        asyncio.run(serve(connection, limits, shared_allowance() if is_shared else None))
    except Exception as error:
        give_up(None, {"exception": error})
    os._exit(0)
