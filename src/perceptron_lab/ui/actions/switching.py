"""From one experiment to another, and out of the app, without losing the user's work."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from perceptron_lab.data.classes import WhichClass
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.options import Asked
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.run.run import Run
from perceptron_lab.saved.loading import Opened
from perceptron_lab.ui.dialogs.dialog import Item, Menu, confirmation
from perceptron_lab.ui.lab import Lab
from perceptron_lab.views.catalogue import VIEWS
from perceptron_lab.work import Work

T = TypeVar("T")
PREPARING = "Preparing the data"
QUICK = 50_000  # cells, up to which an experiment is set up between two frames


def first_view(setup: Setup) -> str:
    return "weights" if setup.learner.is_surface else "plot"


def show(lab: Lab, opened: Opened) -> Work[None]:
    """Put an experiment on the screen, and go to its step."""
    old, lab.run = lab.run.setup, Run(opened.experiment)
    new = lab.run.setup
    if new.data.inputs != old.data.inputs:
        lab.viewing.features_shown = None
    if len(new.settings.weights) != len(old.settings.weights):
        lab.viewing.weights_shown = None
    lab.viewing.view = (
        lab.viewing.view
        if VIEWS[lab.viewing.view].suits(new) and len(new.data)
        else first_view(new)
    )
    lab.viewing.focus = lab.editor.carried = lab.quiz.question = lab.jobs.chore = None
    lab.viewing.row = lab.viewing.column = 0
    lab.viewing.weight = new.problem.shown_weights[0]
    if new.learner.is_surface != old.learner.is_surface:
        lab.viewing.view = first_view(new)
    lab.viewing.stage = lab.viewing.unit = None
    notes = " ".join(opened.experiment.notes).replace("--no-scale", "The setting “scale”")
    lab.message = [(notes, "changed")] if notes else []
    return lab.run.go(opened.step, opened.applied)


def choosing_class(
    lab: Lab, make: Callable[[Asked], T], asked: Asked, then: Callable[[T], Work[None]], quick: bool
) -> None:
    """Make something from settings, off the screen's thread, asking for the class if need be."""

    def again(name: str) -> Callable[[], None]:
        return lambda: choosing_class(lab, make, {**asked, "positive": name}, then, quick)

    def work() -> Work[None]:
        try:
            made = yield from lab.jobs.in_background(PREPARING, partial(make, asked), quick)
        except WhichClass as which:
            if len(which.classes) > 1000:
                raise
            items = [Item(name, again(name)) for name in which.classes]
            lab.dialogs.append(Menu("Which class has f = 1, against the rest?", lambda: items))
        except MemoryError:
            raise InputError("There is not enough memory for these data.") from None
        else:
            yield from then(made)

    lab.start(work(), "opening")


def unless_unsaved(lab: Lab, verb: str, go_on: Callable[[], None]) -> None:
    """Asks about points. Other work stays in a draft, so it asks only if drafts cannot be kept."""
    at_risk = lab.saving.unsaved or (lab.saving.drafts_fail and lab.has_unsaved_work)
    will_be_saved = (
        lab.saving.visit == lab.saving.visit_saved_on_exit and not lab.saving.drafts_fail
    )
    if not at_risk or will_be_saved:
        return go_on()

    def give_up() -> None:
        lab.saving.given_up = lab.run.experiment
        go_on()

    changed = "edited the data" if lab.saving.unsaved else "changed the experiment"
    text = f"You have {changed}, and not saved it. To save, go back and press S."
    lab.stop()
    question = confirmation(
        f"{verb} without saving?", text, f"{verb}, and lose the edits", give_up, "Go back"
    )
    question.asks_to_quit = verb == "Quit"
    return lab.dialogs.append(question)


def leave(lab: Lab) -> None:
    is_writing = lab.jobs.current and lab.jobs.current.doing == "writing"
    writing = "A file is still being written, and would be left as it was." if is_writing else ""
    close = partial(unless_unsaved, lab, "Quit", partial(setattr, lab, "closed", True))
    if not (warning := f"{lab.quit_warning()} {writing}".strip()):
        return close()
    question = confirmation("Quit now?", warning, "Quit", close, "Go back")
    question.asks_to_quit = True
    return lab.dialogs.append(question)


def show_other_data(lab: Lab, opened: Opened) -> Work[None]:
    lab.saving.unsaved, lab.tutor, lab.saving.visit = False, None, lab.saving.visit + 1
    lab.saving.as_saved = opened.experiment
    return show(lab, opened)
