"""The lessons that have been finished, kept in the user's data folder: one title to a line."""

from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from perceptron_lab.errors import InputError
from perceptron_lab.ui.lab import Progress


def data_folder() -> Path:
    return user_data_path("perceptron-lab", appauthor=False)


class KeptProgress(Progress):
    def __init__(self) -> None:
        super().__init__()
        self.file = data_folder() / "lessons-finished.txt"
        with suppress(OSError):
            self.finished = set(self.file.read_text("utf-8", "replace").splitlines())

    def record(self, title: str) -> None:
        if title in self.finished:
            return
        super().record(title)
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with self.file.open("a", encoding="utf-8") as file:  # two apps may be open at once
                file.write(f"{title}\n")
        except OSError as error:
            raise InputError(
                f"Lesson finished, but that cannot be kept: {error.strerror}."
            ) from None
