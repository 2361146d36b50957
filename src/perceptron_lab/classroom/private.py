"""Files that only the teacher's account can read."""

import os
from pathlib import Path
from tempfile import NamedTemporaryFile


def write_privately(path: Path, data: bytes) -> None:
    """A temporary file is private from the start, and no half of it is ever in place."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(data)
    os.replace(file.name, path)
