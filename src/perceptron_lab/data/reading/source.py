"""From a path to bytes, and from bytes to text."""

import codecs
import locale
import os
import stat
import sys
from pathlib import Path
from typing import BinaryIO

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean

UNICODE = ["utf_8", "utf_16", "utf_32"]
WESTERN = ["cp1252", "latin_1"]  # for a machine that has no code page of its own
ADVICE = "Name its encoding with --encoding, such as cp1251, gbk or shift_jis."


def read_bytes(path: str) -> bytes:
    """A file's contents, or standard input's for `-`."""
    name = "standard input" if path == "-" else path
    try:
        return _read_standard_input() if path == "-" else _read_file(path)
    except FileNotFoundError:
        raise InputError(f"{name}: there is no such file. Check the name and folder.") from None
    except PermissionError:
        raise InputError(f"{name}: you have no permission to read it. Use a copy.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{name} cannot be read: {reason}. Check the name.") from None


def _read_standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input. Pipe a table, or name a file.")
    return _read_pipe(sys.stdin.buffer, "standard input")


def _read_file(path: str) -> bytes:
    status = os.stat(path)
    if stat.S_ISDIR(status.st_mode):
        raise InputError(f"{path} is a folder. Name a file in it.")
    if stat.S_ISFIFO(status.st_mode):
        with open(path, "rb", opener=_open_at_once) as pipe:
            if data := _read_pipe(pipe, path):
                return data
        raise InputError(f"{path} is a pipe that nothing writes to. Name a file.")
    if not stat.S_ISREG(status.st_mode):
        raise InputError(f"{path} is a device, not a file. Name a file.")
    _check_length(status.st_size, path)
    return Path(path).read_bytes()


def decode(data: bytes, name: str) -> str:
    return decode_with_notes(data, name, None)[0]


def decode_with_notes(data: bytes, name: str, encoding: str | None) -> tuple[str, tuple[str, ...]]:
    """The text in the bytes. If it is not Unicode and no encoding is named, a note says so."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), ()
        except UnicodeError:
            raise InputError(f"{name} is not written in {clean(encoding)}. {ADVICE}") from None
        except (LookupError, ValueError):
            raise InputError(f"There is no encoding “{clean(encoding)}”. {ADVICE}") from None
    from charset_normalizer import from_bytes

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


def _open_at_once(path: str, flags: int) -> int:
    """Opening a named pipe in the usual way would wait for ever for a writer."""
    if sys.platform == "win32":
        return os.open(path, flags)
    descriptor = os.open(path, flags | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    return descriptor


def _read_pipe(pipe: BinaryIO, name: str) -> bytes:
    data = pipe.read(limits.FILE_BYTES + 1)
    _check_length(len(data), name)
    return data


def _check_length(size: int, name: str) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(
            f"{name} is larger than {limits.FILE_BYTES // 10**6} MB. Use a part of it."
        )
