"""From a path to bytes, and from bytes to text."""

import io
import os
import stat
import sys
from typing import BinaryIO

from perceptron_lab import limits
from perceptron_lab.errors import InputError

ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]


def read_bytes(path: str) -> bytes:
    """A file's contents, or standard input's for `-`."""
    name = "standard input" if path == "-" else path
    try:
        if path == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError(
                    "Nothing is piped to standard input. Pipe a table, or name a file."
                )
            return _drain(sys.stdin.buffer, name)
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"{name} is a folder. Name a file in it.")
        if not stat.S_ISREG(status.st_mode) and not stat.S_ISFIFO(status.st_mode):
            raise InputError(f"{name} is a device, not a file. Name a file.")
        if status.st_size > limits.FILE_BYTES:
            raise _too_large(name)
        with open(path, "rb", opener=_open_at_once) as file:
            data = _drain(file, name)
    except FileNotFoundError:
        raise InputError(f"{name}: there is no such file. Check the name and folder.") from None
    except PermissionError:
        raise InputError(f"{name}: you have no permission to read it. Use a copy.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{name} cannot be read: {reason}. Check the name.") from None
    if not data and stat.S_ISFIFO(status.st_mode):
        raise InputError(f"{name} is a pipe that nothing writes to. Name a file.")
    return data


def decode(data: bytes, name: str) -> str:
    """The text in the bytes, whatever their encoding."""
    from charset_normalizer import from_bytes

    # The library's statistics are for prose: on figures they take sound UTF-8 for a code page.
    # With a sample of one character, it picks the first encoding that decodes every byte.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=20,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(f"{name} is a binary file, or text in a rare encoding. Save it as UTF-8.")
    return str(match)


def _open_at_once(path: str, flags: int) -> int:
    """Opening a named pipe in the usual way would wait for ever for a writer."""
    if sys.platform == "win32":
        return os.open(path, flags)
    descriptor = os.open(path, flags | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    return descriptor


def _drain(file: BinaryIO, name: str) -> bytes:
    contents = io.BytesIO()
    while piece := file.read(1 << 20):
        contents.write(piece)
        if contents.tell() > limits.FILE_BYTES:
            raise _too_large(name)
    return contents.getvalue()


def _too_large(name: str) -> InputError:
    return InputError(f"{name} is larger than {limits.FILE_BYTES // 10**6} MB. Use a part of it.")
