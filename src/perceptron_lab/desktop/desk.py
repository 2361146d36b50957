"""The keys that only the machine's own user gets, and the files that they have opened or saved."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from perceptron_lab.data.builtin import ABOUT
from perceptron_lab.data.source import Source
from perceptron_lab.desktop.exporting import ask_export
from perceptron_lab.desktop.output import stem, write_out
from perceptron_lab.desktop.paths import ask_destination, ask_path
from perceptron_lab.desktop.preview import Preview
from perceptron_lab.desktop.save_on_exit import SaveOnExit
from perceptron_lab.errors import InputError
from perceptron_lab.files.opening import open_data
from perceptron_lab.lessons.lesson import Lesson
from perceptron_lab.run.experiment import Experiment
from perceptron_lab.run.loading import Opened
from perceptron_lab.run.options import Asked
from perceptron_lab.run.saving import check_size, saved_text
from perceptron_lab.ui.actions import tutoring
from perceptron_lab.ui.actions.switching import show_other_data, unless_unsaved
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.lab import Key, Lab
from perceptron_lab.work import Later, Work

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
            Key(
                ("E",),
                "Files",
                "Export the trace or a picture",
                partial(ask_export, tables=self.tables),
            ),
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
            write_out(lab, path, text, saved)

        about = "One file, with the data, settings, edits and this step."
        offer = self.saved_as.get(lab.visit) or f"{stem(lab)}.toml"
        ask_destination(lab, "Save as:", offer, about, self.tables, save)
