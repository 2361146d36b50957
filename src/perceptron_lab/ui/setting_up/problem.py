"""Typing in a problem: its rows, its learner, α and the start weights, on one form."""

from functools import partial
from typing import Any

import numpy as np

from perceptron_lab.data.column_names import with_every_name
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.changing import OwnSource
from perceptron_lab.experiment.experiment import Experiment, prepare
from perceptron_lab.experiment.options import OPTIONS, Asked
from perceptron_lab.explain.symbols import Line, feature_name, rate
from perceptron_lab.saved.loading import Opened
from perceptron_lab.text import clean, count, listing, vector
from perceptron_lab.ui.actions.configuring import LEARNERS
from perceptron_lab.ui.actions.switching import show_other_data, unless_unsaved
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.dialogs import weights
from perceptron_lab.ui.dialogs.dialog import LONGEST, Field, Form
from perceptron_lab.ui.lab import Lab
lazy from perceptron_lab.data.reading.tables import read_table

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
HOW_TO_END = "Press enter on an empty line when the table is complete."
HOW = (
    "Type or paste the table, one example on each line, with its target f last. The first line "
    f"may name the columns. {HOW_TO_END}"
)


class ProblemForm(Form):
    """The form for a problem. Its lines change with the table and the learner."""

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
        """Put the lines in order, with an empty one at the end of the table."""
        current = self.fields[self.at] if self.fields else self.rows[0]
        if self.rows[-1].text:
            self.rows.append(Field(""))
        hidden = [self.hidden] if self.is_network else []
        self.fields = [*self.rows, self.learner, *hidden, self.alpha, *self.units]
        self.at = self.fields.index(current)

    def paste(self, text: str) -> None:
        """In the table, give each pasted line a line of its own."""
        field = self.fields[self.at]
        if field not in self.rows:
            super().paste(text)
            return
        lines = text.splitlines() or [""]
        first, *others = ["\t".join(map(clean, line.split("\t"))) for line in lines]
        if len(self.rows) + len(others) > MOST_ROWS + 2 or len(text) > LONGEST:
            raise InputError(
                f"The form takes {MOST_ROWS} rows and {LONGEST:,} characters at most. "
                "Open a larger table as a file."
            )
        field.insert(first)
        self.rows[self.at + 1 : self.at + 1] = [Field("").fill(line) for line in others if line]
        self.changed(field)
        if others:
            self.at = len(self.rows) - 1

    def changed(self, field: Field) -> None:
        if field not in self.units:
            try:
                self.found, self.fault = self.experiment({}), ""
                self.label_units(self.found)
            except InputError as error:
                self.found, self.fault = None, str(error).removeprefix(f"{NAME}: ")
        self.arrange()

    def label_units(self, found: Experiment) -> None:
        """Give each unit a line, which shows its default weights until some are typed."""
        setup, units = found.setup, found.setup.layout.units
        if len(units) > MOST_UNITS:
            raise InputError(f"The form has room for {MOST_UNITS} units. Use fewer.")
        self.alpha.blank = rate(setup).removeprefix("α = ")
        self.units = [*self.units, *(Field("") for _ in units)][: len(units)]
        for unit, field in zip(units, self.units, strict=True):
            start = weights.own_weights(setup, unit, np.array(setup.settings.weights))
            field.label, field.blank = weights.label_of(setup, unit), vector(start, 3, 8)[1:-1]

    def experiment(self, more: Asked) -> Experiment:
        """Make an experiment of the form. Its numbers are used as typed, and not standardised."""
        text = "\n".join(row.text for row in self.rows if row.text.strip())
        if not text:
            raise InputError("Type the table first.")
        source = OwnSource(with_every_name(read_table(text.encode(), NAME)))
        asked: dict[str, Any] = {**CHOICES[self.learner.text], "scale": False, **more}
        if self.alpha.text.strip():
            asked["alpha"] = OPTIONS["alpha"].read(self.alpha.text)
        if self.is_network and self.hidden.text.strip():
            asked["hidden"] = OPTIONS["hidden"].read(self.hidden.text)
        return prepare(source, asked)

    def with_weights(self) -> Experiment:
        """Return the experiment, with any start weights that are typed."""
        found = self.found
        if not found:
            raise InputError(self.fault or "Type the table first.")
        texts = [field.text.strip() for field in self.units]
        if not any(texts):
            return found
        start = np.array(found.setup.settings.weights)
        return self.experiment({"weights": tuple(weights.read_units(found.setup, start, texts))})

    def accept(self) -> None:
        unless_unsaved(self.lab, "Open", partial(open_typed, self.lab, self.with_weights()))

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
            advice = HOW_TO_END if field in self.rows else ""
        said = area.wrap([(read, "right"), (" ".join(self.found.notes), "changed")])
        return [*said, *area.wrap([(advice, "dim")])]


def open_typed(lab: Lab, experiment: Experiment) -> None:
    going = show_other_data(lab, Opened(experiment))
    lab.saving.has_unsaved_points = True
    lab.saving.as_saved = None  # it is in no file yet
    lab.start(going)


def ask_problem(lab: Lab) -> None:
    lab.problem_form = lab.problem_form or ProblemForm(lab)
    lab.problem_form.at = 0
    lab.ask(lab.problem_form)
