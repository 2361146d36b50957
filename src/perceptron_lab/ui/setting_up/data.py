"""The data picker."""

from functools import partial

from perceptron_lab.data.builtin import ABOUT, CREDITS, built_in
from perceptron_lab.experiment.experiment import prepare
from perceptron_lab.experiment.options import Asked
from perceptron_lab.saved.loading import Opened
from perceptron_lab.ui import first_problem
from perceptron_lab.ui.actions.switching import choosing_class, show_other_data, unless_unsaved
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.dialogs.problem import ask_problem
from perceptron_lab.ui.lab import Lab

TYPE_IN = "Your own rows, α and start weights"


def open_built_in(lab: Lab, name: str) -> None:
    """The learner stays if it suits these data. Other settings go back to their defaults."""
    asked = lab.run.experiment.asked
    learner = {name: asked[name] for name in ("rule", "batch", "order") if name in asked}
    had_classes = lab.run.setup.settings.rule not in ("linear", "surface")

    def make(asked: Asked) -> Opened:
        usual = prepare(source := built_in(name), asked)
        suits = (usual.setup.settings.rule != "linear") == had_classes
        suits = suits and not usual.setup.learner.is_surface
        return Opened(prepare(source, {**asked, **learner}) if suits else usual)

    choosing_class(lab, make, {}, partial(show_other_data, lab), quick=True)


def open_first_problem(lab: Lab) -> None:
    lab.start(show_other_data(lab, Opened(first_problem.first_problem())))


def open_picker(lab: Lab) -> None:
    items = [
        Item(
            name,
            partial(unless_unsaved, lab, "Open", partial(open_built_in, lab, name)),
            [(about, "dim")],
            about=CREDITS.get(name, ""),
        )
        for name, about in ABOUT.items()
    ]
    files = [key for key in lab.keys if "O" in key.names]  # only on the user's own machine
    items[:0] = [Item("A file…", partial(key.action, lab), [(key.help, "dim")]) for key in files]
    first = partial(unless_unsaved, lab, "Open", partial(open_first_problem, lab))
    items[len(files) : len(files)] = [
        Item("Type in a problem…", partial(ask_problem, lab), [(TYPE_IN, "dim")]),
        Item(first_problem.NAME, first, [("The problem that the app opens on", "dim")]),
    ]
    name = lab.run.experiment.name.lower()
    at = next((k for k, item in enumerate(items) if item.label == name), 0)
    lab.dialogs.append(Menu("Data", lambda: items, at, width=76))
