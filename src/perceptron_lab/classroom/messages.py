"""What the server and a copy's process say to each other, over a pair of sockets."""

import asyncio
import struct
from collections.abc import AsyncIterator
from contextlib import suppress
from enum import IntEnum, auto

HEADER = struct.Struct("!BI")  # the kind, and the length of what follows


class ToCopy(IntEnum):
    SHOW = auto()  # take the screen. With a look and a handout, pickled
    RESTORE = auto()  # the student's earlier work, as a saved experiment
    KEYS = auto()
    FLOODED = auto()
    SIZE = auto()
    NEWS = auto()  # of the class, for the banner
    HOLD = auto()  # the link is behind
    GO_ON = auto()
    REST = auto()  # the student is following again
    PART = auto()  # the class is over


class FromCopy(IntEnum):
    OUTPUT = auto()
    LOOK = auto()  # light, and ASCII: a digit for each
    BACK = auto()  # to the teacher, please
    SPARE = auto()  # at rest, with nothing in it worth keeping
    WORK = auto()  # the changed experiment as a saved file, or nothing if it has no changes
    LEAVE = auto()


def write(stream: asyncio.StreamWriter, kind: int, body: bytes) -> None:
    if not stream.is_closing():
        stream.write(HEADER.pack(kind, len(body)) + body)


async def read(stream: asyncio.StreamReader) -> AsyncIterator[tuple[int, bytes]]:
    """Until the other end has gone."""
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while True:
            kind, length = HEADER.unpack(await stream.readexactly(HEADER.size))
            yield kind, await stream.readexactly(length)
