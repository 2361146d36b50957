"""Editing the rule's formulas, with a preview of the next step as they are typed."""

import re
from dataclasses import replace
from functools import partial
from itertools import islice
from time import perf_counter
from typing import Any

import numpy as np

from perceptron_lab.errors import InputError
from perceptron_lab.experiment.changing import displaced_by, replace_settings
from perceptron_lab.experiment.edits import Edit
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.experiment.options import FORMULAS, OPTIONS, Asked, is_typed
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.equations import Room
from perceptron_lab.explain.symbols import Line, rate
from perceptron_lab.explain.working import full_working, headline
from perceptron_lab.formulas.notation import symbol, written
from perceptron_lab.formulas.tree import ZERO, Name, replaced
from perceptron_lab.rules.learner import X_DELTA
from perceptron_lab.run.run import Run
from perceptron_lab.run.segment import Segment, after_edit
from perceptron_lab.run.step import Step, take_step
from perceptron_lab.ui.actions.configuring import is_quick, present_experiment, start_again
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.lettering import folded
from perceptron_lab.ui.dialogs.dialog import Field, Form
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.panes.rule import derivation_lines
from perceptron_lab.work import Background, Work

LABELS = {"h": "h =", "delta": "δ =", "loss": "or Loss =", "update": "update", "kernel": "kernel"}
LABELS |= {"alpha": "α =", "labels": "labels"}
LABEL_CHOICES = {"0 and 1": "01", "−1 and 1": "pm1"}
BLANK = {"loss": "type one, such as (f - h)^2/2, and δ is derived from it"}
TYPING = "For α, δ, ·, − and ←, type alpha, delta, *, - and =."
MEMORY = "A new name is a memory."
PAUSE = 0.3  # seconds after a key before large data are set up again
MOST_LINES = 40  # of the next step's working


def formulas_of(setup: Setup) -> dict[str, str]:
    """Return the rule's formulas as they would be typed. The user's own are in their own words."""
    learner, settings = setup.learner, setup.settings
    loss = settings.loss if settings.has_typed_loss else ""
    update = settings.update or update_text(setup)
    if learner.is_surface:
        return {"loss": loss, "update": update}
    found = {
        "h": settings.h or written(learner.h),
        "delta": settings.delta or written(learner.delta),
        "loss": loss,
        "update": update,
    }
    return found | {"kernel": settings.kernel} if settings.kernel else found


def update_text(setup: Setup) -> str:
    """Write the update. In the plain one, the push is written out as x·δ."""
    learner = setup.learner
    is_plain = learner.is_plain and setup.settings.batch == 1 and not learner.is_surface
    push = X_DELTA if is_plain else Name("push")
    names = {"w": "w_j", "x": "x_j"}
    return "; ".join(
        f"{names.get(name, symbol(name))} ← {written(replaced(value, {Name('push'): push}), names)}"
        for name, value in learner.update
    )


def weights_mean_the_same(new: Setup, old: Setup) -> bool:
    return (
        new.layout == old.layout
        and len(new.data) == len(old.data)
        and new.settings.scale == old.settings.scale
        and new.settings.scale_target == old.settings.scale_target
    )


def next_step(run: Run, new: Experiment) -> Step | None:
    """Return the new rule's step from the present weights or, if they do not suit it, its first."""
    setup, old, state = new.setup, run.setup, run.state
    if not state.step or not weights_mean_the_same(setup, old):
        return Run(new).step(1) if len(setup.data) else None
    if setup.learner.memories != old.learner.memories:
        state = replace(state, memories=np.zeros((len(setup.learner.memories), len(state.w))))
    same_weights = Edit(state.step, "weights", tuple(state.w.tolist()))
    return take_step(after_edit(Segment(setup, state), state, same_weights), state.step + 1)


