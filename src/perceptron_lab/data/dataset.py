"""The examples: the chosen columns of a table, without its incomplete rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.data.table import Column, Table, distinct

Term = tuple[int, ...]  # a feature: the product of these inputs


@dataclass(frozen=True)
class Classes:
    """Two classes, the negative one first; or any number, with a unit for each."""

    names: tuple[str, ...]
    codes: tuple[float, ...]  # what stands for each in the target column
    unit_each: bool = False


@dataclass(frozen=True, eq=False)
class Dataset:
    """The inputs are columns of the table. Each feature is one input, or a product of several."""

    inputs: tuple[str, ...]
    terms: tuple[Term, ...]
    targets: tuple[str, ...]
    cells: Floats  # a row for each example: its inputs, then its targets
    labels: tuple[str, ...] | None = None  # of a text target
    classes: Classes | None = None
    lines: Ints | None = None  # each row's line in the file that it came from

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def values(self) -> Floats:
        """The inputs of each example."""
        return self.cells[:, : len(self.inputs)]

    @property
    def target_cells(self) -> Floats:
        return self.cells[:, len(self.inputs) :]

    @cached_property
    def target_values(self) -> Floats:
        """The different values of the last target, in order."""
        return distinct(self.cells[:, -1])

    @cached_property
    def features(self) -> tuple[str, ...]:
        """Their names, such as x1, x1*x2 and x2^2."""

        def name(term: Term) -> str:
            powers = {self.inputs[j]: term.count(j) for j in term}
            return "*".join(base if k == 1 else f"{base}^{k}" for base, k in powers.items())

        return tuple(map(name, self.terms))

    @property
    def choice(self) -> tuple[str, ...]:
        """What to give as --features, to choose these features from `table`."""
        if not set("".join(self.inputs)) & set("*^·×²³"):
            return self.features
        # In a product, such a name could be read in more than one way, so numbers stand in.
        return tuple(
            name if len(term) == 1 else "*".join(str(j + 1) for j in term)
            for name, term in zip(self.features, self.terms, strict=True)
        )

    @cached_property
    def positive(self) -> Flags:
        """For each row, whether it is of the positive class."""
        assert self.classes
        return np.asarray(self.cells[:, -1] == self.classes.codes[1])

    @cached_property
    def class_numbers(self) -> Ints:
        """Each row's place among the classes."""
        assert self.classes
        if not self.classes.unit_each:
            return self.positive.astype(np.int64)
        return np.asarray((self.cells[:, -1:] == self.classes.codes).argmax(axis=1))

    def expand(self, values: Floats) -> Floats:
        """The features that these inputs give."""
        if self.terms == tuple((j,) for j in range(len(self.inputs))):
            return values
        with np.errstate(over="ignore", invalid="ignore"):
            return np.column_stack([values[:, term].prod(axis=1) for term in self.terms])

    def with_cells(self, cells: Floats) -> Dataset:
        return replace(self, cells=cells, lines=None)

    def table(self, name: str) -> Table:
        """These examples and nothing else, as a table to choose from afresh."""
        columns = list(map(Column, self.inputs + self.targets, self.cells.T, strict=True))
        columns[-1] = replace(columns[-1], labels=self.labels)
        return Table(name, tuple(columns))
