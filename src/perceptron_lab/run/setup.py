"""Data and settings, turned into the numbers that the learner sees."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.rules import rule
from perceptron_lab.rules.loop import Task
from perceptron_lab.rules.network import Layers
from perceptron_lab.rules.problem import Problem
from perceptron_lab.run.settings import ACTIVATIONS, ALL, TIES, Settings


@dataclass(frozen=True, eq=False)
class Scaling:
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, data: Dataset) -> "Scaling":
        features = data.expand(data.values) if len(data) else np.zeros((1, len(data.terms)))
        constant = np.ptp(features, axis=0) < 1e-100
        centre = np.where(constant, features[0], features.mean(axis=0))
        return cls(centre, np.where(constant, 1.0, features.std(axis=0)))


@dataclass(frozen=True, eq=False)
class Setup:
    data: Dataset
    settings: Settings
    scaling: Scaling | None
    unit: int  # the kind of unit that gives h

    @property
    def low(self) -> float:
        """The negative class's f."""
        return -1.0 if self.settings.labels == "pm1" else 0.0

    @property
    def cut(self) -> float:
        """The z at which the class changes."""
        return (self.low + 1) / 2 if self.unit == rule.LINEAR else 0.0

    def inputs(self, values: Floats) -> Floats:
        """X: x₀, then the features."""
        X = np.empty((len(values), len(self.data.terms) + 1))
        X[:, 0], X[:, 1:] = self.settings.x0, self.data.expand(values)
        if self.scaling:
            X[:, 1:] -= self.scaling.centre
            X[:, 1:] /= self.scaling.spread
        return X

    def targets(self, data: Dataset) -> Floats:
        if data.classes:
            return np.where(data.positive, 1.0, self.low)[:, None]
        return np.array(data.cells[:, len(data.inputs) :], order="C")

    @cached_property
    def problem(self) -> Problem:
        settings, m = self.settings, len(self.data)
        X, F = self.inputs(self.data.values), self.targets(self.data)
        layers = None
        if settings.rule == "network":
            sizes = np.array([len(self.data.terms), *settings.hidden, F.shape[1]], np.int64)
            layers = Layers(sizes, ACTIVATIONS[settings.activation])
        task = Task(
            reach=np.maximum(X.max(axis=0, initial=0), -X.min(axis=0, initial=0)),
            alpha=float(settings.alpha),
            decay=float(settings.decay),
            batch=max(m, 1) if settings.batch == ALL else settings.batch,
            mean=settings.mean,
            shuffled=settings.order == "shuffled",
            seed=settings.seed,
            fixed_bias=settings.fixed_bias,
            low=self.low,
            tie=TIES[settings.tie],
            log_loss=settings.loss == "log",
        )
        return Problem(self.unit, layers, task, X, F)

    def tuned(self, **changes: Any) -> "Setup":
        """With another α, decay or start weights, and the same X and F in memory."""
        setup = replace(self, settings=replace(self.settings, **changes))
        task = self.problem.task._replace(alpha=setup.settings.alpha, decay=setup.settings.decay)
        vars(setup)["problem"] = replace(self.problem, task=task)
        return setup
