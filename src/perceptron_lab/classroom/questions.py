"""What can be put to the class: the next step, a lesson's page, or the teacher's own question."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.explain.symbols import Line, plain
from perceptron_lab.lessons import predictions
from perceptron_lab.lessons.conditions import same
from perceptron_lab.lessons.lesson import Page, numbers_in
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.step import Step
from perceptron_lab.text import count
from perceptron_lab.ui.cells.lettering import with_keys

MOST_CHOICES = 9
# What a wrong number may be, as a multiple of the right one.
COMMON_SLIPS = {-1: "sign reversed", 2: "twice the answer", 0.5: "half the answer"}


@dataclass(frozen=True, eq=False)
class Question:
    text: Line
    choices: tuple[str, ...] = ()  # with none, the answer is typed
    answer: str | None = None  # as it is typed, or a choice's number; None for an opinion
    # Given an answer: None if it is right, or else its slip, which is "" if none is known.
    # It raises InputError on what is no answer at all.
    slip_in: Callable[[str], str | None] | None = None
    step: Step | None = None  # which is hidden while the class answers, and then taken
    page: Page | None = None

    @property
    def words(self) -> str:
        return plain(self.text)

    @property
    def takes_numbers(self) -> bool:
        return numbers_in(self.answer or "") > 0

    def is_same_as(self, other: "Question") -> bool:
        def identity(each: Question) -> tuple[object, ...]:
            step = each.step and (each.step.setup, each.step.number)
            return each.words, each.choices, each.answer, step

        return identity(self) == identity(other)

    def in_words(self, answer: str) -> str:
        return self.choices[int(answer) - 1] if self.choices else answer

    def mark(self, answer: str) -> str | None:
        if self.slip_in:
            return self.slip_in(answer)
        return None if self.answer in (None, answer) else ""


def about_step(step: Step) -> Question:
    """Each is settled by a sign, which can be worked out from what the panes show."""
    setup, learner = step.setup, step.setup.learner
    classes, row = setup.data.classes, f"Row {step.row + 1} is next."
    if learner.is_surface:
        change = hypothesis.error(setup.problem, step.after.w) - step.loss
        return by_sign(step, "In the next step, the loss", ("falls", "stays", "rises"), change)
    if classes and classes.unit_each and len(classes.names) <= MOST_CHOICES:
        greatest = int(step.zs[-len(classes.names) :].argmax())
        lead = f"{row} The learner puts it in the class"
        return Question(
            [(f"{lead}…", "changed")], tuple(classes.names), str(greatest + 1), step=step
        )
    if classes and classes.unit_each:
        choices = "the right class", "a wrong class"
        lead = f"{row} The learner puts it in"
        return Question(
            [(f"{lead}…", "changed")], choices, "2" if step.was_wrong else "1", step=step
        )
    if learner.has_discrete_h and learner.layout.is_single and not setup.problem.batched:
        if not learner.is_plain:  # a memory or a penalty moves w too, and not along x
            return by_sign(step, f"{row} Its δ is", ("below 0", "0", "above 0"), step.delta)
        push = step.delta * step.alpha if step.updated else 0
        if learner.kernel:
            return by_sign(step, f"{row} Its count", ("falls", "stays", "rises"), push)
        moves = "moves toward x", "stays", "moves away"
        return by_sign(step, f"{row} The arrow w", moves, -push)
    h = f"{row} {'The last output’s h' if len(step.targets) > 1 else 'h'} is"
    if learner.gives_probability and classes:  # where h never passes f
        return by_sign(step, h, ("below 0.5", "exactly 0.5", "above 0.5"), step.z)
    is_equal = math.isclose(step.h, step.f, rel_tol=1e-12, abs_tol=1e-12)
    return by_sign(
        step, h, ("below f", "equal to f", "above f"), 0 if is_equal else step.h - step.f
    )


def by_sign(step: Step, lead: str, choices: tuple[str, str, str], value: float) -> Question:
    return Question([(f"{lead}…", "changed")], choices, str(2 + int(np.sign(value))), step=step)


def about_numbers(step: Step, asked: predictions.Question) -> Question:
    """One of predict mode's questions."""

    def slip_in(typed: str) -> str | None:
        name = asked.slip_name(typed)
        return "" if name == predictions.UNKNOWN else name

    row = "" if step.setup.learner.is_surface else f"Row {step.row + 1} is next. "
    text = f"{row}Work out {', '.join(asked.names)}."
    return Question([(text, "changed")], (), asked.answer_text, slip_in, step)


def about_page(page: Page) -> Question:
    def slip_in(typed: str) -> str | None:
        if not page.choices:
            check_form(typed, page.answer or "")
        return None if same(typed, page.answer or "") else (page.slip_in(typed) or "")

    text = with_keys(page.say or "The question is above.")
    return Question(text, page.choices, page.answer, slip_in, page=page)


def check_form(typed: str, answer: str) -> None:
    if (wanted := numbers_in(answer)) and len(values.reals(typed)) != wanted:
        raise InputError(f"Give {count(wanted, 'number')}. Decimals take a point, as in 0.5.")


def with_number(text: str, answer: str) -> Question:
    right = values.reals(answer)

    def slip_in(typed: str) -> str | None:
        check_form(typed, answer)
        if same(typed, answer):
            return None
        times = {k: values.typed([k * each for each in right]) for k in COMMON_SLIPS}
        return next((COMMON_SLIPS[k] for k, wrong in times.items() if same(typed, wrong)), "")

    return Question([(text, "changed")], (), answer, slip_in)


def read_choices(typed: str) -> tuple[str, ...]:
    """Between semicolons; or between commas, if there is no semicolon."""
    parts = (part.strip() for part in typed.split(";" if ";" in typed else ","))
    choices = tuple(filter(None, parts))
    if not 2 <= len(choices) <= MOST_CHOICES:
        raise InputError(f"Give from 2 to {MOST_CHOICES} choices, with ; between them.")
    return choices
