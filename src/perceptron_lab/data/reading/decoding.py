"""From bytes to text."""

import codecs
import locale

lazy from charset_normalizer import from_bytes

from perceptron_lab.errors import InputError
from perceptron_lab.text import clean

UNICODE = ["utf_8", "utf_16", "utf_32"]
WESTERN = ["cp1252", "latin_1"]  # for a machine that has no code page of its own
ADVICE = "Name its encoding with --encoding, such as cp1251, gbk or shift_jis."


def decode(data: bytes, name: str) -> str:
    return decode_with_notes(data, name, None)[0]


def decode_with_notes(data: bytes, name: str, encoding: str | None) -> tuple[str, tuple[str, ...]]:
    """The text in the bytes. If it is not Unicode and no encoding is named, a note says so."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), ()
        except UnicodeError:
            raise InputError(f"{name} is not written in {clean(encoding)}. {ADVICE}") from None
        except LookupError, ValueError:
            raise InputError(f"There is no encoding “{clean(encoding)}”. {ADVICE}") from None
    # Statistics cannot tell code pages apart in a table's few words, so the machine's own is taken.
    # With a sample of one character, the library picks the first encoding that decodes every byte.
    own = codecs.lookup(locale.getencoding()).name.replace("-", "_")
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=20,
        cp_isolation=[*UNICODE, *(WESTERN if own in ("ascii", *UNICODE) else [own])],
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(f"{name} is a binary file, or text that is not Unicode or {own}. {ADVICE}")
    note = f"{name} is not Unicode, so it was read as {match.encoding}. Do words look wrong? "
    return str(match), () if match.encoding in UNICODE else (note + ADVICE,)
