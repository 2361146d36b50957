"""A table before it is used: its first rows, and the choice of target, features and class."""

import math
from dataclasses import replace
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
from perceptron_lab.saved.loading import Opened
from perceptron_lab.text import count, number
from perceptron_lab.ui.actions.configuring import with_setting
from perceptron_lab.ui.actions.switching import MOST_CLASSES, PREPARING, QUICK, show_other_data
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.setting_up.settings import column_names, setting_item, value_of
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
    """A menu that shows a table, and tries each choice of columns before the table is opened."""

    def __init__(self, lab: Lab, source: Source, more_items: list[Item]) -> None:
        self.lab = lab
        self.source = source
        self.more_items = more_items
        self.asked: Asked = {}
        self.experiment: Experiment | None = None
        self.fault = ""  # why there is no experiment
        self.classes: list[str] = []  # to choose the positive one from
        self.menu = Menu(source.table.name, self.items, above=self.table_lines, width=78)

    def try_out(self, asked: Asked) -> Work[None]:
        """Make the experiment. If that fails, select the item that can mend it."""
        table = self.source.table
        quick = len(table) * len(table.columns) <= QUICK
        self.asked = asked
        self.experiment = None
        self.fault = ""
        try:
            make = partial(prepare, self.source, asked)
            self.experiment = yield from self.lab.jobs.in_background(PREPARING, make, quick)
        except WhichClass as which:
            self.classes = which.classes[:MOST_CLASSES]
            self.fault = f"The target has {len(which.classes):,} classes. Choose the positive one."
            self.menu.at = POSITIVE
        except WhichTarget as error:
            self.fault = str(error)
            self.menu.at = TARGET
        except InputError as error:
            self.fault = str(error)
        else:
            self.menu.at = OPEN

    def change(self, name: str, value: Any) -> None:
        if name == "target":
            self.classes = []
        self.lab.start(self.try_out(with_setting(self.asked, name, value)), "reading")

    def choose_from(self, name: str, choices: list[str]) -> None:
        items = []
        for choice in choices:
            value = (choice,) if name == "target" else choice  # there may be several targets
            items.append(Item(choice, partial(self.change, name, value)))
        self.lab.dialogs.append(Menu(f"Choose the {name}", lambda: items, width=50))

    def items(self) -> list[Item]:
        found = self.experiment
        names = column_names(self.source.table, None)
        items = [Item("Open", self.open, stays=not found)]
        for name, choices in {"target": names, "features": [], "positive": self.classes}.items():
            option = OPTIONS[name]
            now = value_of(found, option) if found else values.typed(self.asked.get(name, ""))
            item = setting_item(self.lab, option, now, name in self.asked, self.change)
            if choices:
                item = replace(item, choose=partial(self.choose_from, name, choices))
            items.append(item)
        return items + self.more_items

    def open(self) -> None:
        if not self.experiment:
            raise InputError("It cannot be opened yet: see above.")
        self.lab.start(show_other_data(self.lab, Opened(self.experiment)))

    def table_lines(self, area: Canvas) -> list[Line]:
        """Return the first rows of a few columns, and then the notes on the table."""
        table, found = self.source.table, self.experiment
        # Unnamed columns are called x1, x2, … and f, according to which is the target.
        names = column_names(table, self.asked.get("target") if found else None)
        targets = [j for j, name in enumerate(names) if found and name in found.used.targets]
        by_importance = dict.fromkeys([*targets, len(names) - 1, *range(len(names))])
        shown = sorted(list(by_importance)[:COLUMNS])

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
            if j in targets:
                heading_ink = ink = "changed"
            elif self.leaves_out(names[j]):
                heading_ink = ink = "faint"
            else:
                heading_ink, ink = "heading", "text"
            for k, text in enumerate(texts):
                padded = text + " " * (width - area.length(text))
                lines[k].append((padded, ink if k else heading_ink))
        return [*lines, [], *notes]

    def leaves_out(self, name: str) -> bool:
        """Whether the column is no input, by itself or as text that became `name=value`."""
        return self.experiment is not None and not any(
            each == name or each.startswith(f"{name}=") for each in self.experiment.used.inputs
        )
