"""A figure, a picture of the screen, or the trace so far, written to a file."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path

from perceptron_lab.desktop.output import stem, write_out
from perceptron_lab.desktop.paths import ask_destination
from perceptron_lab.explain.trace import trace
from perceptron_lab.figures.files import SUFFIXES, figure_file
from perceptron_lab.figures.slides import ROOM
from perceptron_lab.files.writing import write
from perceptron_lab.text import clean
from perceptron_lab.ui.cells.picture import picture
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.screen import draw_screen
from perceptron_lab.ui.views.pane import subject_of, view_shown
from perceptron_lab.views.subject import Subject
from perceptron_lab.work import Work

TRACES = {"CSV": "csv", "Markdown": "md", "LaTeX": "tex", "JSON": "jsonl", "text": "txt"}
FIGURES = {
    "png": "Figure of this view, as PNG",
    "svg": "Figure of this view, as SVG",
    "pdf": "Figure of this view, as PDF",
    "gif": "Film of the run so far, as GIF",
}


def write_figure(lab: Lab, offered: str, path: Path) -> None:
    """In the format that the file's name ends in, if it is one."""
    suffix = path.suffix.lower()[1:] if path.suffix.lower()[1:] in SUFFIXES else offered
    on_screen = subject_of(lab, ROOM)

    def as_on_screen(plain: Subject) -> Subject:
        return replace(on_screen, run=plain.run, room=plain.room)

    def work() -> Work[None]:
        lab.message = [(f"Drawing {clean(path.name)}…", "dim")]
        try:
            content = yield from figure_file(lab.run, view_shown(lab), suffix, as_on_screen)
            yield from write(path, [content])
        except GeneratorExit:
            lab.message = [(f"Stopped: {clean(path.name)} was not written.", "wrong")]
            raise
        lab.message = [(f"Written to {clean(str(path))}.", "right")]

    lab.start(work(), "writing")


def ask_export(lab: Lab, inputs: set[Path | int]) -> None:
    def ask(ending: str, export: Callable[[Path], None]) -> None:
        ask_destination(lab, "Export to:", stem(lab.run.experiment) + ending, "", inputs, export)

    def write_text(pieces: Callable[[], Iterable[str]], is_table: bool, path: Path) -> None:
        write_out(lab, path, pieces(), for_spreadsheet=is_table)

    def steps(form: str) -> Iterable[str]:
        return trace(copy(lab.run), form)

    lab.stop()
    shot = draw_screen(lab, *lab.size, lab.style.ascii)
    screen = partial(write_text, lambda: [picture(shot, lab.style)], False)
    items = [Item("A picture of the screen, as SVG", partial(ask, ".svg", screen))]
    for name, suffix in TRACES.items():
        export = partial(write_text, partial(steps, name.lower()), suffix == "csv")
        items.append(Item(f"The trace so far, as {name}", partial(ask, f"-trace.{suffix}", export)))
    for suffix, label in FIGURES.items():
        ending = f"-{view_shown(lab)}.{suffix}"
        items.append(Item(label, partial(ask, ending, partial(write_figure, lab, suffix))))
    lab.dialogs.append(Menu("Export", lambda: items, width=50))
