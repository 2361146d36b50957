"""What can be put to the class: the next step, a lesson's page, or the teacher's own question."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.explain.symbols import Line, plain
from perceptron_lab.lessons import predictions
from perceptron_lab.lessons.answers import (
    MOST_CHOICES,
    choice_keys,
    count_numbers,
    fault_in_form,
    find_slip,
    matches,
)
from perceptron_lab.lessons.lesson import Page
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.step import Step
from perceptron_lab.ui.cells.lettering import with_keys

# What a wrong number may be, as a multiple of the right one.
COMMON_SLIPS = {-1: "sign reversed", 2: "twice the answer", 0.5: "half the answer"}
CHANGES = ("falls", "stays", "rises")


@dataclass(frozen=True, eq=False)
class Question:
    """A question for the whole class, and how to mark an answer to it."""

    text: Line
    choices: tuple[str, ...] = ()  # with none, the answer is typed
    answer: str | None = None  # as it is typed, or a choice's number; None for an opinion
    slips: Mapping[str, str] = field(default_factory=dict)  # wrong answers, and what each means
    reason: str = ""  # shown with the answer

    # These tie it to the teacher's screen, so they are not stored.
    step: Step | None = None  # which is hidden while the class answers, and is then taken
    prediction: predictions.Question | None = None  # which marks numbers from that step
    is_from_page: bool = False  # revealing it then completes the lesson's page

    def to_json(self) -> dict[str, Any]:
        names = "text", "choices", "answer", "slips", "reason"
        return {name: getattr(self, name) for name in names}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Question:
        text = [(words, ink) for words, ink in stored["text"]]
        choices = tuple(stored["choices"])
        return cls(text, choices, stored["answer"], stored["slips"], stored["reason"])

    @property
    def words(self) -> str:
        return plain(self.text)

    @property
    def choice_keys(self) -> list[str]:
        return choice_keys(self.choices)

    @property
    def takes_numbers(self) -> bool:
        return count_numbers(self.answer or "") > 0

    def is_same_as(self, other: Question) -> bool:
        def identity(question: Question) -> tuple[object, ...]:
            step = question.step and (question.step.setup, question.step.number)
            return question.words, question.choices, question.answer, step

        return identity(self) == identity(other)

    def in_words(self, answer: str) -> str:
        """The text of a choice, given its number; or else the answer as it was typed."""
        return self.choices[int(answer) - 1] if self.choices else answer

    def slip_in(self, typed: str) -> str | None:
        """None for a right answer. For a wrong one, its slip, or "" if that is not known.

        It raises InputError if what was typed cannot be an answer at all.
        """
        if self.prediction:
            name = self.prediction.slip_name(typed)
            return "" if name == predictions.UNKNOWN else name
        if self.answer is None or matches(typed, self.answer):
            return None
        if fault := fault_in_form(typed, self.answer):
            raise InputError(fault)
        return find_slip(typed, self.slips) or ""


def highlighted(words: str) -> Line:
    """A question's words, in the ink for questions. Backticks in them mean nothing."""
    return [(words, "changed")]


def about_step(step: Step) -> Question:
    """A question with choices about this step, which can be answered from what the panes show."""
    setup, learner, classes = step.setup, step.setup.learner, step.setup.data.classes
    if learner.is_surface:
        change = hypothesis.error(setup.problem, step.after.w) - step.loss
        return by_sign(step, "In the next step, the loss", CHANGES, change)
    if classes and classes.unit_each:
        return about_class(step, tuple(classes.names))
    if learner.has_discrete_h and learner.layout.is_single and not setup.problem.batched:
        return about_update(step)
    return about_h(step)


def about_class(step: Step, names: tuple[str, ...]) -> Question:
    lead = f"{next_row(step)} The learner puts it in"
    if len(names) > MOST_CHOICES:
        choices = "the right class", "a wrong class"
        return Question(highlighted(f"{lead}…"), choices, "2" if step.was_wrong else "1", step=step)
    winner = int(step.zs[-len(names) :].argmax())
    return Question(highlighted(f"{lead} the class…"), names, str(winner + 1), step=step)


def about_update(step: Step) -> Question:
    learner, row = step.setup.learner, next_row(step)
    if not learner.is_plain:  # a memory or a penalty moves w too, and not along x
        return by_sign(step, f"{row} Its δ is", ("below 0", "0", "above 0"), step.delta)
    push = step.delta * step.alpha if step.updated else 0
    if learner.kernel:
        return by_sign(step, f"{row} Its count", CHANGES, push)
    return by_sign(step, f"{row} The arrow w", ("moves toward x", "stays", "moves away"), -push)


def about_h(step: Step) -> Question:
    name = "The last output’s h" if len(step.targets) > 1 else "h"
    lead = f"{next_row(step)} {name} is"
    if step.setup.learner.gives_probability and step.setup.data.classes:  # h never passes f
        return by_sign(step, lead, ("below 0.5", "exactly 0.5", "above 0.5"), step.z)
    is_equal = math.isclose(step.h, step.f, rel_tol=1e-12, abs_tol=1e-12)
    gap = 0 if is_equal else step.h - step.f
    return by_sign(step, lead, ("below f", "equal to f", "above f"), gap)


def next_row(step: Step) -> str:
    return f"Row {step.row + 1} is next."


def by_sign(step: Step, lead: str, choices: tuple[str, str, str], value: float) -> Question:
    """A question whose three choices are for a value below 0, at 0 and above 0."""
    answer = 2 + int(np.sign(value))
    return Question(highlighted(f"{lead}…"), choices, str(answer), step=step)


def about_prediction(step: Step, prediction: predictions.Question) -> Question:
    """One of predict mode's questions, put to the whole class."""
    words = f"Work out {', '.join(prediction.names)}."
    if not step.setup.learner.is_surface:
        words = f"{next_row(step)} {words}"
    answer = prediction.answer_text
    return Question(highlighted(words), answer=answer, step=step, prediction=prediction)


def about_page(page: Page) -> Question:
    text = with_keys(page.say or "The question is above.")
    return Question(text, page.choices, page.answer, page.slips, page.then, is_from_page=True)


def with_number(words: str, answer: str) -> Question:
    """The teacher's own question, whose answer is one number or several."""
    numbers = values.reals(answer)
    slips = {
        values.typed([factor * number for number in numbers]): name
        for factor, name in COMMON_SLIPS.items()
    }
    return Question(highlighted(words), answer=answer, slips=slips)


def read_choices(typed: str) -> tuple[str, ...]:
    """The choices between semicolons; or between commas, if there is no semicolon."""
    parts = (part.strip() for part in typed.split(";" if ";" in typed else ","))
    choices = tuple(filter(None, parts))
    if not 2 <= len(choices) <= MOST_CHOICES:
        raise InputError(f"Give from 2 to {MOST_CHOICES} choices, with ; between them.")
    return choices
