"""Writing a file so that it is either whole or untouched."""

import os
from collections.abc import Iterable
from pathlib import Path

from perceptron_lab.errors import InputError
from perceptron_lab.text import clean
from perceptron_lab.work import Work


def destination(wanted: str, data_file: Path | None) -> Path:
    """Where to write, or an InputError that says why not there."""
    shown = clean(wanted)
    try:
        path = Path(wanted).expanduser().resolve()
        if path.exists() and not path.is_file():
            raise InputError(f"{shown} is a folder or a device. Name a file.")
        if not path.parent.is_dir():
            raise InputError(f"{shown} cannot be written: its folder does not exist.")
        if data_file and path.exists() and data_file.exists() and path.samefile(data_file):
            raise InputError(
                f"{shown} is your data file, which is never changed. Use another name."
            )
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"{shown} cannot be written: {clean(str(error))}.") from None
    return path


def write(path: Path, pieces: Iterable[str]) -> Work[None]:
    partial = path.with_name(f".perceptron-lab-{os.urandom(6).hex()}")
    try:
        with partial.open("x", encoding="utf-8", newline="") as file:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            for piece in pieces:
                file.write(piece)
                yield
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"{clean(path.name)} cannot be written: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()