class FormulasForm(Form):
    """The form that the key F opens, with a line for each formula."""

    hints = "`enter` start again with it  `↑↓` move  `ctrl+u` clear  `esc` cancel"
    note_lines = 13

    def __init__(self, lab: Lab) -> None:
        setup = lab.run.setup
        window_width, _ = lab.size
        self.lab = lab
        self.old = present_experiment(lab.run)
        self.width = min(max(window_width - 20, 80), 110)
        self.typed: dict[str, str] = {}  # the lines that the user has changed
        self.kept: Asked = {}  # settings that must outlast the line that they followed from
        self.offered = formulas_of(setup)
        self.lines = {
            name: Field(LABELS[name], blank=BLANK.get(name, "")).fill(text)
            for name, text in self.offered.items()
        }
        self.lines["alpha"] = Field(LABELS["alpha"])
        if setup.has_two_classes and setup.settings.rule in OPTIONS["labels"].rules:
            choices = list(LABEL_CHOICES)
            self.offered["labels"] = choices[1 if setup.low < 0 else 0]
            self.lines["labels"] = Field("labels", self.offered["labels"], choices=choices)
        if setup.learner.is_surface:
            self.lines["loss"].label = "Loss ="
        self.new: Setup | None = None  # what the form last made, and the step that it would take
        self.step: Step | None = None
        self.fault = ""  # why it makes nothing now
        super().__init__("The rule's formulas", list(self.lines.values()))

    def is_finished(self) -> bool:
        return True

    def changed(self, field: Field) -> None:
        name = next(name for name, line in self.lines.items() if line is field)
        self.typed[name] = field.text.strip()
        if name == "delta" and self.new and self.new.settings.has_typed_loss:
            self.kept = {"rule": self.new.settings.rule}  # or h would change as the loss goes
        if self.typed[name]:
            for displaced in displaced_by(name, field.text):
                self.typed.pop(displaced, None)
        self.try_out()

    def asked(self) -> Asked:
        """Return the settings that the form asks for.

        A line left empty goes back to its default.
        """
        asked: dict[str, Any] = {**self.old.asked, **self.kept}
        edited = {name: text for name, text in self.typed.items() if text != self.offered.get(name)}
        if edited.keys() <= {"update"}:  # so that the two rules can be compared
            settings = self.old.setup.settings
            asked |= {name: getattr(settings, name) for name in ("alpha", "decay")}
            asked |= {name: True for name in ("scale", "scale_target") if getattr(settings, name)}
        for name, text in edited.items():
            asked.pop(name, None)
            if text:
                asked[name] = OPTIONS[name].read(LABEL_CHOICES[text] if name == "labels" else text)
                for displaced in displaced_by(name, asked[name]):
                    if displaced not in FORMULAS or is_typed(asked, displaced):
                        asked.pop(displaced, None)
        return asked

    def try_out(self) -> None:
        """Set up the rule as it is now typed, and preview its next step."""
        quick = is_quick(self.old, self.old.asked)
        jobs = self.lab.jobs

        def work() -> Work[None]:
            if not quick and jobs.current:
                jobs.current.rest_until = perf_counter() + PAUSE
                yield
            try:
                revised = partial(replace_settings, self.old, self.asked())
                new = yield from Background(revised, quick).wait()
                self.step = next_step(self.lab.run, new)
                self.new = new.setup
                self.fault = ""
            except InputError as error:
                self.fault = str(error)
            self.show_what_follows()

        self.lab.start(work(), "previewing")

    def show_what_follows(self) -> None:
        """Fill in the lines that were not typed, from those that were, and mark any at fault."""
        at_fault = re.match(r"--(\w+): ", self.fault)
        following = formulas_of(self.new) if self.new and not self.fault else {}
        for name, field in self.lines.items():
            if at_fault and at_fault[1] == name:
                field.ink = "wrong"
            else:
                field.ink = "changed" if name in self.typed else "text"
            if name in following and name not in self.typed and field.text != following[name]:
                field.fill(following[name])
                self.offered.pop(name, None)  # so that typing the old one back is a change
            if name in following and name not in BLANK:
                field.blank = following[name]
        if self.new:
            self.lines["alpha"].blank = rate(self.new).removeprefix("α = ")

    def accept(self) -> None:
        if all(text == self.offered.get(name, "") for name, text in self.typed.items()):
            self.lab.stop()
            self.lab.say("Nothing changed.")
            return
        if self.fault and not self.lab.jobs.current:
            raise InputError(self.fault_text)
        start_again(self.lab, replace_settings, self.asked(), "From the start, with your rule.")

    @property
    def fault_text(self) -> str:
        """The fault, which names the line of the form in place of the command line's option."""
        return re.sub(r"^--(\w+): ", r"In \1, ", self.fault)

    def notes(self, area: Canvas) -> list[Line]:
        if self.fault or not self.new:
            return area.wrap([(self.fault_text, "wrong")])
        lines = derivation_lines(self.new)
        if self.new.learner.delta == ZERO and lines:
            lines.append([("The slope is 0, so nothing is learnt. Try h = z.", "changed")])
        elif not lines:
            lines = [[(MEMORY if area.ascii else f"{TYPING} {MEMORY}", "dim")]]
        lines = [part for line in lines for part in folded(line, area.width, area.ascii)]
        if len(lines) < 6:  # there is room for a gap
            lines.append([])
        return lines + self.preview(area)

    def preview(self, area: Canvas) -> list[Line]:
        if not (step := self.step):
            has_rows = self.new is not None and len(self.new.data) > 0
            why = "it would give no finite number" if has_rows else "there are no rows"
            return [[(f"There is no next step: {why}.", "changed")]]
        width, digits = area.width, self.lab.viewing.digits
        title: Line = [("Next step: " if step.number > 1 else "First step: ", "heading")]
        working = islice(full_working(step, Room(width, digits), with_sum=False), MOST_LINES)
        lines = [[*title, *headline(step, width - 12, digits)[1:]], *working]
        return [part for line in lines for part in folded(line, width, area.ascii)]


def ask_formulas(lab: Lab) -> None:
    form = FormulasForm(lab)
    lab.ask(form)
    form.try_out()
