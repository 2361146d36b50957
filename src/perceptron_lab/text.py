"""Users' text, made safe to show."""

import unicodedata


def clean(text: str) -> str:
    """The text on one line, without control characters or stray spaces."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))


def listing(names: list[str] | tuple[str, ...], most: int = 12) -> str:
    """Names for a message: a, b, c, … (40 in all)."""
    shown = ", ".join(name if len(name) <= 40 else name[:39] + "…" for name in names[:most])
    return shown if len(names) <= most else f"{shown}, … ({len(names):,} in all)"


def count(number: int, noun: str) -> str:
    """1 row, 1,200 rows."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
