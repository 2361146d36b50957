"""Names and numbers, made fit to show."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import islice, takewhile

LETTER = r"[^\W\d]"
WORD_START = re.compile(
    rf"""
    (?<=[ _:/])\S          # after a gap: Grade A
    | (?<={LETTER}[-.])\w  # after a hyphen or a dot that ends a word: Iris-setosa, but not 7.1
    | (?<={LETTER})\d      # at a number: Type2
    | (?<=[a-z])[A-Z]      # at a capital: RockHard
    """,
    re.VERBOSE,
)


def clean(text: str) -> str:
    """The text on one line, without control characters or stray spaces."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if text.isprintable():
        return text
    return "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))


def listing(names: list[str] | tuple[str, ...], most: int = 12) -> str:
    """Names for a message: a, b, c, … (40 in all)."""
    shown = ", ".join(name if len(name) <= 40 else name[:39] + "…" for name in names[:most])
    return shown if len(names) <= most else f"{shown}, … ({len(names):,} in all)"


def shared_start(names: Sequence[str]) -> str:
    """Return the letters that all the names begin with.

    >>> shared_start(["week1.toml", "week12.toml", "weekend.csv"])
    'week'
    """
    columns = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in columns)


def brief_names(names: Sequence[str]) -> list[str]:
    """Drop the words that all the names begin with, so that they still differ when cut short.

    >>> brief_names(["Iris-setosa", "Iris-versicolor", "Iris-virginica"])
    ['setosa', 'versicolor', 'virginica']
    """
    shared = shared_start(names)
    if len(names) < 2 or not shared[:1].isalpha():  # a number's first digits are no word
        return list(names)
    for cut in range(len(shared), 0, -1):
        if all(WORD_START.match(name, cut) for name in names):
            return [name[cut:] for name in names]
    return list(names)


def count(number: int, noun: str) -> str:
    """1 row, 1,200 rows."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def number(value: float, digits: int = 6) -> str:
    """A number as on paper: no rounding noise, no −0, and a true minus sign."""
    text = f"{value + 0.0:.{digits}g}"
    if "e" in text:
        # A large number is written in full if that takes only a few more digits.
        if digits >= 4 and 10**digits <= abs(value) < (1e10 if digits >= 6 else 1e6):
            text = f"{value:.0f}"
        text = text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    return text.replace("-", "−")


def exact(value: float) -> str:
    """A number that the user gave, so written that working from it gives the same results."""
    if float(f"{value:.12g}") != value and abs(value) < 1e6:
        ratio = Fraction(value).limit_denominator(10_000)
        if float(ratio) == value:
            return str(ratio).replace("-", "−")
    return number(value, 6 if float(f"{value:.6g}") == value else 15)


def vector(values: Iterable[float], digits: int = 6, most: int = 1000) -> str:
    """Numbers in brackets: (1, −2, 0.5). After the first `most`, the rest are cut."""
    shown = [number(value, digits) for value in islice(values, most + 1)]
    return f"({', '.join([*shown[:most], '…'] if len(shown) > most else shown)})"
