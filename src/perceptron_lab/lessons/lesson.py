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
from perceptron_lab.lessons import answers, conditions
from perceptron_lab.lessons.conditions import Condition, read_condition
from perceptron_lab.lessons.moves import Move, read_move
from perceptron_lab.lessons.starts import OpenTable, Start, read_start, refuse_table
from perceptron_lab.saved.documents import check_format, field, only, parse
from perceptron_lab.saved.loading import read_step
from perceptron_lab.saved.saving import NEW_IN_FORMAT_2
from perceptron_lab.text import clean
from perceptron_lab.views.names import VIEW_NAMES
lazy from perceptron_lab.views import catalogue

FORMAT = 2
MOST_PAGES = 200
LONGEST_SAYING = 600  # characters under the panes: more would cover them
LONGEST_TEXT = 2_000  # characters on a page of text alone

TASKS = ("answer", "until", "predict")
HIDEABLE = ("learner", "conventions", "rule", "separable", "best", "curves")
RULE_FOR_VIEW = {"network": "network", "least-squares": "linear"}
FORMAT_1_KEYS = (
    "say", "hint", "then", "data", "settings", "step", "view", "zoom", "cover", *TASKS, "choices",
    "slips", "keys", "before", "after",
)  # fmt: skip
FORMAT_2_KEYS = ("text", "notes", "moves", "stage", "experiment", "hide")
PAGE_KEYS = (*FORMAT_1_KEYS, *FORMAT_2_KEYS)
# Format 1 has none of these keys, settings, views, rules and data.
FORMAT_2_VIEWS = ("hidden-space", "weight-pictures")
FORMAT_2_NAMES = {*FORMAT_2_KEYS, *NEW_IN_FORMAT_2, *FORMAT_2_VIEWS, *SIGNED, "digits", "surface"}


@dataclass(frozen=True)
class Page:
    """One page of a lesson. docs/writing-lessons.md describes each field."""

    # Its words.
    say: str
    hint: str
    then: str  # shown once the page is done
    text: str  # which stands in place of the panes
    notes: str  # for the teacher alone

    # What it puts on the screen.
    start: Start | None  # None to go on with whatever the student has there
    step: int  # to go to first; limits.STEPS for the end
    stage: int  # how many stages of the next step are shown
    moves: tuple[Move, ...]
    view: str | None
    zoom: bool
    hide: tuple[str, ...]  # parts of the screen that have not been taught yet
    cover: bool  # hide h, the error and the boundary until the task is done

    # Its task, which is at most one of the first three.
    answer: str | None  # a number or numbers, a word, or the number of a choice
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
        return answers.find_slip(typed, self.slips)

    def mark(self, typed: str) -> str | None:
        """What to say to a wrong answer, or None if it is right."""
        answer = self.answer or ""
        if answers.matches(typed, answer):
            return None
        if fault := answers.fault_in_form(typed, answer):
            return fault
        return f"Not {typed}. {self.slip_in(typed) or self.hint}".strip()


@dataclass(frozen=True)
class Lesson:
    """A title and its pages."""

    title: str
    pages: tuple[Page, ...]
    is_talk: bool = False  # a talk is played with a clicker's two buttons

    @property
    def files(self) -> set[str]:
        """The names of the tables that it reads from its folder."""
        return {page.start.file for page in self.pages if page.start and page.start.file}


# Reading a lesson's file.


def read_lesson(
    document: dict[str, Any], check: bool = True, open_table: OpenTable = refuse_table
) -> Lesson:
    """The lesson in a TOML document. `check` sets up each experiment, to find its faults."""
    check_format(document, FORMAT)
    only(document, "format", "title", "talk", "pages")
    version = document["format"]
    title = clean(field(document, "title", str))
    tables = field(document, "pages", list)
    is_talk = field(document, "talk", bool, False)
    if not title:
        raise InputError("“title” is empty.")
    if not 1 <= len(tables) <= MOST_PAGES:
        raise InputError(f"a lesson has from 1 to {MOST_PAGES} pages.")
    if "talk" in document and version == 1:
        raise needs_format_2("talk")

    open_table = cache(open_table)
    pages: list[Page] = []
    for number, table in enumerate(tables, 1):
        try:
            page = read_page(table, pages, version, open_table)
            if version == 1:
                check_format_1(table, page)
            if page.moves and not is_talk:
                raise InputError("“moves” are for a talk. Put talk = true under the title.")
            if check and (experiment := page.experiment()):
                for view in page.view, *(move.view for move in page.moves):
                    check_view(view, experiment)
        except InputError as error:
            raise InputError(f"page {number}: {error}") from None
        pages.append(page)
    return Lesson(title, tuple(pages), is_talk)


