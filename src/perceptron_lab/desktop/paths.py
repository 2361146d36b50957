"""Asking for a file's name."""

import os
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from perceptron_lab.errors import InputError
from perceptron_lab.files.writing import destination
from perceptron_lab.text import clean, listing
from perceptron_lab.ui.dialogs.dialog import Prompt, confirmation
from perceptron_lab.ui.lab import Lab


def matches(typed: str) -> list[str]:
    """The names in its folder that begin as it does, a folder's with a slash."""
    folder, start = os.path.split(os.path.expanduser(typed))
    try:
        with os.scandir(folder or ".") as entries:
            found = [
                e.name + (os.sep if e.is_dir() else "") for e in entries if e.name.startswith(start)
            ]
    except (OSError, ValueError):
        return []
    return sorted(name for name in found if start or not name.startswith("."))


def ask_path(lab: Lab, label: str, offer: str, about: str, accept: Callable[[str], None]) -> None:
    def complete(typed: str) -> str:
        found = matches(typed)
        names = listing([clean(name) for name in found], 16) or "No name begins like that."
        prompt.about, prompt.error = [(names, "dim")], ""
        shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*found, strict=False))
        return typed + "".join(letters[0] for letters in shared)[len(os.path.basename(typed)) :]

    def accepted(typed: str) -> None:
        if not typed:
            raise InputError("Type a file's name.")
        accept(typed.strip("'\""))  # a file dropped on a terminal comes in quotes

    hints = "`enter` accept  `tab` complete  `esc` cancel"
    prompt = Prompt(label, accepted, offer, [(about, "dim")], complete, hints=hints)
    lab.stop()
    lab.dialogs.append(prompt)


def ask_destination(
    lab: Lab,
    label: str,
    offer: str,
    about: str,
    inputs: set[Path | int],
    write: Callable[[Path], None],
) -> None:
    """`inputs` are the user's tables and lessons, which nothing may replace."""

    def accept(typed: str) -> None:
        typed += "" if Path(typed).suffix else Path(offer).suffix
        path = destination(typed, inputs)
        if not path.exists():
            return write(path)
        text = f"{clean(path.name)} already exists."
        question = confirmation("Replace it?", text, "Replace it", lambda: write(path), "Keep it")
        return lab.dialogs.append(question)

    ask_path(lab, label, offer, about, accept)
