"""The trace so far, or a picture of the screen, written to a file."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import partial
from pathlib import Path

from perceptron_lab.desktop.output import stem, write_out
from perceptron_lab.desktop.paths import ask_destination
from perceptron_lab.explain.trace import trace
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.picture import picture
from perceptron_lab.ui.screen import compose

TRACES = {"CSV": "csv", "Markdown": "md", "LaTeX": "tex", "JSON": "jsonl", "text": "txt"}


def ask_export(lab: Lab, inputs: set[Path | int]) -> None:
    def ask(suffix: str, pieces: Callable[[], Iterable[str]]) -> None:
        def export(path: Path) -> None:
            write_out(lab, path, pieces(), for_spreadsheet=suffix == "csv")

        offer = f"{stem(lab.run.experiment)}{'' if suffix == 'svg' else '-trace'}.{suffix}"
        ask_destination(lab, "Export to:", offer, "", inputs, export)

    def steps(form: str) -> Iterable[str]:
        return trace(copy(lab.run), form)

    lab.stop()
    shot = compose(lab, *lab.size, lab.style.ascii)
    items = [
        Item(
            "A picture of the screen, as SVG",
            partial(ask, "svg", lambda: [picture(shot, lab.style)]),
        )
    ]
    for name, suffix in TRACES.items():
        pieces = partial(steps, name.lower())
        items.append(Item(f"The trace so far, as {name}", partial(ask, suffix, pieces)))
    lab.dialogs.append(Menu("Export", lambda: items, width=50))
