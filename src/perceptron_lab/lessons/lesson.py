"""A lesson: pages that set up an experiment, say something, and check something."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import dedent
from typing import Any

from perceptron_lab import limits
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.experiment.settings import SIGNED
from perceptron_lab.lessons import conditions
from perceptron_lab.lessons.conditions import Condition, read_condition, same
from perceptron_lab.lessons.moves import Move, read_move
from perceptron_lab.lessons.starts import OpenTable, Start, no_folder, read_start
from perceptron_lab.saved.documents import check_format, field, only, parse
from perceptron_lab.saved.loading import read_step
from perceptron_lab.saved.saving import NEW_IN_FORMAT_2
from perceptron_lab.text import clean, count
from perceptron_lab.views.names import VIEW_NAMES

FORMAT = 2
RULE_FOR_VIEW = {"network": "network", "least-squares": "linear"}
LONGEST = 600  # characters under the panes: more would cover them
LONGEST_TEXT = 2_000  # characters on a page of text alone
MOST_PAGES = 200
TASKS = ("answer", "until", "predict")
NEW_KEYS = ("text", "notes", "moves", "stage", "experiment", "hide")
HIDEABLE = ("learner", "conventions", "rule", "separable", "best", "curves")
KEYS = (
    "say", "hint", "then", "data", "settings", "step", "view", "zoom", "cover", *TASKS, "choices",
    "slips", "keys", "before", "after", *NEW_KEYS,
)  # fmt: skip
# A lesson that uses one of these keys, settings, conditions, views, rules or data has format 2.
NEW_NAMES = {
    *NEW_KEYS, *NEW_IN_FORMAT_2, *conditions.NEW_NAMES, *conditions.NEW_VIEWS, *SIGNED,
    "digits", "surface",
}  # fmt: skip


@dataclass(frozen=True)
class Page:
    say: str
    hint: str
    then: str  # shown once the page is done
    text: str  # which stands in place of the panes
    notes: str  # for the teacher alone
    start: Start | None  # None to go on with whatever the student has on the screen
    step: int  # to go to first; limits.STEPS for the end
    stage: int  # how many stages of the next step are shown
    moves: tuple[Move, ...]
    view: str | None
    zoom: bool
    hide: tuple[str, ...]  # parts of the screen that have not been taught yet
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

    @property
    def has_task(self) -> bool:
        return bool(self.answer or self.until or self.predict)

    def experiment(self) -> Experiment | None:
        return self.start.experiment() if self.start else None

    def slip_in(self, typed: str) -> str | None:
        """What the lesson says to this wrong answer, if it has foreseen it."""
        return next((why for slip, why in self.slips.items() if same(typed, slip)), None)

    def mark(self, typed: str) -> str | None:
        """None if it is the answer; else what to say."""
        answer = self.answer or ""
        if same(typed, answer):
            return None
        if (wanted := numbers_in(answer)) and len(values.reals(typed)) != wanted:
            return f"Give {count(wanted, 'number')}. Decimals take a point, as in 0.5."
        return f"Not {typed}. {self.slip_in(typed) or self.hint}".strip()


@dataclass(frozen=True)
class Lesson:
    title: str
    pages: tuple[Page, ...]
    is_talk: bool = False  # a clicker's two buttons carry it

    @property
    def files(self) -> set[str]:
        """The names of the tables that it reads from its folder."""
        return {page.start.file for page in self.pages if page.start and page.start.file}


def numbers_in(text: str) -> int:
    try:
        return len(values.reals(text))
    except InputError:
        return 0


def read_lesson(
    document: dict[str, Any], check: bool = True, open_table: OpenTable = no_folder
) -> Lesson:
    """With `check`, each experiment is set up once, so that its faults show now."""
    check_format(document, FORMAT)
    only(document, "format", "title", "talk", "pages")
    title, tables = clean(field(document, "title", str)), field(document, "pages", list)
    version, is_talk = document["format"], field(document, "talk", bool, False)
    if not title:
        raise InputError("“title” is empty.")
    if not 1 <= len(tables) <= MOST_PAGES:
        raise InputError(f"a lesson has from 1 to {MOST_PAGES} pages.")
    if "talk" in document and version == 1:
        raise needs_format_2("talk")
    pages, last, open_table = list[Page](), None, cache(open_table)
    for k, table in enumerate(tables):
        try:
            if not isinstance(table, dict):
                raise InputError("it must be a table, under a line that says [[pages]].")
            only(table, *KEYS)
            start = read_start(table, last, version, open_table)
            pages.append(page := read_page(table, start, pages[-1].hide if pages else ()))
            last = page.start or last
            if version == 1 and (new := new_names(table, page)):
                raise needs_format_2(min(new))
            if page.moves and not is_talk:
                raise InputError("“moves” are for a talk. Put talk = true under the title.")
            if check and (experiment := page.experiment()):
                for view in page.view, *(move.view for move in page.moves):
                    check_view(view, experiment)
        except InputError as error:
            raise InputError(f"page {k + 1}: {error}") from None
    return Lesson(title, tuple(pages), is_talk)


def needs_format_2(name: str) -> InputError:
    return InputError(f"“{name}” needs format = 2 at the top of the lesson.")


def new_names(table: dict[str, Any], page: Page) -> set[str]:
    """Those that format 1 does not have. It does have the conditions margin, h and delta."""
    settings = page.start.settings if page.start else {}
    checked = {each.name for each in (*page.until, *page.before, *page.after)}
    checked -= {"margin", "h", "delta"}
    data = table["data"].lower() if isinstance(table.get("data"), str) else None
    return NEW_NAMES & {*table, *settings, *checked, settings.get("rule"), page.view, data}


def read_page(table: dict[str, Any], start: Start | None, hidden_before: tuple[str, ...]) -> Page:
    text = read_text(field(table, "text", str, ""))
    say = clean(field(table, "say", str, "" if text or "moves" in table else None))
    hint, then, notes = (clean(field(table, key, str, "")) for key in ("hint", "then", "notes"))
    choices = tuple(written(choice, "choices") for choice in field(table, "choices", list, []))
    slips = {
        clean(slip): written(why, "slips") for slip, why in field(table, "slips", dict, {}).items()
    }
    until, before, after = (
        tuple(map(read_condition, field(table, key, list, [])))
        for key in ("until", "before", "after")
    )
    if max(map(len, (say + "".join(choices), hint, then, notes, *slips.values()))) > LONGEST:
        raise InputError(f"its text is past the limit of {LONGEST} characters. Split the page.")
    if table.get("view", "plot") not in VIEW_NAMES:
        raise InputError(f"“view” must be one of: {', '.join(VIEW_NAMES)}.")
    if (stage := field(table, "stage", int, 0)) < 0:
        raise InputError("“stage” is a number of stages, from 0 up.")
    hide = tuple(field(table, "hide", list, list(hidden_before)))
    if any(part not in HIDEABLE for part in hide):
        raise InputError(f"“hide” is a list out of: {', '.join(HIDEABLE)}.")
    predict = field(table, "predict", int, 0)
    page = Page(
        say, hint, then, text, notes, start, read_first_step(table), stage,
        moves=tuple(map(read_move, field(table, "moves", list, []))), view=table.get("view"),
        zoom=field(table, "zoom", bool, False), cover=field(table, "cover", bool, predict > 0),
        answer=written(table["answer"], "answer") if "answer" in table else None,
        until=until, predict=predict, choices=choices, slips=slips, hide=hide,
        keys=tuple(field(table, "keys", str, "").split()), before=before, after=after,
    )  # fmt: skip
    check_task(page, [key for key in TASKS if key in table])
    return page


def read_text(text: str) -> str:
    """Line breaks stay, and so does the indent of a list."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"“text” is past the limit of {LONGEST_TEXT:,} characters. Split it.")
    lines = dedent(text.expandtabs(2)).splitlines()
    kept = (" " * (len(line) - len(line.lstrip(" "))) + clean(line) for line in lines)
    return "\n".join(line.rstrip() for line in kept).strip("\n")


