"""A table before it is used: its first rows, and the choice of target, features and class."""

from collections.abc import Callable
from functools import partial
from typing import Any

from perceptron_lab.data.classes import WhichClass
from perceptron_lab.data.source import Source
from perceptron_lab.data.table import Column
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import Line
from perceptron_lab.run import values
from perceptron_lab.run.experiment import Experiment, prepare
from perceptron_lab.run.options import OPTIONS, Asked
from perceptron_lab.text import count, number
from perceptron_lab.ui.actions.configuring import changed
from perceptron_lab.ui.actions.switching import QUICK
from perceptron_lab.ui.canvas import Canvas
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.dialogs.settings import column_names, setting, value_of
from perceptron_lab.ui.lab import Lab
from perceptron_lab.work import Later, Work

ROWS = 5


def cell(column: Column, row: int) -> str:
    value = float(column.values[row])
    return "?" if value != value else column.labels[int(value)] if column.labels else number(value)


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
            self.experiment = yield from Later(lambda: prepare(self.source, asked), quick).wait()
        except WhichClass as which:
            self.classes = which.classes[:1000]
            self.fault = f"The target has {len(which.classes):,} classes. Choose the positive one."
            self.menu.at = 3
        except InputError as error:
            self.fault = str(error)
        else:
            self.menu.at = 0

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
        names, used = column_names(table, None), found.used if found else None
        lines: list[Line] = [[] for _ in range(min(len(table), ROWS) + 1)]
        shown = [*range(min(len(names) - 1, 5)), len(names) - 1]
        room = area.width // len(shown) - 2
        for j in shown:
            texts = [names[j], *(cell(table.columns[j], row) for row in range(len(lines) - 1))]
            texts = [area.cut(text, room) for text in texts]
            width = max(map(area.length, texts)) + 2
            ink = "text" if not used or names[j] in used.inputs else "faint"
            ink = "changed" if used and names[j] in used.targets else ink
            for k, text in enumerate(texts):
                padded = text + " " * (width - area.length(text))
                lines[k].append((padded, "heading" if not k and ink == "text" else ink))
        size = f"{count(len(table), 'row')}, {count(len(names), 'column')}"
        size += f" ({len(shown)} shown). " if len(shown) < len(names) else ". "
        notes = (" ".join(found.notes), "changed") if found else (self.fault, "wrong")
        return [*lines, [], *area.wrap([(size, "dim"), notes])[:4]]
