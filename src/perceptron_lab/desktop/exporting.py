"""A figure, a picture of the screen, or the trace so far, written to a file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from perceptron_lab.desktop.output import file_stem, start_writing, write_out
from perceptron_lab.desktop.paths import ask_destination
from perceptron_lab.files.writing import write
from perceptron_lab.text import clean
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.screen import draw_screen
from perceptron_lab.ui.views.pane import subject_of, view_shown
from perceptron_lab.views.subject import Subject
from perceptron_lab.work import Work
lazy from perceptron_lab.explain.trace import trace
lazy from perceptron_lab.figures.files import SUFFIXES, figure_file
lazy from perceptron_lab.figures.slides import ROOM
lazy from perceptron_lab.ui.cells.picture import picture

TRACES = {"CSV": "csv", "Markdown": "md", "LaTeX": "tex", "JSON": "jsonl", "text": "txt"}
FIGURES = {
    "png": "Figure of this view, as PNG",
    "svg": "Figure of this view, as SVG",
    "pdf": "Figure of this view, as PDF",
    "gif": "Film of the run so far, as GIF",
}


def write_figure(lab: Lab, offered: str, path: Path) -> None:
    """Write the view in the format that the file's name ends in, or else in the one offered."""
    typed = path.suffix.lower().removeprefix(".")
    suffix = typed if typed in SUFFIXES else offered
    on_screen = subject_of(lab, ROOM)

    def as_on_screen(plain: Subject) -> Subject:
        return replace(on_screen, run=plain.run, room=plain.room)

    def work() -> Work[None]:
        lab.message = [(f"Drawing {clean(path.name)}…", "dim")]
        content = yield from figure_file(lab.run, view_shown(lab), suffix, as_on_screen)
        yield from write(path, [content])

    start_writing(lab, path, work())


def write_trace(lab: Lab, form: str, path: Path) -> None:
    write_out(lab, path, trace(lab.run.copy(), form), for_spreadsheet=form == "csv")


def ask_export(lab: Lab, inputs: set[Path | int]) -> None:
    """Open the menu of exports. `inputs` are the files that no export may replace."""
    lab.stop()
    screen = draw_screen(lab, *lab.size, lab.style.ascii)  # before the menu covers it

    def write_screen(path: Path) -> None:
        write_out(lab, path, [picture(screen, lab.style)])

    def item(label: str, ending: str, export: Callable[[Path], None]) -> Item:
        offer = file_stem(lab.run.experiment) + ending
        return Item(label, partial(ask_destination, lab, "Export to:", offer, "", inputs, export))

    items = [item("A picture of the screen, as SVG", ".svg", write_screen)]
    for name, suffix in TRACES.items():
        export = partial(write_trace, lab, name.lower())
        items.append(item(f"The trace so far, as {name}", f"-trace.{suffix}", export))
    for suffix, label in FIGURES.items():
        items.append(
            item(label, f"-{view_shown(lab)}.{suffix}", partial(write_figure, lab, suffix))
        )
    lab.ask(Menu("Export", lambda: items, width=50))
