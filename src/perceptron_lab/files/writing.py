"""Writing a file so that it is either whole or untouched."""

import os
from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from perceptron_lab.errors import InputError
from perceptron_lab.text import clean
from perceptron_lab.work import Work


def destination(wanted: str, inputs: Iterable[Path | int] = ()) -> Path:
    """Where to write, or an InputError that says why not there.

    `inputs` are the files that nothing may replace, as paths or as open file descriptors.
    """
    shown = clean(wanted)
    try:
        path = Path(wanted).expanduser().resolve()
        if path.exists() and not path.is_file():
            raise InputError(f"{shown} is a folder or a device. Name a file.")
        if not path.parent.is_dir():
            raise InputError(f"{shown} cannot be written: its folder does not exist.")
        if any(is_same_file(path, each) for each in inputs):
            raise InputError(
                f"{shown} is your data file, which is never changed. Use another name."
            )
        trial = temporary_beside(path)  # only trying tells whether a folder can be written
        trial.touch(exist_ok=False)
        trial.unlink()
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or clean(str(error))
        raise InputError(f"{shown} cannot be written: {reason}. Choose another place.") from None
    return path


def is_same_file(path: Path, other: Path | int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.stat(other))
    except OSError, ValueError:
        return False


def temporary_beside(path: Path) -> Path:
    return path.with_name(f".perceptron-lab-{os.urandom(6).hex()}")


def write(
    path: Path, pieces: Iterable[str | bytes], *, for_spreadsheet: bool = False
) -> Work[None]:
    """Write the pieces in UTF-8. Excel needs a byte order mark, unless they are plain ASCII."""
    temporary, may_need_mark = temporary_beside(path), for_spreadsheet
    try:
        with temporary.open("x+b") as file:
            if path.exists():
                temporary.chmod(path.stat().st_mode)
            for piece in pieces:
                if may_need_mark and not piece.isascii():
                    file.seek(0)
                    so_far, may_need_mark = file.read(), False
                    file.seek(0)
                    file.write(BOM_UTF8 + so_far)
                file.write(piece.encode() if isinstance(piece, str) else piece)
                yield
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise InputError(f"{clean(path.name)} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()
