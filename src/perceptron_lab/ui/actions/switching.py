"""Changing to another experiment, or quitting, without losing the user's work."""

from collections.abc import Callable
from functools import partial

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

PREPARING = "Preparing the data"
MOST_CLASSES = 1000  # that a menu offers
QUICK = 50_000  # cells, up to which an experiment is set up between two frames


def first_view(setup: Setup) -> str:
    return "weights" if setup.learner.is_surface else "plot"


def show(lab: Lab, opened: Opened) -> Work[None]:
    """Put an experiment on the screen at once, and return the work of going to its step."""
    old = lab.run.setup
    lab.run = Run(opened.experiment)
    new, viewing = lab.run.setup, lab.viewing
    if new.data.inputs != old.data.inputs:
        viewing.features_shown = None
    if len(new.settings.weights) != len(old.settings.weights):
        viewing.weights_shown = None
    is_alike = new.learner.is_surface == old.learner.is_surface
    if not (is_alike and len(new.data) and VIEWS[viewing.view].suits(new)):
        viewing.view = first_view(new)
    lab.set_focus(None)
    lab.quiz.question = None
    lab.jobs.chore = None
    viewing.row = viewing.column = 0
    viewing.weight = new.problem.shown_weights[0]
    viewing.stage = viewing.unit = None
    notes = " ".join(opened.experiment.notes).replace("--no-scale", "The setting “scale”")
    lab.message = [(notes, "changed")] if notes else []
    return lab.run.go(opened.step, opened.applied)


def prepare_then[T](
    lab: Lab, make: Callable[[Asked], T], asked: Asked, then: Callable[[T], Work[None]], quick: bool
) -> None:
    """Make something from settings in the background, and pass it to `then`.

    If the settings must say which class is positive, ask the user and try again.
    """

    def again(name: str) -> Callable[[], None]:
        return lambda: prepare_then(lab, make, {**asked, "positive": name}, then, quick)

    def work() -> Work[None]:
        try:
            made = yield from lab.jobs.in_background(PREPARING, partial(make, asked), quick)
        except WhichClass as which:
            if len(which.classes) > MOST_CLASSES:
                raise
            items = [Item(name, again(name)) for name in which.classes]
            lab.dialogs.append(Menu("Which class has f = 1, against the rest?", lambda: items))
        except MemoryError:
            raise InputError("There is not enough memory for these data.") from None
        else:
            yield from then(made)

    lab.start(work(), "opening")


def unless_unsaved(lab: Lab, verb: str, go_on: Callable[[], None], quits: bool = False) -> None:
    """Go on, but ask first if that would leave edited points unsaved.

    Other work is kept in a draft, so it is asked about only if drafts cannot be written.
    """
    saving = lab.saving
    at_risk = saving.has_unsaved_points or (saving.drafts_fail and lab.has_unsaved_work)
    will_be_saved = saving.visit == saving.visit_saved_on_exit and not saving.drafts_fail
    if not at_risk or will_be_saved:
        go_on()
        return

    def give_up() -> None:
        saving.given_up = lab.run.experiment
        go_on()

    changed = "edited the data" if saving.has_unsaved_points else "changed the experiment"
    text = f"You have {changed}, and not saved it. To save, go back and press S."
    question = confirmation(
        f"{verb} without saving?", text, f"{verb}, and lose the edits", give_up, "Go back"
    )
    question.asks_to_quit = quits
    lab.ask(question)


def leave(lab: Lab) -> None:
    """Quit, but ask first if that would end a class, stop a file or lose some work."""

    def close() -> None:
        lab.closed = True

    close_if_saved = partial(unless_unsaved, lab, "Quit", close, quits=True)
    warning = lab.quit_warning()
    if lab.jobs.current and lab.jobs.current.doing == "writing":
        warning += " A file is still being written, and would be left as it was."
    if warning:
        question = confirmation("Quit now?", warning.strip(), "Quit", close_if_saved, "Go back")
        question.asks_to_quit = True
        lab.dialogs.append(question)
    else:
        close_if_saved()


def show_other_data(lab: Lab, opened: Opened) -> Work[None]:
    """Like `show`, but this begins a new visit, and ends any lesson."""
    lab.tutor = None
    lab.saving.visit += 1
    lab.saving.has_unsaved_points = False
    lab.saving.as_saved = opened.experiment
    return show(lab, opened)