def written(value: object, key: str) -> str:
    """Text, a number or a list of numbers, as a student would type it."""
    parts = value if isinstance(value, list) else [value]
    if any(isinstance(part, dict | list) for part in parts):
        raise InputError(f"“{key}” takes text or numbers. Put quotes around any with a point.")
    if not (text := clean(", ".join(map(values.typed, parts)))):
        raise InputError(f"“{key}” has an empty text.")
    return text


def read_first_step(table: dict[str, Any]) -> int:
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
    if page.text and (page.until or page.predict or page.moves):
        raise InputError("“text” hides the panes, so it cannot have “until”, “predict” or “moves”.")
    if len(page.choices) > 9:
        raise InputError("it can have at most 9 “choices”.")
    if page.choices and page.answer not in [str(k + 1) for k in range(len(page.choices))]:
        raise InputError(f"“answer” must be a choice's number, from 1 to {len(page.choices)}.")
    if page.slips and not page.answer:
        raise InputError("“slips” needs an “answer” beside it.")


def check_view(view: str | None, experiment: Experiment) -> None:
    from perceptron_lab.views import catalogue  # slow to load, and commands need no view

    rule = experiment.setup.settings.rule
    if (needed := RULE_FOR_VIEW.get(view or "", rule)) != rule:
        raise InputError(f"the view “{view}” needs the rule “{needed}”, not “{rule}”.")
    if view == "separability" and not experiment.setup.data.classes:
        raise InputError("the view “separability” needs data with classes.")
    if view in conditions.NEW_VIEWS and not catalogue.VIEWS[view].suits(experiment.setup):
        raise InputError(f"the view “{view}” does not suit this learner and these data.")


def course_files() -> list[Path]:
    return sorted(Path(__file__).with_name("course").glob("*.toml"))


@cache
def course_titles() -> list[str]:
    return [parse(file.read_bytes(), file.name)["title"] for file in course_files()]


def course_lesson(k: int) -> Lesson:
    file = course_files()[k]
    return read_lesson(parse(file.read_bytes(), file.name), check=False)
