"""Asking for a file's name."""

import os
from collections.abc import Callable
from pathlib import Path

from perceptron_lab.errors import InputError
from perceptron_lab.files.writing import destination
from perceptron_lab.text import clean, listing, shared_start
from perceptron_lab.ui.dialogs.dialog import Prompt, confirmation
from perceptron_lab.ui.lab import Lab


def matches(typed: str) -> list[str]:
    """Return the names in its folder that begin as it does. A folder's name ends in a slash."""
    folder, start = os.path.split(os.path.expanduser(typed))
    try:
        with os.scandir(folder or ".") as entries:
            found = [
                e.name + (os.sep if e.is_dir() else "") for e in entries if e.name.startswith(start)
            ]
    except OSError, ValueError:
        return []
    return sorted(name for name in found if start or not name.startswith("."))


def ask_path(lab: Lab, label: str, offer: str, about: str, accept: Callable[[str], None]) -> None:
    """Ask for a path, which tab completes."""

    def complete(typed: str) -> str:
        found = matches(typed)
        names = listing([clean(name) for name in found], 16) or "No name begins like that."
        prompt.about = [(names, "dim")]
        prompt.error = ""
        return typed + shared_start(found)[len(os.path.basename(typed)) :]

    def accepted(typed: str) -> None:
        if not typed:
            raise InputError("Type a file's name.")
        accept(typed.strip("'\""))  # a file dropped on a terminal comes in quotes

    hints = "`enter` accept  `tab` complete  `esc` cancel"
    prompt = Prompt(label, accepted, offer, [(about, "dim")], complete, hints=hints)
    lab.ask(prompt)


def ask_destination(
    lab: Lab,
    label: str,
    offer: str,
    about: str,
    inputs: set[Path | int],
    write: Callable[[Path], None],
) -> None:
    """Ask where to write. Replacing a file needs a yes, and nothing may replace one of `inputs`."""

    def accept(typed: str) -> None:
        if not Path(typed).suffix:
            typed += Path(offer).suffix
        path = destination(typed, inputs)
        if path.exists():
            text = f"{clean(path.name)} already exists."
            lab.ask(confirmation("Replace it?", text, "Replace it", lambda: write(path), "Keep it"))
        else:
            write(path)

    ask_path(lab, label, offer, about, accept)
