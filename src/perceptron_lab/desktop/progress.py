"""The lessons that have been finished, kept in the user's data folder: one title to a line."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from perceptron_lab.data.reading.decoding import decode
from perceptron_lab.errors import InputError
from perceptron_lab.files.writing import write
from perceptron_lab.text import clean
from perceptron_lab.ui.tutor import Progress
from perceptron_lab.work import complete


def data_folder() -> Path:
    return user_data_path("perceptron-lab", appauthor=False)


class KeptProgress(Progress):
    """Progress that is read from a file, and written back when a lesson is finished."""

    def __init__(self) -> None:
        super().__init__()
        self.file = data_folder() / "lessons-finished.txt"
        self.read()

    def read(self) -> None:
        with suppress(OSError, InputError):
            lines = decode(self.file.read_bytes(), self.file.name).splitlines()
            self.finished |= set(filter(None, map(clean, lines)))

    def record(self, title: str) -> None:
        super().record(title)
        self.read()  # another app may have added to it
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            complete(write(self.file, (f"{each}\n" for each in sorted(self.finished))))
        except (OSError, InputError) as error:
            why = getattr(error, "strerror", error)
            raise InputError(f"Lesson finished, but that cannot be kept: {why}") from None
