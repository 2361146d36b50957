"""The top two lines: the experiment, the position, and the conventions in force."""

from perceptron_lab.explain.symbols import Line, conventions, rate
from perceptron_lab.text import count, exact
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.job import speed_text
from perceptron_lab.ui.lab import Lab

HEIGHT = 2
ENDING_INKS = {"converged": "right", "classified": "right", "diverged": "wrong"}
DOT = (" · ", "faint")
# The conventions that nearly every book shares.
COMMON = ("labels 0/1", "bias x₀ = 1", "given order", "squared loss")


def status(lab: Lab) -> Line:
    """Say what the run is doing, or how it has ended."""
    jobs, run = lab.jobs, lab.run
    if jobs.is_playing:
        return [(f"running {speed_text(jobs.speed)}", "changed")]
    if jobs.long_job:
        return [(jobs.long_job.doing + jobs.long_job.clock, "changed")]
    if lab.viewing.stage:
        number, _ = lab.viewing.stage
        if number > run.state.step:
            return [(f"inside step {number}", "changed")]
    if ending := run.ending:
        past = "past " if ending.step < run.state.step and ending.status == "limit" else ""
        return [(past + ending.status, ENDING_INKS.get(ending.status, "negative"))]
    return [("paused", "dim")]


def draw(area: Canvas, lab: Lab) -> None:
    draw_position(area.row(0), lab)
    draw_conventions(area.row(1), lab)


def draw_title(bar: Canvas, title: str) -> None:
    """Draw a lesson's title over a page of text, which has no experiment to describe."""
    bar.tint("bar")
    bar.write(1, 0, [(bar.cut(title, bar.width - 2), "key")])


def draw_position(bar: Canvas, lab: Lab) -> None:
    """Draw the experiment at the left and the position at the right, as fully as both fit."""
    run, state, settings = lab.run, lab.run.state, lab.run.setup.settings
    step, doing = (f"step {state.step}", "strong"), status(lab)
    short_position = [step, DOT, *doing]
    position = [(f"epoch {state.epoch:,}", "text"), DOT, step, DOT]
    position += [(count(state.updates, "update"), "text"), DOT, *doing]
    short_learner = settings.learner.replace("gradient ", "").replace("multilayer ", "")
    alpha = rate(run.setup)
    short_alpha = f"α falls from {exact(settings.alpha)}" if settings.decay else alpha
    for name_width, learner, its_alpha, right in (
        (40, settings.learner, alpha, position),
        (24, settings.learner, alpha, short_position),
        (14, short_learner, alpha, short_position),
        (14, short_learner, short_alpha, short_position),
        (8, short_learner, short_alpha, short_position),
        (8, short_learner, "α falls" if settings.decay else alpha, short_position),
    ):
        left = [(bar.cut(run.experiment.name, name_width), "key")]
        if not lab.hides("learner"):
            left += [DOT, (learner, "text"), DOT, (its_alpha, "text")]
        if bar.length(left) + bar.length(right) + 4 <= bar.width:
            break
    bar.tint("bar")
    bar.part(0, 0, bar.width - bar.length(right) - 3).write(1, 0, left)
    bar.write_right(0, right, 1)


def draw_conventions(row: Canvas, lab: Lab) -> None:
    """List the conventions. If they do not all fit, the common ones are left out."""
    score, setup = lab.quiz.score, lab.run.setup
    modes: Line = [("pinned", "pinned"), DOT] if lab.viewing.pinned else []
    if lab.quiz.predicting or score.asked:
        modes += [(f"score {score.right}/{score.asked}", "vector"), DOT]
    row.write_right(0, modes[:-1], 1)
    if lab.hides("conventions"):
        return
    every = conventions(setup)
    if every and setup.learner.averaged:
        every.append("averaged")
    unusual = [each for each in every if each not in COMMON]
    forms = []
    for listed in every, unusual:
        forms += [" · ".join(listed), ", ".join(listed).replace(" = ", "=")]
    area = row.part(0, 0, row.width - row.length(modes))
    fitting = (form for form in forms if area.length(form) <= area.width - 2)
    area.write(1, 0, [(next(fitting, forms[-1]), "dim")])
