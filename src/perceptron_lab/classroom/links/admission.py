"""Who is let in: to the class by its code, and back to a seat by that seat's phrase."""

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

WRONG_CODE = "That is not this class's code."
CLASS_IS_OVER = "The class is over."
SHORTEST_SAFE_CODE = 8  # characters
SPARE_PLACES = 50  # for students who come back before their dead links have been noticed

CONSONANTS, VOWELS = "bdfghjkmnprstvwz", "aeou"  # 4 bits and 2 bits; no i or l, which look alike
WORD_PATTERN = CONSONANTS, VOWELS, CONSONANTS, VOWELS, CONSONANTS

# These are in seconds.
WRONG_TRY_PAUSE = 1.0
PAUSE_PER_WRONG_TRY = 0.1  # added to every try, for each recent wrong one
LONGEST_ADDED_PAUSE = 2.0
RECENT = 60


def new_code() -> str:
    """Ten digits, grouped like a telephone number. They need no spelling, in any language."""
    digits = f"{secrets.randbelow(10**10):010}"
    return f"{digits[:3]}-{digits[3:6]}-{digits[6:]}"


def read_code(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9-]{0,31}", text):
        raise InputError(
            "--code: use up to 32 of the letters a to z, digits and hyphens, with no hyphen first."
        )
    return text.lower()


def is_guessable(code: str) -> bool:
    return len(normalised(code)) < SHORTEST_SAFE_CODE


def normalised(typed: str) -> bytes:
    """A code or a phrase without its hyphens and capitals, which do not count."""
    return typed.lower().replace("-", "").encode(errors="replace")


def new_phrase() -> str:
    """Three words that can be said, such as dokam-rutaz-hevon. Each has 16 random bits."""
    return "-".join("".join(map(secrets.choice, WORD_PATTERN)) for _ in range(3))


def tidy_phrase(typed: str) -> str:
    """A right phrase as it was first shown, however it was typed."""
    return "-".join(re.findall("." * len(WORD_PATTERN), normalised(typed).decode()))


def digest_of(phrase: str) -> str:
    """The hash that a seat is known by, so that no phrase is ever stored."""
    return sha256(normalised(phrase)).hexdigest()


class Throttle:
    """Wrong tries make every try wait a little, and lock nobody out.

    A right try waits too. Otherwise a guesser would learn from the delay, and hang up at once.
    """

    def __init__(self) -> None:
        most = round(LONGEST_ADDED_PAUSE / PAUSE_PER_WRONG_TRY)
        self.wrong_times: deque[float] = deque(maxlen=most)

    async def wait(self, is_right: bool) -> None:
        now = monotonic()
        pause = PAUSE_PER_WRONG_TRY * sum(now - then < RECENT for then in self.wrong_times)
        if not is_right:
            self.wrong_times.append(now)
            pause += WRONG_TRY_PAUSE
        await asyncio.sleep(pause)


class Entrance:
    """The one way in, so that the code, its throttle and the count of seats hold for every link."""

    def __init__(
        self,
        code: str,
        limits: Limits,
        has_seat: Callable[[str], bool],
        give_seat: Callable[[Link, str, bool], None],
    ) -> None:
        self.code = code
        self.limits = limits
        self.has_seat = has_seat
        self.give_seat = give_seat  # a server calls it for a link that has been admitted
        self.code_throttle = Throttle()
        self.phrase_throttle = Throttle()
        self.admitted: set[object] = set()  # connections
        self.is_open = True

    async def is_code(self, typed: str) -> bool:
        is_right = secrets.compare_digest(normalised(typed), normalised(self.code))
        await self.code_throttle.wait(is_right)
        return is_right

    async def admit(self, connection: object, code: str, phrase: str) -> None:
        """Count a connection in until it is released, or raise InputError to say why not."""
        if not await self.is_code(code):
            raise InputError(WRONG_CODE)
        is_returning = bool(phrase) and self.has_seat(phrase)
        if phrase:
            await self.phrase_throttle.wait(is_returning)
        if not self.is_open:
            raise InputError(CLASS_IS_OVER)
        if len(self.admitted) >= self.limits.seats + (SPARE_PLACES if is_returning else 0):
            raise InputError(f"The class is full: its limit is {self.limits.seats} seats.")
        self.admitted.add(connection)

    def release(self, connection: object) -> None:
        self.admitted.discard(connection)
