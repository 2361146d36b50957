"""The bytes at a path, or a message that says why there are none."""

import os
import stat
import sys
from pathlib import Path
from typing import BinaryIO

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean


def shown_name(path: str) -> str:
    """What messages call the file."""
    return "standard input" if path == "-" else clean(Path(path).name)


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
