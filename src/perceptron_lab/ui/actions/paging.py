"""Putting a lesson's page on the screen, and playing its moves."""

from perceptron_lab import limits
from perceptron_lab.lessons.moves import Move
from perceptron_lab.saved.loading import Opened
from perceptron_lab.ui.actions import staging
from perceptron_lab.ui.actions.switching import QUICK, first_view, show
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.state import Editor, Viewpoint
from perceptron_lab.ui.tutor import Tutor
from perceptron_lab.views.catalogue import VIEWS
from perceptron_lab.work import Background, Work


def open_page(lab: Lab, tutor: Tutor, at: int, afresh: bool = False) -> Work[None]:
    """A page that sets nothing up goes on with what is there, unless it is begun afresh."""
    pages, page = tutor.lesson.pages, tutor.lesson.pages[at]
    first = max((k for k in range(at + 1) if pages[k].start), default=0) if afresh else at
    if start := pages[first].start:
        experiment = yield from Background(start.experiment, start.cells <= QUICK).wait()
        yield from show(lab, Opened(experiment))
        lab.viewing, lab.editor = Viewpoint(digits=lab.viewing.digits), Editor()
        lab.viewing.view = first_view(experiment.setup)
        lab.saving.unsaved = False
    tutor.at, tutor.done, tutor.moves_played = at, False, 0
    tutor.asked_before, lab.quiz.predicting = lab.quiz.score.asked, page.predict > 0
    lab.viewing.focus = lab.editor.carried = lab.quiz.question = None
    for k, passed in enumerate(pages[first : at + 1], first):
        lab.viewing.zoomed = passed.zoom
        if passed.view:
            yield from play(lab, Move("view", view=passed.view))
        if passed.step:
            yield from lab.run.go(passed.step, to_end=passed.step == limits.STEPS)
        if passed.stage:
            yield from play(lab, Move("stage", passed.stage))
        for move in passed.moves if k < at else ():
            yield from play(lab, move)


def play(lab: Lab, move: Move) -> Work[None]:
    run, viewing = lab.run, lab.viewing
    if move.kind == "zoom":
        viewing.zoomed = not viewing.zoomed
    elif move.kind == "view":
        viewing.view = move.view if VIEWS[move.view].suits(run.setup) else viewing.view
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
