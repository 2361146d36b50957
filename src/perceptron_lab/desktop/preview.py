"""A table before it is used: its first rows, and the choice of target, features and class."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from perceptron_lab.data.classes import WhichClass
from perceptron_lab.data.guessing import WhichTarget
from perceptron_lab.data.source import Source
from perceptron_lab.data.table import Column
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.experiment.experiment import Experiment, prepare
from perceptron_lab.experiment.options import OPTIONS, Asked
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import count, number
from perceptron_lab.ui.actions.configuring import changed
from perceptron_lab.ui.actions.switching import PREPARING, QUICK
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.dialogs.settings import column_names, setting, value_of
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import Work

ROWS = 5
COLUMNS = 6
NOTE_LINES = 2  # with more than this, the notes take the place of rows
OPEN, TARGET, FEATURES, POSITIVE = range(4)  # places in the menu


def cell(column: Column, row: int) -> str:
    value = float(column.values[row])
    if math.isnan(value):
        return "?"
    return column.labels[int(value)] if column.labels else number(value)


class Preview:
    def __init__(self, lab: Lab, source: Source, use: Callable[[Experiment], None]) -> None:
        self.lab, self.source, self.use = lab, source, use
        self.asked: Asked = {}
        self.experiment: Experiment | None = None
        self.fault = ""
        self.classes: list[str] = []
        self.menu = Menu(source.table.name, self.items, above=self.table, width=78)

    def try_out(self, asked: Asked) -> Work[None]:
        table = self.source.table
        quick = len(table) * len(table.columns) <= QUICK
        self.asked, self.experiment, self.fault = asked, None, ""
        try:
            self.experiment = yield from self.lab.jobs.in_background(
                PREPARING, partial(prepare, self.source, asked), quick
            )
        except WhichClass as which:
            self.classes = which.classes[:1000]
            self.fault = f"The target has {len(which.classes):,} classes. Choose the positive one."
            self.menu.at = POSITIVE
        except WhichTarget as error:
            self.fault, self.menu.at = str(error), TARGET
        except InputError as error:
            self.fault = str(error)
        else:
            self.menu.at = OPEN

    def change(self, name: str, value: Any) -> None:
        self.classes = [] if name == "target" else self.classes
        self.lab.start(self.try_out(changed(self.asked, name, value)), "reading")

    def choose_from(self, name: str, choices: list[str]) -> None:
        value = (lambda choice: (choice,)) if name == "target" else str
        items = [Item(choice, partial(self.change, name, value(choice))) for choice in choices]
        self.lab.dialogs.append(Menu(f"Choose the {name}", lambda: items, width=50))

    def items(self) -> list[Item]:
        found, names = self.experiment, column_names(self.source.table, None)
        items = [Item("Open", self.open, stays=not found)]
        lists = {"target": names, "features": [], "positive": self.classes}
        for name, choices in lists.items():
            option = OPTIONS[name]
            now = value_of(found, option) if found else values.typed(self.asked.get(name, ""))
            item = setting(self.lab, option, now, name in self.asked, self.change)
            if choices:
                choose = partial(self.choose_from, name, choices)
                item = Item(item.label, choose, item.detail, "", item.about, item.others, True)
            items.append(item)
        return items

    def open(self) -> None:
        if not self.experiment:
            raise InputError("It cannot be opened yet: see above.")
        self.use(self.experiment)

    def table(self, area: Canvas) -> list[Line]:
        table, found = self.source.table, self.experiment
        # Unnamed columns are called x1, x2, … and f, according to which is the target.
        names = column_names(table, self.asked.get("target") if found else None)
        targets = [j for j, name in enumerate(names) if found and name in found.used.targets]
        shown = sorted(
            list(dict.fromkeys([*targets, len(names) - 1, *range(len(names))]))[:COLUMNS]
        )

        size = f"{count(len(table), 'row')}, {count(len(names), 'column')}"
        size += f" ({len(shown)} shown). " if len(shown) < len(names) else ". "
        said = (" ".join(found.notes), "changed") if found else (self.fault, "wrong")
        notes = area.wrap([(size, "dim"), said])[: NOTE_LINES + ROWS - 2]
        rows = range(min(len(table), ROWS, ROWS + NOTE_LINES - len(notes)))

        lines: list[Line] = [[] for _ in range(len(rows) + 1)]
        for j in shown:
            texts = [names[j], *(cell(table.columns[j], row) for row in rows)]
            texts = [area.cut(text, area.width // len(shown) - 2) for text in texts]
            width = max(map(area.length, texts)) + 2
            ink = "changed" if j in targets else "faint" if self.leaves_out(names[j]) else "text"
            for k, text in enumerate(texts):
                padded = text + " " * (width - area.length(text))
                lines[k].append((padded, "heading" if not k and ink == "text" else ink))
        return [*lines, [], *notes]

    def leaves_out(self, name: str) -> bool:
        """Whether the column is no input, by itself or as text that became `name=value`."""
        return self.experiment is not None and not any(
            each == name or each.startswith(f"{name}=") for each in self.experiment.used.inputs
        )
