"""The present screen, added to a lesson's file as a page."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from perceptron_lab.data.builtin import ABOUT, built_in
from perceptron_lab.data.reading.decoding import decode
from perceptron_lab.desktop.output import write_out
from perceptron_lab.desktop.paths import ask_path
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.experiment import Experiment, prepare
from perceptron_lab.experiment.options import OPTIONS
from perceptron_lab.files.reading import read_bytes
from perceptron_lab.files.writing import destination
from perceptron_lab.lessons.lesson import FORMAT, needs_format_2
from perceptron_lab.saved.documents import parse
from perceptron_lab.saved.saving import saved_text, section, toml
from perceptron_lab.text import clean
from perceptron_lab.ui.dialogs.dialog import Prompt
from perceptron_lab.ui.lab import Key, Lab
lazy from perceptron_lab.files.lessons import open_lesson


class LessonPages:
    """The key K, which remembers the lesson that it last added to."""

    def __init__(self) -> None:
        self.file_name = "talk.toml"  # the last that was typed

    @property
    def key(self) -> Key:
        return Key(("K",), "Files", "Add this screen to a lesson", self.ask_file)

    def ask_file(self, lab: Lab) -> None:
        def ask_words(typed: str) -> None:
            self.file_name = typed if Path(typed).suffix else f"{typed}.toml"
            path = destination(self.file_name)
            lesson_so_far(path)  # so that a wrong file is refused before the words are typed
            about = [("The words under the panes. You can leave them for later.", "dim")]
            lab.dialogs.append(Prompt("Say:", lambda say: add_page(lab, path, say), about=about))

        about = "This screen becomes the lesson's last page. A new name begins a new talk."
        ask_path(lab, "Add to lesson:", self.file_name, about, ask_words)


def lesson_so_far(path: Path) -> str:
    """Return the lesson's text or, if there is no such file, the beginning of a new talk."""
    if not path.exists():
        return f"format = {FORMAT}\ntitle = {toml(path.stem)}\ntalk = true\n"
    data = read_bytes(str(path))
    if path.suffix.lower() != ".toml" or "pages" not in parse(data, path.name):
        raise InputError(f"{clean(path.name)} is not a lesson. Name a lesson, or a new file.")
    return decode(data, path.name)


def add_page(lab: Lab, path: Path, say: str) -> None:
    """Add this screen to the end of a lesson. Its own text stays as it is, comments and all."""
    text = f"{lesson_so_far(path).rstrip()}\n\n{page_text(lab, say)}"
    try:
        added = open_lesson(parse(text.encode(), path.name), str(path)).pages[-1].experiment()
        if not added or added.setup.settings.scale != lab.run.experiment.setup.settings.scale:
            raise needs_format_2("scale")  # which format 1 never chooses by itself
    except InputError as error:
        raise InputError(f"The page cannot be added to {clean(path.name)}: {error}") from None
    write_out(lab, path, [text])


def page_text(lab: Lab, say: str) -> str:
    """Return the TOML for a page that opens on this screen."""
    run, viewing = lab.run, lab.viewing
    entries: dict[str, object] = {"say": clean(say), "step": run.state.step, "view": viewing.view}
    if viewing.stage:
        number, place = viewing.stage
        if number > run.state.step:
            entries["stage"] = place + 1
    if viewing.zoomed:
        entries["zoom"] = True
    experiment = replace(run.experiment, edits=run.edits[: run.applied])
    if name := built_in_name(experiment):
        settings = (f"{k} = {toml(OPTIONS[k].show(v))}" for k, v in experiment.asked.items())
        entries["data"] = name
        return section("[[pages]]", entries)[:-1] + f"settings = {{ {', '.join(settings)} }}\n"
    saved = as_text(experiment).partition("\n")[2]  # without its comment
    nested = re.sub(r"(?m)^(\[+)(?=\w)", r"\1pages.experiment.", saved)
    return f"{section('[[pages]]', entries)}[pages.experiment]\n{nested}"


def as_text(experiment: Experiment) -> str:
    return "".join(saved_text(experiment, 0, 0, only_used=True))


def built_in_name(experiment: Experiment) -> str | None:
    """Return the name of its data, if that name and its settings give the whole experiment."""
    wanted = experiment.name.lower().replace(" ", "-")
    if wanted not in ABOUT:
        return None
    with suppress(InputError):
        if as_text(prepare(built_in(wanted), experiment.asked)) == as_text(experiment):
            return wanted
    return None
