"""The menu of data to open."""

from collections.abc import Callable
from functools import partial

from perceptron_lab.data.builtin import ABOUT, CREDITS, built_in
from perceptron_lab.experiment.experiment import prepare
from perceptron_lab.experiment.options import Asked
from perceptron_lab.saved.loading import Opened
from perceptron_lab.ui import first_problem
from perceptron_lab.ui.actions.switching import prepare_then, show_other_data, unless_unsaved
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.setting_up.problem import ask_problem
from perceptron_lab.ui.state import LEARNER_SETTINGS

FIRST = "The problem that the app opens on"
TYPE_IN = "Your own rows, α and start weights"


def open_built_in(lab: Lab, name: str) -> None:
    """Open a built-in set.

    The learner stays if it suits, and other settings go to their defaults.
    """
    asked = lab.run.experiment.asked
    learner = {name: asked[name] for name in LEARNER_SETTINGS if name in asked}
    had_classes = lab.run.setup.settings.rule not in ("linear", "surface")

    def make(asked: Asked) -> Opened:
        source = built_in(name)
        usual = prepare(source, asked)
        has_classes = usual.setup.settings.rule != "linear"
        suits = has_classes == had_classes and not usual.setup.learner.is_surface
        return Opened(prepare(source, {**asked, **learner}) if suits else usual)

    prepare_then(lab, make, {}, partial(show_other_data, lab), quick=True)


def open_first_problem(lab: Lab) -> None:
    lab.start(show_other_data(lab, Opened(first_problem.first_problem())))


def open_picker(lab: Lab) -> None:
    def opener(label: str, detail: str, open_it: Callable[[], None]) -> Item:
        choose = partial(unless_unsaved, lab, "Open", open_it)
        return Item(label, choose, [(detail, "dim")], about=CREDITS.get(label, ""))

    items = []
    if open_file := lab.key_named("O"):  # only on the user's own machine
        items.append(Item("A file…", partial(open_file.action, lab), [(open_file.help, "dim")]))
    items.append(Item("Type in a problem…", partial(ask_problem, lab), [(TYPE_IN, "dim")]))
    items.append(opener(first_problem.NAME, FIRST, partial(open_first_problem, lab)))
    items += [
        opener(name, about, partial(open_built_in, lab, name)) for name, about in ABOUT.items()
    ]
    current = lab.run.experiment.name.lower()
    at = next((k for k, item in enumerate(items) if item.label == current), 0)
    lab.dialogs.append(Menu("Data", lambda: items, at, width=76))
