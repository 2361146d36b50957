"""Opening, saving and exporting: the keys that only the machine's own user gets."""

import os
import re
from collections.abc import Callable, Iterable
from copy import copy
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

from perceptron_lab.data.builtin import ABOUT
from perceptron_lab.data.source import Source
from perceptron_lab.desktop.paths import ask_destination, ask_path
from perceptron_lab.desktop.preview import Preview
from perceptron_lab.desktop.save_on_exit import SaveOnExit
from perceptron_lab.errors import InputError
from perceptron_lab.explain.trace import trace
from perceptron_lab.files.opening import open_data
from perceptron_lab.files.writing import write
from perceptron_lab.lessons.lesson import Lesson
from perceptron_lab.run.experiment import Experiment
from perceptron_lab.run.loading import Opened
from perceptron_lab.run.options import Asked
from perceptron_lab.run.saving import check_size, saved_text
from perceptron_lab.text import clean
from perceptron_lab.ui.actions import tutoring
from perceptron_lab.ui.actions.switching import show_other_data, unless_unsaved
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.lab import Key, Lab
from perceptron_lab.ui.picture import picture
from perceptron_lab.ui.screen import compose
from perceptron_lab.work import Later, Work

TRACES = {"CSV": "csv", "Markdown": "md", "LaTeX": "tex", "JSON": "jsonl", "text": "txt"}
AT_ONCE = 0.1  # seconds of writing that no key typed ahead can stop
TWO_WAYS: dict[str, dict[str, Any]] = {
    "--header": {"The first row is names": True, "The first row is data": False},
    "--decimal": {"1.5 is one and a half": "point", "1,5 is one and a half": "comma"},
}


class Desk:
    def __init__(
        self, tables: Iterable[Path] = (), saved_as: str = "", on_exit: SaveOnExit | None = None
    ) -> None:
        self.tables = set(tables)  # the user's data files, which are never written
        self.saved_as, self.on_exit = {0: saved_as}, on_exit  # a name for each of the lab's visits

    def keys(self) -> list[Key]:
        return [
            Key(("O",), "Files", "Open data, saved work, a lesson", self.ask_open),
            Key(("S",), "Files", "Save the experiment", self.ask_save),
            Key(("E",), "Files", "Export the trace or a picture", self.ask_export),
        ]

    def ask_open(self, lab: Lab) -> None:
        about = "A table (CSV, text or a workbook), a saved experiment or a lesson."
        unless_unsaved(
            lab, "Open", lambda: ask_path(lab, "Open:", "", about, partial(self.open, lab))
        )

    def open(self, lab: Lab, typed: str, **layout: Any) -> None:
        wanted = os.path.join(".", typed) if typed == "-" else os.path.expanduser(typed)

        def work() -> Work[None]:
            try:
                found = yield from Later(lambda: open_data(wanted, **layout)).wait()
            except InputError as error:
                return self.ask_which_way(lab, typed, layout, error)
            if isinstance(found, Lesson):
                lab.job = None  # the lesson starts work of its own
                tutoring.begin(lab, found)
            elif isinstance(found, Opened):
                self.saved_as[lab.visit + 1] = typed
                yield from show_other_data(lab, found)
            else:
                self.tables |= {Path(wanted)} - set(map(Path, ABOUT))
                yield from self.preview(lab, found, {})
            return None

        lab.start(work(), "reading")

    def ask_which_way(
        self, lab: Lab, typed: str, layout: dict[str, Any], error: InputError
    ) -> None:
        flag = next(
            (flag for flag in TWO_WAYS if flag in str(error) and flag[2:] not in layout), None
        )
        if flag is None:
            raise error
        items = [
            Item(label, partial(self.open, lab, typed, **layout, **{flag[2:]: value}))
            for label, value in TWO_WAYS[flag].items()
        ]
        said = [(str(error), "text")]
        lab.dialogs.append(Menu("Which way?", lambda: items, above=lambda area: area.wrap(said)))

    def preview(self, lab: Lab, source: Source, asked: Asked) -> Work[None]:
        def use(experiment: Experiment) -> None:
            lab.start(show_other_data(lab, Opened(experiment)))

        preview = Preview(lab, source, use)
        yield from preview.try_out(asked)
        lab.dialogs.append(preview.menu)

    def ask_save(self, lab: Lab) -> None:
        run = lab.run
        check_size(run.experiment)

        def save(path: Path) -> None:
            def saved() -> None:
                lab.unsaved, self.saved_as[lab.visit] = False, str(path)
                if self.on_exit:
                    self.on_exit.saved(path, lab)

            text = saved_text(run.experiment, run.state.step, run.applied)
            self.write(lab, path, text, saved)

        about = "One file, with the data, settings, edits and this step."
        offer = self.saved_as.get(lab.visit) or f"{stem(lab)}.toml"
        ask_destination(lab, "Save as:", offer, about, self.tables, save)

    def ask_export(self, lab: Lab) -> None:
        def ask(suffix: str, pieces: Callable[[], Iterable[str]]) -> None:
            def export(path: Path) -> None:
                self.write(lab, path, pieces())

            offer = f"{stem(lab)}{'-trace' * (suffix != 'svg')}.{suffix}"
            ask_destination(lab, "Export to:", offer, "", self.tables, export)

        def steps(form: str) -> Iterable[str]:
            return trace(copy(lab.run), (_ for _ in ()), form, lab.run.state.step)

        lab.stop()
        shot = compose(lab, *lab.size, lab.look.ascii)
        items = [
            Item(
                "A picture of the screen, as SVG",
                partial(ask, "svg", lambda: [picture(shot, lab.look)]),
            )
        ]
        for name, suffix in TRACES.items():
            pieces = partial(steps, name.lower())
            items.append(Item(f"The trace so far, as {name}", partial(ask, suffix, pieces)))
        lab.dialogs.append(Menu("Export", lambda: items, width=50))

    def write(
        self, lab: Lab, path: Path, pieces: Iterable[str], then: Callable[[], None] = lambda: None
    ) -> None:
        def counted() -> Iterable[str]:
            size = 0
            for piece in pieces:
                size += len(piece)
                lab.message = [(f"Writing {clean(path.name)}: {size / 1e6:,.1f} MB so far.", "dim")]
                yield piece

        def work() -> Work[None]:
            writing, patience = write(path, counted()), perf_counter() + AT_ONCE
            try:
                yield from (turn for turn in writing if perf_counter() > patience)
            except GeneratorExit:
                writing.close()
                lab.message = [(f"Stopped: {clean(path.name)} was not written.", "wrong")]
                raise
            then()
            lab.message = [(f"Written to {clean(str(path))}.", "right")]

        lab.start(work(), "writing")


def stem(lab: Lab) -> str:
    return re.sub(r"[^\w-]+", "-", Path(lab.run.experiment.name).stem.lower()).strip("-") or "lab"
