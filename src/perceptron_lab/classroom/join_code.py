"""The code that lets a student in. It stands where ssh expects a user's name."""

import asyncio
import re
import secrets
from collections import deque
from time import monotonic

from perceptron_lab.errors import InputError

GUESSABLE = 8  # characters, below which a code of the teacher's own gets a warning
REMEMBERED = 60  # seconds for which a wrong code slows the next
PAUSE, LONGEST_PAUSE, WRONG_PAUSE = 0.1, 2.0, 1.0  # seconds


def new_code() -> str:
    """Ten digits, grouped like a telephone number: they need no spelling, in any language."""
    digits = f"{secrets.randbelow(10**10):010}"
    return f"{digits[:3]}-{digits[3:6]}-{digits[6:]}"


def read_code(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9-]{0,31}", text):
        raise InputError(
            "--code: use up to 32 of the letters a to z, digits and hyphens, with no hyphen first."
        )
    return text.lower()


def bare(code: str) -> bytes:
    return code.lower().replace("-", "").encode()


def new_ticket() -> str:
    """A student who was cut off joins as CODE+TICKET, to get their work back."""
    return f"{secrets.randbelow(10**6):06}"


def code_in(username: str) -> str:
    return username.partition("+")[0]


def ticket_in(username: str) -> str:
    return username.partition("+")[2]


class Lock:
    """Wrong codes make everyone wait a little, and lock nobody out.

    A right code waits too, or else a guesser would learn from the silence and hang up.
    """

    def __init__(self, code: str) -> None:
        self.code = code
        self.wrong: deque[float] = deque(maxlen=round(LONGEST_PAUSE / PAUSE))  # when they came

    def pause(self) -> float:
        return PAUSE * sum(monotonic() - then < REMEMBERED for then in self.wrong)

    async def opens_to(self, typed: str) -> bool:
        right, pause = secrets.compare_digest(bare(typed), bare(self.code)), self.pause()
        if not right:
            self.wrong.append(monotonic())
        await asyncio.sleep(pause + WRONG_PAUSE * (not right))
        return right
