"""What the server and a worker process say to each other about a copy, over a pair of sockets."""

import asyncio
import pickle
import struct
from collections.abc import AsyncIterator
from contextlib import suppress
from enum import Enum, auto
from typing import Any, NamedTuple

from perceptron_lab.classroom.display import Size

LENGTH = struct.Struct("!I")  # of the pickle that follows
MOST_INPUTS = 10_000  # that either side keeps waiting for one copy


class Mirror(NamedTuple):
    """How to draw a copy for someone other than its student."""

    size: Size
    ascii: bool
    hints: str


class ToCopy(Enum):
    """The kinds of message that the server sends. The comments give their content."""

    OPEN = auto()  # a Snapshot, and the teacher's own Lesson or None
    DISPLAY = auto()  # the Display to draw on afresh, or None if the student is not looking
    INPUT = auto()  # a list of Input
    FLOODED = auto()
    BANNER = auto()  # its text and its ink
    HOLD_FRAMES = auto()  # whether to, because the link is behind
    MIRRORS = auto()  # the set of each Mirror that is wanted
    NO_PROCESS_FREE = auto()
    HAND_OVER = auto()  # whether the copy will go on from just where it is, in another process


class FromCopy(Enum):
    """The kinds of message that a running copy sends. The comments give their content."""

    OUTPUT = auto()  # text for the student's link
    STYLE = auto()  # the TerminalStyle that the student has chosen
    SNAPSHOT = auto()  # a Snapshot
    ANSWERED = auto()  # a lesson's title, and an Attempt at one of its pages
    MIRRORED = auto()  # a Canvas for each Mirror
    BACK_TO_TEACHER = auto()
    LEAVE_CLASS = auto()
    NEEDS_PROCESS = auto()  # of its own, for heavy work
    IDLE = auto()  # so it no longer needs that process
    # A copy has ended once it has sent either of these.
    HANDED_OVER = auto()  # a Snapshot, and the list of Input to replay on it
    FAILED = auto()


class Message(NamedTuple):
    """One message, in either direction."""

    copy: int  # the copy's number
    kind: Any  # a ToCopy or a FromCopy
    content: tuple[Any, ...]


def write(stream: asyncio.StreamWriter, message: Message) -> None:
    if not stream.is_closing():
        body = pickle.dumps(message)
        stream.write(LENGTH.pack(len(body)) + body)


async def read(stream: asyncio.StreamReader) -> AsyncIterator[Message]:
    """Each message, until the other end has gone. Both ends are this program, so pickle is safe."""
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while True:
            (length,) = LENGTH.unpack(await stream.readexactly(LENGTH.size))
            yield pickle.loads(await stream.readexactly(length))