def read_page(table: object, earlier: list[Page], version: int, open_table: OpenTable) -> Page:
    """A page takes its data and what it hides from the earlier pages, unless it has its own."""
    if not isinstance(table, dict):
        raise InputError("it must be a table, under a line that says [[pages]].")
    only(table, *PAGE_KEYS)
    last_start = next((page.start for page in reversed(earlier) if page.start), None)
    start = read_start(table, last_start, version, open_table)
    text = read_text(field(table, "text", str, ""))
    needs_words = not text and "moves" not in table
    predict = field(table, "predict", int, 0)

    def read_conditions(key: str) -> tuple[Condition, ...]:
        return tuple(map(read_condition, field(table, key, list, [])))

    page = Page(
        say=clean(field(table, "say", str, None if needs_words else "")),
        hint=clean(field(table, "hint", str, "")),
        then=clean(field(table, "then", str, "")),
        text=text,
        notes=clean(field(table, "notes", str, "")),
        start=start,
        step=read_first_step(table),
        stage=field(table, "stage", int, 0),
        moves=tuple(map(read_move, field(table, "moves", list, []))),
        view=table.get("view"),
        zoom=field(table, "zoom", bool, False),
        hide=tuple(field(table, "hide", list, list(earlier[-1].hide) if earlier else [])),
        cover=field(table, "cover", bool, predict > 0),
        answer=as_typed(table["answer"], "answer") if "answer" in table else None,
        until=read_conditions("until"),
        predict=predict,
        choices=tuple(as_typed(choice, "choices") for choice in field(table, "choices", list, [])),
        slips={
            clean(slip): as_typed(why, "slips")
            for slip, why in field(table, "slips", dict, {}).items()
        },
        keys=tuple(field(table, "keys", str, "").split()),
        before=read_conditions("before"),
        after=read_conditions("after"),
    )
    check_screen(page)
    check_task(page, [key for key in TASKS if key in table])
    return page


def read_text(text: str) -> str:
    """A page's text, cleaned. Its line breaks stay, and so does the indent of a list."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"“text” is past the limit of {LONGEST_TEXT:,} characters. Split it.")
    lines = []
    for line in dedent(text.expandtabs(2)).splitlines():
        indent = len(line) - len(line.lstrip(" "))
        lines.append((" " * indent + clean(line)).rstrip())
    return "\n".join(lines).strip("\n")


def as_typed(value: object, key: str) -> str:
    """Text, a number or a list of numbers, as a student would type it."""
    parts = value if isinstance(value, list) else [value]
    if any(isinstance(part, dict | list) for part in parts):
        raise InputError(f"“{key}” takes text or numbers. Put quotes around any with a point.")
    if not (text := clean(", ".join(map(values.typed, parts)))):
        raise InputError(f"“{key}” has an empty text.")
    return text


def read_first_step(table: dict[str, Any]) -> int:
    step = table.get("step", 0)
    if step == "end":
        return limits.STEPS
    if isinstance(step, str):
        raise InputError('“step” must be a whole number, or "end".')
    return read_step({"step": step})


def check_screen(page: Page) -> None:
    under_the_panes = page.say + "".join(page.choices), page.hint, page.then, page.notes
    if max(map(len, (*under_the_panes, *page.slips.values()))) > LONGEST_SAYING:
        raise InputError(
            f"its text is past the limit of {LONGEST_SAYING} characters. Split the page."
        )
    if page.view is not None and page.view not in VIEW_NAMES:
        raise InputError(f"“view” must be one of: {', '.join(VIEW_NAMES)}.")
    if page.stage < 0:
        raise InputError("“stage” is a number of stages, from 0 up.")
    if any(part not in HIDEABLE for part in page.hide):
        raise InputError(f"“hide” is a list out of: {', '.join(HIDEABLE)}.")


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
    if len(page.choices) > answers.MOST_CHOICES:
        raise InputError(f"it can have at most {answers.MOST_CHOICES} “choices”.")
    if page.choices and page.answer not in answers.choice_keys(page.choices):
        raise InputError(f"“answer” must be a choice's number, from 1 to {len(page.choices)}.")
    if page.slips and not page.answer:
        raise InputError("“slips” needs an “answer” beside it.")


def check_view(view: str | None, experiment: Experiment) -> None:
    rule = experiment.setup.settings.rule
    needed = RULE_FOR_VIEW.get(view or "", rule)
    if needed != rule:
        raise InputError(f"the view “{view}” needs the rule “{needed}”, not “{rule}”.")
    if view == "separability" and not experiment.setup.data.classes:
        raise InputError("the view “separability” needs data with classes.")
    if view in FORMAT_2_VIEWS and not catalogue.VIEWS[view].suits(experiment.setup):
        raise InputError(f"the view “{view}” does not suit this learner and these data.")


def check_format_1(table: dict[str, Any], page: Page) -> None:
    """Refuse a page that uses anything from format 2, which an older release could not open."""
    settings = page.start.settings if page.start else {}
    data = table["data"].lower() if isinstance(table.get("data"), str) else None
    too_new = FORMAT_2_NAMES & {*table, *settings, settings.get("rule"), page.view, data}
    for condition in *page.until, *page.before, *page.after:
        is_new_setting = conditions.is_setting(condition.name) and condition.name in NEW_IN_FORMAT_2
        if is_new_setting or condition.name in conditions.FORMAT_2_NAMES:
            too_new.add(condition.name)
    if too_new:
        raise needs_format_2(min(too_new))


def needs_format_2(name: str) -> InputError:
    return InputError(f"“{name}” needs format = 2 at the top of the lesson.")


# The built-in course.


def course_files() -> list[Path]:
    return sorted(Path(__file__).with_name("course").glob("*.toml"))


@cache
def course_titles() -> list[str]:
    return [parse(file.read_bytes(), file.name)["title"] for file in course_files()]


def course_lesson(index: int) -> Lesson:
    file = course_files()[index]
    return read_lesson(parse(file.read_bytes(), file.name), check=False)
