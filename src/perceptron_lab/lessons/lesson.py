"""A lesson: pages that set up an experiment, say something, and check something."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from perceptron_lab import limits
from perceptron_lab.data.builtin import ABOUT, built_in
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.lessons.conditions import VIEWS, Condition, read_condition, same
from perceptron_lab.run import values
from perceptron_lab.run.documents import check_format, field, only, parse
from perceptron_lab.run.experiment import Experiment, prepare
from perceptron_lab.run.loading import read_step, read_table
from perceptron_lab.run.options import Asked, read_settings
from perceptron_lab.text import clean, count

FORMAT = 1
RULE_FOR_VIEW = {"network": "network", "least-squares": "linear"}
LONGEST = 600  # characters in a page's text: more would cover the panes
MOST_PAGES = 200
SETTING_UP = ("data", "settings", "step")
TASKS = ("answer", "until", "predict")
KEYS = (
    "say", "hint", "then", *SETTING_UP, "view", "zoom", "cover", *TASKS, "choices", "slips",
    "keys", "before", "after",
)  # fmt: skip


@dataclass(frozen=True)
class Page:
    say: str
    hint: str
    then: str  # shown once the page is done
    source: Source | None  # None to go on with whatever the student has on the screen
    settings: Asked
    step: int  # to go to first; limits.STEPS for the end
    view: str | None
    zoom: bool
    cover: bool  # hide h, the error and the boundary until the task is done
    # What the student must do: at most one of these.
    answer: str | None  # a number or numbers, a word, or which of the choices
    until: tuple[Condition, ...]
    predict: int  # steps
    choices: tuple[str, ...]
    slips: Mapping[str, str]  # wrong answers, and what to say to each
    # For testing the lesson: the keys that it asks for, and what is true before and after them.
    keys: tuple[str, ...]
    before: tuple[Condition, ...]
    after: tuple[Condition, ...]

    def experiment(self) -> Experiment | None:
        return prepare(self.source, self.settings) if self.source else None

    def mark(self, typed: str) -> str | None:
        """None if it is the answer; else what to say."""
        answer = self.answer or ""
        if same(typed, answer):
            return None
        if (wanted := numbers_in(answer)) and len(values.reals(typed)) != wanted:
            return f"Give {count(wanted, 'number')}. Decimals take a point, as in 0.5."
        why = next((why for slip, why in self.slips.items() if same(typed, slip)), self.hint)
        return f"Not {typed}. {why}".strip()


@dataclass(frozen=True)
class Lesson:
    title: str
    pages: tuple[Page, ...]


def numbers_in(text: str) -> int:
    try:
        return len(values.reals(text))
    except InputError:
        return 0


def read_lesson(document: dict[str, Any], check: bool = True) -> Lesson:
    """With `check`, each experiment is set up once, so that its faults show now."""
    check_format(document, FORMAT)
    only(document, "format", "title", "pages")
    title, tables = clean(field(document, "title", str)), field(document, "pages", list)
    if not title:
        raise InputError("“title” is empty.")
    if not 1 <= len(tables) <= MOST_PAGES:
        raise InputError(f"a lesson has from 1 to {MOST_PAGES} pages.")
    pages, last = [], None
    for k, table in enumerate(tables):
        try:
            pages.append(page := read_page(table, last))
            last = page if page.source else last
            if check and (experiment := page.experiment()):
                check_view(page.view, experiment)
        except InputError as error:
            raise InputError(f"page {k + 1}: {error}") from None
    return Lesson(title, tuple(pages))


def read_page(table: Any, last: Page | None) -> Page:
    """`last` is the latest page to have set up an experiment."""
    if not isinstance(table, dict):
        raise InputError("it must be a table, under a line that says [[pages]].")
    only(table, *KEYS)
    say = clean(field(table, "say", str))
    hint, then = (clean(field(table, key, str, "")) for key in ("hint", "then"))
    choices = tuple(written(choice, "choices") for choice in field(table, "choices", list, []))
    slips = {
        clean(slip): written(why, "slips") for slip, why in field(table, "slips", dict, {}).items()
    }
    until, before, after = (
        tuple(map(read_condition, field(table, key, list, [])))
        for key in ("until", "before", "after")
    )
    if max(map(len, (say + "".join(choices), hint, then, *slips.values()))) > LONGEST:
        raise InputError(f"its text is past the limit of {LONGEST} characters. Split the page.")
    if table.get("view", "plot") not in VIEWS:
        raise InputError(f"“view” must be one of: {', '.join(VIEWS)}.")
    source, settings = read_experiment(table, last)
    predict = field(table, "predict", int, 0)
    page = Page(
        say, hint, then, source, settings, read_start(table), table.get("view"),
        zoom=field(table, "zoom", bool, False), cover=field(table, "cover", bool, predict > 0),
        answer=written(table["answer"], "answer") if "answer" in table else None,
        until=until, predict=predict, choices=choices, slips=slips,
        keys=tuple(field(table, "keys", str, "").split()), before=before, after=after,
    )  # fmt: skip
    check_task(page, [key for key in TASKS if key in table])
    return page


def written(value: object, key: str) -> str:
    """Text, a number or a list of numbers, as a student would type it."""
    parts = value if isinstance(value, list) else [value]
    if any(isinstance(part, dict | list) for part in parts):
        raise InputError(f"“{key}” takes text or numbers. Put quotes around any with a point.")
    if not (text := clean(", ".join(map(values.typed, parts)))):
        raise InputError(f"“{key}” has an empty text.")
    return text


def read_experiment(table: dict[str, Any], last: Page | None) -> tuple[Source | None, Asked]:
    settings = read_settings(field(table, "settings", dict, {}))
    if "data" in table:
        return read_source(table["data"]), settings
    if last is None:
        raise InputError("the first page must name its “data”.")
    if "settings" in table:
        return last.source, settings
    return (last.source, last.settings) if "step" in table else (None, {})


def read_start(table: dict[str, Any]) -> int:
    if isinstance(step := table.get("step", 0), str) and step != "end":
        raise InputError('“step” must be a whole number, or "end".')
    return limits.STEPS if step == "end" else read_step({"step": step})


def check_task(page: Page, tasks: list[str]) -> None:
    if len(tasks) > 1:
        raise InputError("it can have only one of “answer”, “until” and “predict”.")
    if "predict" in tasks and page.predict < 1:
        raise InputError("“predict” is a number of steps, from 1 up.")
    if "until" in tasks and not page.until:
        raise InputError("“until” needs a condition, such as “error < 0.1”.")
    if any(condition.name == "shows" for condition in page.until):
        raise InputError("“shows” depends on the window, so it is only for “before” and “after”.")
    if (page.then or page.cover) and not tasks:
        raise InputError("“then” and “cover” need a task: “answer”, “until” or “predict”.")
    if len(page.choices) > 9:
        raise InputError("it can have at most 9 “choices”.")
    if page.choices and page.answer not in [str(k + 1) for k in range(len(page.choices))]:
        raise InputError(f"“answer” must be a choice's number, from 1 to {len(page.choices)}.")
    if page.slips and not page.answer:
        raise InputError("“slips” needs an “answer” beside it.")


def check_view(view: str | None, experiment: Experiment) -> None:
    rule = experiment.setup.settings.rule
    if (needed := RULE_FOR_VIEW.get(view or "", rule)) != rule:
        raise InputError(f"the view “{view}” needs the rule “{needed}”, not “{rule}”.")
    if view == "separability" and not experiment.setup.data.classes:
        raise InputError("the view “separability” needs data with classes.")


def read_source(data: object) -> Source:
    """A lesson reads no other file: its data are built in, or written out in it."""
    if isinstance(data, dict):
        only(data, "name", "columns", "classes", "rows")
        return Source(read_table({"name": "lesson data"} | data))
    if not isinstance(data, str) or data.lower() not in ABOUT:
        raise InputError(f"“data” must be a table of rows, or one of: {', '.join(ABOUT)}.")
    return built_in(data.lower())


def course_files() -> list[Path]:
    return sorted(Path(__file__).with_name("course").glob("*.toml"))


@cache
def course_titles() -> list[str]:
    return [parse(file.read_bytes(), file.name)["title"] for file in course_files()]


def course_lesson(k: int) -> Lesson:
    file = course_files()[k]
    return read_lesson(parse(file.read_bytes(), file.name), check=False)
