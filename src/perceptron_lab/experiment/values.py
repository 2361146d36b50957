"""Numbers and lists as people type them. Each reader raises InputError on anything else."""

import csv
import re
from collections.abc import Callable

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean

DECIMAL = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?"


def quoted(text: str) -> str:
    return f"“{clean(text)[:40]}”"


def real(text: str) -> float:
    """A decimal or a fraction."""
    top, slash, bottom = (part.strip() for part in text.replace("−", "-").partition("/"))
    if not re.fullmatch(DECIMAL, top) or (slash and not re.fullmatch(DECIMAL, bottom)):
        raise InputError(f"{quoted(text)} is not a number. Write it like 0.5, -2 or 1/3.")
    if slash and float(bottom) == 0:
        raise InputError(f"{quoted(text)} divides by zero.")
    value = float(top) / float(bottom or 1)
    if not abs(value) <= limits.MAGNITUDE:
        raise InputError(f"{quoted(text)} is past the limit of {limits.MAGNITUDE:g}.")
    return value + 0.0


def rounds_from(text: str, value: float) -> bool:
    """Whether `text` is `value`: exactly, or rounded to two or more decimals or four digits."""
    given, slack = real(text), 1e-9 * abs(value) + 1e-12
    whole, _, decimals = text.strip().lstrip("+-−").partition(".")
    if (whole + decimals).isdecimal() and (len(decimals) >= 2 or len(whole + decimals) >= 4):
        slack += 0.51 * 10.0 ** -len(decimals)
    return abs(given - value) <= slack


def real_where(allowed: Callable[[float], bool], must: str) -> Callable[[str], float]:
    def read(text: str) -> float:
        value = real(text)
        if not allowed(value):
            raise InputError(f"{quoted(text)} will not do: it must {must}.")
        return value

    return read


def whole(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        digits = re.sub(r"(?<=\d)[,_ ](?=\d{3}\b)", "", text.strip())
        value = float(digits) if re.fullmatch(DECIMAL, digits) else least - 1.0
        if not (least <= value <= most and value.is_integer()):
            raise InputError(f"{quoted(text)} is not a whole number from {least} to {most:,}.")
        return int(value)

    return read


def items(text: str) -> list[str]:
    """The parts of “1, 2”, “1 2” or “(1, 2)”."""
    inner = re.sub(r"\s*/\s*", "/", text.strip().strip("()[]").strip())
    return re.split(r"\s*;\s*" if ";" in inner else r"\s*,\s*|\s+", inner)


def reals(text: str) -> tuple[float, ...]:
    return tuple(map(real, items(text)))


def names(text: str) -> tuple[str, ...]:
    """Names between commas; one that holds a comma goes in double quotes."""
    try:
        cells = next(csv.reader([clean(text)], skipinitialspace=True), [])
        found = tuple(filter(None, map(clean, cells)))
    except csv.Error as error:
        raise InputError(f"{quoted(text)} is not a list of names: {error}.") from None
    if not found:
        raise InputError("name at least one column.")
    return found


def yes_or_no(text: str) -> bool:
    if text.strip().lower() not in ("yes", "no"):
        raise InputError(f"{quoted(text)} is neither yes nor no.")
    return text.strip().lower() == "yes"


def typed(value: object) -> str:
    """A value as one would type it, so that its reader gives it back exactly."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        parts = map(typed, value)
        return ",".join(
            '"' + p.replace('"', '""') + '"' if set(p) & set(',"') else p for p in parts
        )
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
