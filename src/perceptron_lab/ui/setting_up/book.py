"""“My book says…”: the usual forms of the rule, and the settings that match each."""

from functools import partial
from typing import NamedTuple

from perceptron_lab.errors import InputError
from perceptron_lab.experiment.changing import replace_settings
from perceptron_lab.experiment.options import Asked, read_settings
from perceptron_lab.experiment.settings import PERCEPTRONS
from perceptron_lab.ui.actions.configuring import KEPT, present_experiment, start_again
from perceptron_lab.ui.dialogs.dialog import Item, Menu
from perceptron_lab.ui.lab import Lab


class BookForm(NamedTuple):
    """One way in which books write the rule."""

    update: str
    given: str  # what the book says about its labels, ties or bias
    settings: str  # as name=value, between commas
    about: str


DIFFERENCE, SIGNED = "w ← w + α·(y − h)·x", "if y·z ≤ 0: w ← w + α·y·x"
# fmt: off
FORMS = [
    BookForm(DIFFERENCE, "y is 0 or 1; h = 1 if z ≥ 0", "rule=perceptron,labels=01",
             "The perceptron rule. A book's y or t is f here, and its η is α."),
    BookForm(DIFFERENCE, "y is 0 or 1; h = 1 if z > 0", "rule=perceptron,labels=01,tie=negative",
             "The same, but z = 0 gives h = 0."),
    BookForm(DIFFERENCE, "y is ±1; h = 1 if z ≥ 0", "rule=perceptron,labels=pm1",
             "With these labels, y − h is 2 or −2 on a mistake."),
    BookForm(DIFFERENCE, "y is ±1; h = 1 if z > 0", "rule=perceptron,labels=pm1,tie=negative",
             "The same, but z = 0 gives h = −1."),
    BookForm(SIGNED, "y is ±1; b ← b + α·y", "rule=signed",
             "The form that most courses use. z = 0 is a mistake, and the bias b is w₀."),
    BookForm(SIGNED, "y is ±1; no bias", "rule=signed,x0=0",
             "The boundary passes through the origin."),
    BookForm("if h ≠ y: w ← w + α·y·x", "y is ±1; h = 1 if z ≥ 0",
             "rule=perceptron,labels=pm1,delta=f if h != f else 0",
             "z = 0 gives h = 1, so it is a mistake only if y is −1."),
    BookForm(DIFFERENCE, "h = 1 if w·x ≥ θ; θ learns", "rule=perceptron,labels=01,x0=-1",
             "The threshold θ is the weight w₀, whose input is −1."),
    BookForm(DIFFERENCE, "h = 1 if w·x ≥ θ; θ is fixed",
             "rule=perceptron,labels=01,x0=-1,fixed_bias=yes",
             "The threshold θ is w₀. Type it with the other weights: w."),
    BookForm("if y·z ≤ 1: w ← w + α·y·x", "y is ±1; with a margin", "rule=signed,margin=1",
             "It also learns from rows that are right, but near the boundary."),
    BookForm("if y·z ≤ 0: count ← count + y", "the dual form", "rule=signed,kernel=dot",
             "Each row has a count. The setting “kernel” takes other kernels."),
    BookForm("w ← w + α·y·x", "Hebb's rule", "rule=hebb",
             "Every row is learnt, whether h was right or wrong."),
    BookForm("w ← w + y·x·(1 − y·z)/|x|²", "passive-aggressive, MIRA", "rule=passive-aggressive",
             "The least step that gives the row a margin of 1."),
    BookForm(DIFFERENCE, "h = z: delta rule, LMS, Adaline", "rule=linear",
             "There is no threshold. One update for each row."),
    BookForm("w ← w + α·Σ (y − h)·x", "h = z: batch descent", "rule=linear,batch=all",
             "One update for each pass over the rows."),
    BookForm("w ← w − α/m·Σ (h − y)·x", "h = z: batch descent, mean",
             "rule=linear,batch=all,mean=yes", "The sum is divided by m, the number of rows."),
    BookForm("w ← w + α·(y − h)·h·(1 − h)·x", "h = σ(z): squared loss",
             "rule=sigmoid,loss=squared", "h·(1 − h) is the sigmoid's slope."),
    BookForm(DIFFERENCE, "h = σ(z): logistic regression", "rule=sigmoid,loss=log",
             "With log loss, the sigmoid's slope cancels."),
]
# fmt: on


def settings_of(form: BookForm) -> Asked:
    return read_settings(dict(pair.split("=", 1) for pair in form.settings.split(",")))


def choose(lab: Lab, form: BookForm) -> None:
    """Start again with this form of the rule, on the same data and start weights."""
    wanted = settings_of(form)
    names = {*KEPT, "order"} - {"x0"}
    if (wanted["rule"] in PERCEPTRONS) == (lab.run.setup.settings.rule in PERCEPTRONS):
        names |= {"alpha", "decay"}  # the two rules take steps of the same kind
    if "kernel" in wanted or lab.run.setup.learner.kernel:
        names.remove("weights")  # a kernel's weights belong to rows, and not to features
    asked = present_experiment(lab.run).asked
    kept = {name: value for name, value in asked.items() if name in names}
    said = f"From the start, with {form.update} ({form.given})."
    start_again(lab, replace_settings, {**kept, **wanted}, said)


def list_forms(lab: Lab) -> None:
    if lab.run.setup.learner.is_surface:
        raise InputError("A surface has no examples, and so no rule of this kind. Press F.")
    items = [
        Item(form.update, partial(choose, lab, form), [(form.given, "dim")], about=form.about)
        for form in FORMS
    ]
    lab.ask(Menu("My book says…", lambda: items, width=78))
