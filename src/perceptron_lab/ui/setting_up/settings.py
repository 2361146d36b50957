"""The settings dialog. Each change takes effect at once."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from perceptron_lab.data.column_names import Names, find_targets
from perceptron_lab.data.table import Table
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.experiment.options import GENERATING, OPTIONS, Option, bears_on
from perceptron_lab.text import listing
from perceptron_lab.ui.actions.configuring import set_option
from perceptron_lab.ui.dialogs.dialog import Item, Menu, Prompt
from perceptron_lab.ui.lab import Lab

HINTS = "`enter` change  `←→` next choice  `del` default  `esc` close"
Change = Callable[[str, Any], None]  # a setting's name and its value, or None for its default


def value_of(experiment: Experiment, option: Option) -> str:
    """Return a setting's present value, as it would be typed."""
    holder = experiment.source.recipe if option.name in GENERATING else experiment.setup.settings
    value = getattr(holder, option.name)
    if value in (None, ()) or (option.name == "decay" and not value):
        return "none"
    return option.show(value)


def column_names(table: Table, target: tuple[str, ...] | None) -> list[str]:
    return Names(table, find_targets(table, target)).names


def setting_item(
    lab: Lab, option: Option, now: str, given: bool, change: Change, more: str = ""
) -> Item:
    """Return a menu's item for one setting. `given` says whether the user chose its value."""

    def accept(text: str) -> None:
        change(option.name, option.read(text) if text else None)

    def cycle(by: int) -> None:
        at = option.choices.index(now) if now in option.choices else -1
        accept(option.choices[(at + by) % len(option.choices)])

    def ask() -> None:
        hints = "`enter` accept; left empty, the default  `esc` cancel"
        offer = "" if now == "none" else now
        about = [(more, "dim")] if more else []
        lab.dialogs.append(Prompt(f"{option.name}:", accept, offer, about, hints=hints))

    others = dict.fromkeys(("delete", "backspace"), partial(accept, ""))
    if option.choices:
        others |= {"left": partial(cycle, -1), "right": partial(cycle, 1)}
    detail = [(re.sub(", ?", ", ", now[:200]), "changed" if given else "text")]
    choose = ask if option.is_open else partial(cycle, 1)
    return Item(
        option.name.replace("_", " "), choose, detail, about=option.help, others=others, stays=True
    )


def settings_items(lab: Lab) -> list[Item]:
    """Return an item for each setting that has an effect on this experiment."""
    experiment = lab.run.experiment
    columns = f"Columns: {listing(column_names(experiment.source.table, None), 20)}."
    change = partial(set_option, lab)
    items = []
    for name, option in OPTIONS.items():
        needs_generator = name in GENERATING and not experiment.source.recipe
        if bears_on(name, vars(experiment.setup.settings)) and not needs_generator:
            now = value_of(experiment, option)
            more = columns if name in ("target", "features") else ""
            items.append(setting_item(lab, option, now, name in experiment.asked, change, more))
    return items


def open_settings(lab: Lab) -> None:
    title = "Settings: a change starts the run again"
    lab.ask(Menu(title, partial(settings_items, lab), hints=HINTS, width=66))
