"""A lesson: pages that set up an experiment, say something, and check something."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from perceptron_lab import limits
from perceptron_lab.data.builtin import ABOUT, built_in
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.lessons.conditions import Condition, read_condition
from perceptron_lab.run.documents import check_format, field, only, parse
from perceptron_lab.run.experiment import Experiment, prepare
from perceptron_lab.run.loading import read_step, read_table
from perceptron_lab.run.options import Asked, read_settings
from perceptron_lab.text import clean

FORMAT = 1
VIEWS = ("plot", "weights", "error", "neuron", "network", "separability", "least-squares")
LONGEST = 600  # characters in a page's text: more would cover the panes
TEXTS = ("say", "hint", "then")
CONDITIONS = ("until", "before", "after")


@dataclass(frozen=True)
class Page:
    say: str
    hint: str
    then: str  # shown once the page is done
    source: Source | None  # None to go on with the last page's experiment
    settings: Asked
    step: int | None  # to go to first; limits.STEPS for the end
    view: str | None
    # What the student must do: at most one of these.
    answer: str | None  # a number or numbers, or which of the choices
    until: tuple[Condition, ...]
    predict: int  # steps
    choices: tuple[str, ...]
    # For testing the lesson: keys that do the task, and what is true before and after it.
    keys: tuple[str, ...]
    before: tuple[Condition, ...]
    after: tuple[Condition, ...]

    def experiment(self) -> Experiment | None:
        return prepare(self.source, self.settings) if self.source else None


@dataclass(frozen=True)
class Lesson:
    title: str
    pages: tuple[Page, ...]


def read_lesson(document: dict[str, Any], check: bool = True) -> Lesson:
    """With `check`, each experiment is set up once, so that its faults show now."""
    check_format(document, FORMAT)
    only(document, "format", "title", "pages")
    pages = []
    for k, table in enumerate(field(document, "pages", list)):
        try:
            pages.append(read_page(table))
            if check:
                pages[-1].experiment()
        except InputError as error:
            raise InputError(f"page {k + 1}: {error}") from None
    if not pages or not pages[0].source:
        raise InputError("its first page must name its “data”.")
    return Lesson(clean(field(document, "title", str)), tuple(pages))


def read_page(table: Any) -> Page:
    field(table, "say", str)
    setting_up = "data", "settings", "step", "view"
    only(table, *TEXTS, *setting_up, "answer", "choices", "predict", "keys", *CONDITIONS)
    say, hint, then = (clean(field(table, key, str, "")) for key in TEXTS)
    choices = tuple(clean(str(choice)) for choice in field(table, "choices", list, []))
    until, before, after = (
        tuple(map(read_condition, field(table, key, list, []))) for key in CONDITIONS
    )
    answer = clean(str(table["answer"])) if "answer" in table else None
    if max(len(say) + len("".join(choices)), len(hint), len(then)) > LONGEST:
        raise InputError(f"its text is past the limit of {LONGEST} characters. Split the page.")
    if sum(key in table for key in ("answer", "until", "predict")) > 1:
        raise InputError("it can have only one of “answer”, “until” and “predict”.")
    if choices and answer not in map(str, range(1, min(len(choices), 9) + 1)):
        raise InputError("“answer” must be the number of one of its “choices”, from 1 to 9.")
    if "settings" in table and "data" not in table:
        raise InputError("“settings” needs “data” beside it.")
    if table.get("view", "plot") not in VIEWS:
        raise InputError(f"“view” must be one of: {', '.join(VIEWS)}.")
    step = None
    if "step" in table:
        step = limits.STEPS if table["step"] == "end" else read_step(table)
    return Page(
        say, hint, then,
        source=read_source(table["data"]) if "data" in table else None,
        settings=read_settings(field(table, "settings", dict, {})),
        step=step, view=table.get("view"), answer=answer, until=until,
        predict=max(0, field(table, "predict", int, 0)), choices=choices,
        keys=tuple(field(table, "keys", str, "").split()), before=before, after=after,
    )  # fmt: skip


def read_source(data: object) -> Source:
    """A lesson reads no other file: its data are built in, or written out in it."""
    if isinstance(data, dict):
        only(data, "name", "columns", "classes", "rows")
        return Source(read_table({"name": "lesson data"} | data))
    if not isinstance(data, str) or data not in ABOUT:
        raise InputError(f"“data” must be a table of rows, or one of: {', '.join(ABOUT)}.")
    return built_in(data)


def course_files() -> list[Path]:
    return sorted(Path(__file__).with_name("course").glob("*.toml"))


@cache
def course_titles() -> list[str]:
    return [parse(file.read_bytes(), file.name)["title"] for file in course_files()]


def course_lesson(k: int) -> Lesson:
    file = course_files()[k]
    return read_lesson(parse(file.read_bytes(), file.name), check=False)
