"""Data and settings, turned into the numbers that the learner sees."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from math import floor, log10, prod
from typing import Any

import numpy as np

from perceptron_lab import limits
from perceptron_lab.arrays import Floats
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.learners import learner_for
from perceptron_lab.experiment.scaling import Scaling, unscaled_weights
from perceptron_lab.experiment.settings import ALL, Settings
from perceptron_lab.formulas.arrays import evaluate
from perceptron_lab.formulas.tree import Formula, names_in
from perceptron_lab.rules.layout import Layout
from perceptron_lab.rules.learner import Learner
from perceptron_lab.rules.paper import as_fraction
from perceptron_lab.rules.problem import Examples, Hyperparameters, Problem
from perceptron_lab.rules.state import State
from perceptron_lab.text import count

NO_EXAMPLES = Examples(np.zeros((0, 1)), np.zeros((0, 1)))


@dataclass(frozen=True, eq=False)
class Setup:
    """All that is needed to learn, for as long as no edit is made. `problem` is what it gives."""

    data: Dataset
    settings: Settings
    learner: Learner
    scaling: Scaling | None = None
    target_scaling: Scaling | None = None
    examples: Examples = NO_EXAMPLES
    start_denominator: int = 1  # of the weights; see rules/paper.py

    @classmethod
    def of(
        cls,
        data: Dataset,
        settings: Settings,
        scaling: Scaling | None = None,
        target_scaling: Scaling | None = None,
    ) -> Setup:
        learner = learner_for(settings, data)
        return cls(data, settings, learner, scaling, target_scaling).with_data(data)

    def with_data(self, data: Dataset) -> Setup:
        setup = replace(self, data=data)
        if self.learner.is_surface:
            examples = Examples(np.ones((1, self.layout.weight_count)), np.zeros((1, 1)))
            return replace(setup, examples=examples)
        X = setup.inputs(data.values)
        if self.learner.kernel and not (np.abs(X) <= limits.MAGNITUDE).all():
            raise InputError("--kernel: on these rows it gives a value that is too large, or none.")
        if self.learner.kernel:
            exact = partial(rounded_row, X)
        else:
            exact = partial(exact_row, data, self.settings.x0, self.scaling)
        return replace(setup, examples=Examples(X, setup.targets(data), exact))

    def with_settings(self, **changes: Any) -> Setup:
        """A copy with other settings, which change neither the learner nor its examples."""
        return replace(self, settings=replace(self.settings, **changes))

    @property
    def layout(self) -> Layout:
        return self.learner.layout

    @property
    def start(self) -> State:
        """The state at step 0."""
        return State.first(np.array(self.settings.weights), len(self.learner.memories))

    @property
    def low(self) -> float:
        """The negative class's f."""
        return -1.0 if self.settings.labels == "pm1" else 0.0

    @property
    def has_two_classes(self) -> bool:
        """Whether one unit tells two classes apart."""
        return self.data.classes is not None and not self.data.classes.unit_each

    def features(self, values: Floats) -> Floats:
        """The features that these inputs give, standardised if the data are."""
        features = self.data.expand(values)
        return self.scaling.apply(features) if self.scaling else features

    def inputs(self, values: Floats) -> Floats:
        """X: x₀, then the features, or with a kernel its value with each training row."""
        features = self.features(values)
        if self.learner.kernel:
            features = kernel_values(self.learner.kernel, features, self.features(self.data.values))
        X = np.empty((len(values), features.shape[1] + 1))
        X[:, 0], X[:, 1:] = self.settings.x0, features
        return X

    def targets(self, data: Dataset) -> Floats:
        """F: a row for each example, and a column for each output unit."""
        if data.classes:
            units = np.arange(len(data.classes.names)) if data.classes.unit_each else 1
            return np.where(data.class_numbers[:, None] == units, 1.0, self.low)
        F = np.array(data.target_cells, order="C")
        return self.target_scaling.apply(F) if self.target_scaling else F

    def unscaled(self, w: Floats) -> Floats | None:
        """The same weights in the file's own units, if there are such."""
        if not (self.scaling or self.target_scaling):
            return w
        return unscaled_weights(
            self.problem, w, self.settings.x0, self.scaling, self.target_scaling
        )

    @property
    def error_unit(self) -> float:
        """An error times this is in the file's own units."""
        return float(self.target_scaling.spread[0] ** 2) if self.target_scaling else 1.0

    @cached_property
    def problem(self) -> Problem:
        settings = self.settings
        given = {k: v for k, v in vars(settings).items() if k in Hyperparameters._fields}
        if settings.batch == ALL:
            given["batch"] = max(len(self.data), 1)
        given |= zip(("beta", "beta2"), given.pop("beta"), strict=False)  # the setting has both
        hyperparameters = Hyperparameters(**given, low=self.low)
        return Problem(self.learner, hyperparameters, self.examples, self.start_denominator)


def kernel_values(kernel: Formula, rows: Floats, others: Floats) -> Floats:
    """The kernel of each row with each of the others."""
    if len(rows) > limits.KERNEL_ROWS:  # in blocks, since each part of a formula takes an array
        blocks = np.array_split(rows, len(rows) // limits.KERNEL_ROWS + 1)
        return np.vstack([kernel_values(kernel, block, others) for block in blocks])
    values = {"dot": rows @ others.T}
    if "distance" in names_in(kernel):
        squares = np.zeros(values["dot"].shape)
        for a, b in zip(rows.T, others.T, strict=True):
            squares += (a[:, None] - b) ** 2
        values["distance"] = np.sqrt(squares)
    return np.broadcast_to(evaluate(kernel, values | {"low": 0, "on_tie": 1}), values["dot"].shape)


def exact_row(data: Dataset, x0: int, scaling: Scaling | None, row: int) -> list[Fraction]:
    """A row of X as it is on paper."""
    values = list(map(as_fraction, data.values[row].tolist()))
    features = [prod((values[j] for j in term), start=Fraction(1)) for term in data.terms]
    if scaling:
        pairs = zip(features, scaling.centre.tolist(), scaling.spread.tolist(), strict=True)
        features = [(x - Fraction(centre)) / Fraction(spread) for x, centre, spread in pairs]
    return [Fraction(x0), *features]


def rounded_row(X: Floats, row: int) -> list[Fraction]:
    """A kernel's values without their rounding, which a polynomial's do not have on paper."""
    places = 12 - floor(log10(np.abs(X[row]).max() or 1))
    return [round(Fraction(value), places) for value in X[row].tolist()]


def weights_needed(setup: Setup) -> str:
    """How many weights to give, and in what order, as the end of a message."""
    layout, has_bias = setup.layout, setup.settings.x0 != 0
    each = count(layout.sizes[0], "row" if setup.learner.kernel else "feature")
    order = f"{'the bias and then ' if has_bias else ''}one for each of {each}"
    if setup.learner.is_surface:
        order = "one for each weight in the loss"
    elif not layout.is_single:
        order = "layer by layer and unit by unit" if layout.is_network else "unit by unit"
        order += ", each bias first" if has_bias else ""
    total = layout.weight_count - (0 if has_bias else len(layout.biases))
    return f"give {total} numbers ({order})"
