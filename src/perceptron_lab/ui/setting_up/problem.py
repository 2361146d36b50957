"""Typing in a problem: its rows, its learner, α and the start weights, on one form."""

from functools import partial
from typing import Any

import numpy as np

from perceptron_lab.data.columns import with_every_name
from perceptron_lab.data.reading.tables import read_table
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.experiment import Experiment, prepare
from perceptron_lab.experiment.options import OPTIONS, Asked
from perceptron_lab.experiment.revising import OwnSource
from perceptron_lab.explain.symbols import Line, feature_name, rate
from perceptron_lab.saved.loading import Opened
from perceptron_lab.text import clean, count, listing, vector
from perceptron_lab.ui.actions.configuring import LEARNERS
from perceptron_lab.ui.actions.switching import show_other_data, unless_unsaved
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.dialogs import weights
from perceptron_lab.ui.dialogs.dialog import LONGEST, Field, Form
from perceptron_lab.ui.lab import Lab

NAME = "my problem"
MOST_ROWS, MOST_UNITS = 500, 100
USUAL = "whichever suits the data"
# An exercise takes its rows in the order in which it lists them.
CHOICES: dict[str, Asked] = {
    USUAL: {},
    "perceptron": LEARNERS["perceptron"],
    "signed perceptron, with labels ±1": {"rule": "signed"},
    **{
        name: {key: value for key, value in asked.items() if key != "order"}
        for name, asked in LEARNERS.items()
    },
}
HOW = (
    "Type or paste the table, one example on each line, with its target f last. The first line "
    "may name the columns. Press enter on an empty line when the table is complete."
)


class ProblemForm(Form):
    note_lines = 4
    hints = "`enter` next line; on the last, open it  `↑↓` move  `esc` later"

    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.rows = [Field("table", blank="such as: 2 1 0")]
        self.learner = Field("learner", USUAL, choices=list(CHOICES))
        self.hidden = Field("hidden", "2", blank="units in each hidden layer, such as 2 or 3, 2")
        self.alpha = Field("α")
        self.units = [Field("weights")]
        self.found: Experiment | None = None  # without the weights that are typed
        self.fault = ""
        super().__init__("Type in a problem", [])
        self.arrange()

    @property
    def is_network(self) -> bool:
        return CHOICES[self.learner.text].get("rule") == "network"

    def arrange(self) -> None:
        """The table always ends in an empty line."""
        current = self.fields[self.at] if self.fields else self.rows[0]
        if self.rows[-1].text:
            self.rows.append(Field(""))
        hidden = [self.hidden] if self.is_network else []
        self.fields = [*self.rows, self.learner, *hidden, self.alpha, *self.units]
        self.at = self.fields.index(current)

    def paste(self, text: str) -> None:
        field = self.fields[self.at]
        if field not in self.rows:
            return super().paste(text)
        first, *others = [
            "\t".join(map(clean, line.split("\t"))) for line in text.splitlines() or [""]
        ]
        if len(self.rows) + len(others) > MOST_ROWS + 2 or len(text) > LONGEST:
            raise InputError(
                f"The form takes {MOST_ROWS} rows and {LONGEST:,} characters at most. "
                "Open a larger table as a file."
            )
        field.insert(first)
        self.rows[self.at + 1 : self.at + 1] = [Field("").fill(line) for line in others if line]
        self.changed(field)
        self.at = len(self.rows) - 1 if others else self.at
        return None

    def changed(self, field: Field) -> None:
        if field not in self.units:
            try:
                self.found, self.fault = self.experiment({}), ""
                self.label_units(self.found)
            except InputError as error:
                self.found, self.fault = None, str(error).removeprefix(f"{NAME}: ")
        self.arrange()

    def label_units(self, found: Experiment) -> None:
        setup, units = found.setup, found.setup.layout.units
        if len(units) > MOST_UNITS:
            raise InputError(f"The form has room for {MOST_UNITS} units. Use fewer.")
        self.alpha.blank = rate(setup).removeprefix("α = ")
        self.units = [*self.units, *(Field("") for _ in units)][: len(units)]
        for unit, field in zip(units, self.units, strict=True):
            start = weights.own_weights(setup, unit, np.array(setup.settings.weights))
            field.label, field.blank = weights.label_of(setup, unit), vector(start, 3, 8)[1:-1]

    def experiment(self, more: Asked) -> Experiment:
        """The numbers are used as they are typed, so nothing is standardised."""
        if not (text := "\n".join(row.text for row in self.rows if row.text.strip())):
            raise InputError("Type the table first.")
        source = OwnSource(with_every_name(read_table(text.encode(), NAME)))
        asked: dict[str, Any] = {**CHOICES[self.learner.text], "scale": False, **more}
        for name, field in ("alpha", self.alpha), ("hidden", self.hidden):
            if field.text.strip() and (name == "alpha" or self.is_network):
                asked[name] = OPTIONS[name].read(field.text)
        return prepare(source, asked)

    def finished(self) -> Experiment:
        if not (found := self.found):
            raise InputError(self.fault or "Type the table first.")
        if not any(texts := [field.text.strip() for field in self.units]):
            return found
        start = np.array(found.setup.settings.weights)
        return self.experiment({"weights": tuple(weights.read_units(found.setup, start, texts))})

    def accept(self) -> None:
        unless_unsaved(self.lab, "Open", partial(open_typed, self.lab, self.finished()))

    def notes(self, area: Canvas) -> list[Line]:
        field = self.fields[self.at]
        if not self.found:
            in_table = field in self.rows
            fault = area.wrap([(self.fault, "dim" if in_table else "wrong")])
            return [*area.wrap([(HOW, "dim")]), *fault] if in_table else fault
        setup, data = self.found.setup, self.found.setup.data
        read = (
            f"{setup.settings.learner.capitalize()}, on {count(len(data), 'row')}: it learns "
            f"{data.targets[0]} from {listing(list(map(feature_name, data.features)), 6)}. "
        )
        if field in self.units:
            unit = setup.layout.units[self.units.index(field)]
            advice = f"Give the start weights: {weights.wanted(setup, unit)}."
        else:
            advice = HOW.rpartition(". ")[2] if field in self.rows else ""
        said = area.wrap([(read, "right"), (" ".join(self.found.notes), "changed")])
        return [*said, *area.wrap([(advice, "dim")])]


def open_typed(lab: Lab, experiment: Experiment) -> None:
    going = show_other_data(lab, Opened(experiment))
    lab.saving.unsaved, lab.saving.as_saved = True, None  # it is in no file yet
    lab.start(going)


def ask_problem(lab: Lab) -> None:
    lab.stop()
    lab.problem_form = lab.problem_form or ProblemForm(lab)
    lab.problem_form.at = 0
    lab.dialogs.append(lab.problem_form)
