"""Putting a lesson's page on the screen, and playing its moves."""

from perceptron_lab import limits
from perceptron_lab.lessons.lesson import Page
from perceptron_lab.lessons.moves import Move
from perceptron_lab.saved.loading import Opened
from perceptron_lab.ui.actions import staging
from perceptron_lab.ui.actions.switching import PREPARING, QUICK, first_view, show
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.state import Editor, Viewpoint
from perceptron_lab.ui.tutor import Tutor
from perceptron_lab.views.catalogue import VIEWS
from perceptron_lab.work import Work


def open_page(lab: Lab, tutor: Tutor, at: int, afresh: bool = False) -> Work[None]:
    """Turn to a page. One that has no experiment of its own goes on with what is on the screen.

    With `afresh`, it is rebuilt from the last page that has one, by playing the pages between.
    """
    pages = tutor.lesson.pages
    first = max((k for k in range(at + 1) if pages[k].start), default=0) if afresh else at
    if start := pages[first].start:
        experiment = yield from lab.jobs.in_background(
            PREPARING, start.experiment, quick=start.cells <= QUICK
        )
        yield from show(lab, Opened(experiment))
        lab.viewing = Viewpoint(first_view(experiment.setup), digits=lab.viewing.digits)
        lab.editor = Editor()
        lab.saving.has_unsaved_points = False
    tutor.page_index = at
    tutor.done = False
    tutor.moves_played = 0
    tutor.asked_before = lab.quiz.score.asked
    lab.quiz.predicting = pages[at].predict > 0
    lab.quiz.question = None
    lab.set_focus(None)
    for page in pages[first:at]:
        yield from set_scene(lab, page)
        for move in page.moves:
            yield from play(lab, move)
    yield from set_scene(lab, pages[at])


def set_scene(lab: Lab, page: Page) -> Work[None]:
    """Go to the view, step and stage that a page opens on."""
    lab.viewing.zoomed = page.zoom
    if page.view:
        yield from play(lab, Move("view", view=page.view))
    if page.step:
        yield from lab.run.go(page.step, to_end=page.step == limits.STEPS)
    if page.stage:
        yield from play(lab, Move("stage", page.stage))


def play(lab: Lab, move: Move) -> Work[None]:
    """Make one of a page's moves."""
    run, viewing = lab.run, lab.viewing
    if move.kind == "zoom":
        viewing.zoomed = not viewing.zoomed
    elif move.kind == "view":
        if VIEWS[move.view].suits(run.setup):
            viewing.view = move.view
    elif move.kind == "stage":
        for _ in range(move.number):
            if not (moment := staging.upcoming(lab)):
                break
            yield from staging.show(lab, moment)
            yield
    elif len(run.setup.data):
        viewing.stage = None
        yield from travel(lab, move)


def travel(lab: Lab, move: Move) -> Work[None]:
    """Make a move along the time line."""
    run = lab.run
    match move.kind:
        case "go":
            yield from run.go(move.number)
        case "step":
            yield from run.go(run.state.step + move.number)
        case "epoch":
            yield from run.to_epoch(run.state.epochs_done + move.number)
        case "finish" if not run.ending:
            yield from run.finish()
        case "update":
            for _ in range(move.number):
                yield from run.to_update()
        case "batch":
            for _ in range(move.number):
                if step := run.step(run.state.step + 1):
                    term, terms = step.term
                    yield from run.go(step.number + terms - term)
                yield
