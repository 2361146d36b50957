"""Who is let in: by the class's code, and back to a seat by that seat's phrase."""

import asyncio
import re
import secrets
from collections import deque
from collections.abc import Callable
from hashlib import sha256
from time import monotonic

from perceptron_lab.classroom.limits import Limits
from perceptron_lab.classroom.links.link import Link
from perceptron_lab.errors import InputError

GUESSABLE = 8  # characters, below which a code of the teacher's own gets a warning
REMEMBERED = 60  # seconds for which a wrong code slows the next
PAUSE, LONGEST_PAUSE, WRONG_PAUSE = 0.1, 2.0, 1.0  # seconds
CONSONANTS, VOWELS = "bdfghjkmnprstvwz", "aeou"  # 4 bits and 2 bits; no i or l, which look alike
SPARE_PLACES = 50  # for students who come back before their dead links have been noticed
WRONG_CODE, OVER = "That is not this class's code.", "The class is over."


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
    return code.lower().replace("-", "").encode(errors="replace")


def new_phrase() -> str:
    """Three words that can be said, such as dokam-rutaz-hevon. Each has 16 random bits."""
    pattern = CONSONANTS, VOWELS, CONSONANTS, VOWELS, CONSONANTS
    return "-".join("".join(map(secrets.choice, pattern)) for _ in range(3))


def as_shown(phrase: str) -> str:
    """One that is right, but may have been typed in capitals or without its hyphens."""
    return "-".join(re.findall(".{5}", bare(phrase).decode()))


def digest(phrase: str) -> str:
    """What a seat is known by, so that no phrase is ever stored."""
    return sha256(bare(phrase)).hexdigest()


class Throttle:
    """Wrong tries make every try wait a little, and lock nobody out.

    A right one waits too, or else a guesser would learn from the silence and hang up.
    """

    def __init__(self) -> None:
        self.wrong: deque[float] = deque(maxlen=round(LONGEST_PAUSE / PAUSE))  # when they came

    async def wait(self, is_right: bool) -> bool:
        pause = PAUSE * sum(monotonic() - then < REMEMBERED for then in self.wrong)
        if not is_right:
            self.wrong.append(monotonic())
        await asyncio.sleep(pause if is_right else pause + WRONG_PAUSE)
        return is_right


class Entrance:
    """The one way in, so that the code, its throttle and the count of seats hold for every link."""

    def __init__(
        self,
        code: str,
        limits: Limits,
        has_seat: Callable[[str], bool],
        give_seat: Callable[[Link, str, bool], None],
    ) -> None:
        self.code, self.limits, self.has_seat, self.give_seat = code, limits, has_seat, give_seat
        self.codes, self.phrases = Throttle(), Throttle()
        self.admitted: set[object] = set()  # connections
        self.is_open = True

    async def is_code(self, typed: str) -> bool:
        return await self.codes.wait(secrets.compare_digest(bare(typed), bare(self.code)))

    async def admit(self, connection: object, code: str, phrase: str) -> None:
        if not await self.is_code(code):
            raise InputError(WRONG_CODE)
        is_back = bool(phrase) and await self.phrases.wait(self.has_seat(phrase))
        if not self.is_open:
            raise InputError(OVER)
        if len(self.admitted) >= self.limits.seats + (SPARE_PLACES if is_back else 0):
            raise InputError(f"The class is full: its limit is {self.limits.seats} seats.")
        self.admitted.add(connection)

    def seat(self, link: Link, phrase: str, insists: bool = True) -> None:
        """One who insists takes the phrase's seat even from another link."""
        self.give_seat(link, phrase, insists)

    def release(self, connection: object) -> None:
        self.admitted.discard(connection)
