"""What the server and a worker process say to each other about a copy, over a pair of sockets."""

import asyncio
import pickle
import struct
from collections.abc import AsyncIterator
from contextlib import suppress
from enum import Enum, auto
from typing import Any, NamedTuple

from perceptron_lab.classroom.display import Size

LENGTH = struct.Struct("!I")


class Mirror(NamedTuple):
    """How to draw a copy for someone other than its student."""

    size: Size
    ascii: bool
    hints: str


class ToCopy(Enum):
    OPEN = auto()  # with a snapshot and its lesson
    DISPLAY = auto()  # with the one to draw on afresh, or None if the student is not looking
    INPUT = auto()  # with a list
    FLOODED = auto()
    BANNER = auto()
    HOLD = auto()  # with whether the link is behind
    MIRROR = auto()  # with the set of those that are wanted
    STAY = auto()  # no process is free
    HAND_OVER = auto()  # with whether it will go on at once, in another process


class FromCopy(Enum):
    OUTPUT = auto()
    STYLE = auto()
    SNAPSHOT = auto()
    ANSWERED = auto()  # with a lesson's title, and an attempt at one of its pages
    MIRRORED = auto()
    BACK = auto()  # to the teacher, please
    LEAVE = auto()
    HEAVY = auto()  # it would like a process of its own
    IDLE = auto()  # it no longer needs one
    # Nothing follows these two.
    HANDED_OVER = auto()  # with a snapshot, and the input since then
    FAILED = auto()


def write(stream: asyncio.StreamWriter, copy: int, kind: Enum, *content: Any) -> None:
    if not stream.is_closing():
        body = pickle.dumps((copy, kind, content))
        stream.write(LENGTH.pack(len(body)) + body)


async def read(stream: asyncio.StreamReader) -> AsyncIterator[tuple[int, Any, tuple[Any, ...]]]:
    """Until the other end has gone. Both ends are this program, so pickles are safe here."""
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while True:
            (length,) = LENGTH.unpack(await stream.readexactly(LENGTH.size))
            yield pickle.loads(await stream.readexactly(length))
