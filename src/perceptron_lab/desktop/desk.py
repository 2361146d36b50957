"""The keys that only the machine's own user gets, and the files that they have opened or saved."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from perceptron_lab.data.source import Source
from perceptron_lab.desktop.carrying_on import list_drafts
from perceptron_lab.desktop.drafts import Drafts
from perceptron_lab.desktop.exporting import ask_export
from perceptron_lab.desktop.lesson_pages import LessonPages
from perceptron_lab.desktop.output import file_stem, write_out
from perceptron_lab.desktop.paths import ask_destination, ask_path
from perceptron_lab.desktop.save_on_exit import SaveOnExit
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.options import Asked
from perceptron_lab.files.opening import open_data
from perceptron_lab.lessons.lesson import Lesson
from perceptron_lab.saved.loading import Opened
from perceptron_lab.saved.saving import check_size, saved_text
from perceptron_lab.text import clean
from perceptron_lab.ui.actions import tutoring
from perceptron_lab.ui.actions.switching import show_other_data, unless_unsaved
from perceptron_lab.ui.dialogs.dialog import Item, Menu, Prompt, paragraph
from perceptron_lab.ui.lab import Key, Lab
from perceptron_lab.work import Work
lazy from perceptron_lab.desktop.preview import Preview

# The options that an error may ask for, each with its two answers.
TWO_WAYS: dict[str, dict[str, Any]] = {
    "header": {"The first row is names": True, "The first row is data": False},
    "decimal": {"1.5 is one and a half": "point", "1,5 is one and a half": "comma"},
}
ENCODING = "For a file that is not Unicode: gbk, shift_jis, cp1251, cp1252, …"
TARGETS = "A file with the targets, one a row, if the table holds only the features."


def as_path(typed: str) -> str:
    """Return the path that was typed. Here - is a file's name, since the keyboard is the input."""
    return os.path.join(".", typed) if typed == "-" else os.path.expanduser(typed)


class Desk:
    """The keys for opening, saving and exporting, and what they remember between uses."""

    def __init__(
        self,
        inputs: Iterable[Path | int] = (),
        saved_as: str = "",
        on_exit: SaveOnExit | None = None,
    ) -> None:
        self.inputs = set(inputs)  # the user's tables and lessons, which are never written
        self.saved_as = {0: saved_as}  # the file's name, for each of the lab's visits
        self.on_exit = on_exit
        self.drafts = Drafts()

    def keys(self) -> list[Key]:
        export = partial(ask_export, inputs=self.inputs)
        carry_on = partial(list_drafts, drafts=self.drafts)
        return [
            Key(("O",), "Files", "Open data, saved work, a lesson", self.ask_open),
            Key(("S",), "Files", "Save the experiment", self.ask_save),
            Key(("E",), "Files", "Export the trace or a picture", export),
            Key(("L",), "Files", "Carry on with unsaved work", carry_on),
            LessonPages().key,
        ]

    def ask_open(self, lab: Lab) -> None:
        about = "A table (CSV, text or a workbook), a saved experiment or a lesson."
        unless_unsaved(
            lab, "Open", lambda: ask_path(lab, "Open:", "", about, partial(self.open, lab))
        )

    def open(self, lab: Lab, typed: str, asked: Asked | None = None, **layout: Any) -> None:
        """Open a saved experiment or a lesson, or preview a table. `layout` says how to read it."""
        wanted = as_path(typed)

        def work() -> Work[None]:
            caption = f"Reading {clean(Path(typed).name)}"
            try:
                found = yield from lab.jobs.in_background(
                    caption, partial(open_data, wanted, **layout)
                )
            except InputError as error:
                self.ask_how_to_read(lab, typed, layout, error)
                return
            if isinstance(found, Opened):
                going = show_other_data(lab, found)
                self.saved_as[lab.saving.visit] = typed
                yield from going
                return
            self.inputs |= {Path(name) for name in (wanted, layout.get("targets")) if name}
            if isinstance(found, Lesson):
                lab.jobs.current = None  # a job cannot stop itself, and the lesson starts another
                tutoring.begin(lab, found)
            else:
                yield from self.preview(lab, found, asked or {}, typed, layout)

        lab.start(work(), "reading")

    def ask_how_to_read(
        self, lab: Lab, typed: str, layout: dict[str, Any], error: InputError
    ) -> None:
        """Offer whichever of the command line's options the error names. If none, raise it."""
        items = []
        for name, answers in TWO_WAYS.items():
            if f"--{name}" in str(error) and name not in layout:
                for label, value in answers.items():
                    items.append(
                        Item(label, partial(self.open, lab, typed, **layout, **{name: value}))
                    )
        for item in self.reading_items(lab, typed, layout):
            if f"--{item.label}" in str(error):
                items.append(item)
        if not items:
            raise error
        lab.dialogs.append(Menu("Which way?", lambda: items, above=paragraph(str(error))))

    def reading_items(
        self, lab: Lab, typed: str, layout: dict[str, Any], asked: Asked | None = None
    ) -> list[Item]:
        """Return items that each ask something more about the file, and then read it again."""

        def read_again(name: str, value: str) -> None:
            lab.dialogs.clear()
            self.open(lab, typed, asked, **(layout | {name: value or None}))

        def ask_encoding() -> None:
            accept = partial(read_again, "encoding")
            lab.dialogs.append(Prompt("Encoding:", accept, about=[(ENCODING, "dim")]))

        def ask_targets() -> None:
            ask_path(
                lab, "Targets:", "", TARGETS, lambda name: read_again("targets", as_path(name))
            )

        def item(name: str, ask: Callable[[], None], about: str, otherwise: str) -> Item:
            given = layout.get(name)
            detail = (clean(given), "text") if given else (otherwise, "dim")
            return Item(name, ask, [detail], about=about, stays=True)

        return [
            item("encoding", ask_encoding, ENCODING, "not given"),
            item("targets", ask_targets, TARGETS, "no file of their own"),
        ]

    def preview(
        self, lab: Lab, source: Source, asked: Asked, typed: str, layout: dict[str, Any]
    ) -> Work[None]:
        """Try these settings on a table, and then open its preview."""
        preview = Preview(lab, source, self.reading_items(lab, typed, layout, asked))
        yield from preview.try_out(asked)
        lab.dialogs.append(preview.menu)

    def ask_save(self, lab: Lab) -> None:
        run = lab.run
        check_size(run.experiment)

        def save(path: Path) -> None:
            def saved() -> None:
                self.saved_as[lab.saving.visit] = str(path)
                lab.saving.has_unsaved_points = False
                lab.saving.as_saved = run.experiment
                if self.on_exit:
                    self.on_exit.saved(path, lab)

            text = saved_text(run.experiment, run.state.step, run.applied)
            write_out(lab, path, text, saved)

        about = "One file, with the data, settings, edits and this step."
        offer = self.saved_as.get(lab.saving.visit) or f"{file_stem(run.experiment)}.toml"
        ask_destination(lab, "Save as:", offer, about, self.inputs, save)
