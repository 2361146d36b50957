"""The top two lines: the experiment, the position, and the conventions in force."""

from perceptron_lab.explain.symbols import Line, conventions, rate
from perceptron_lab.text import count, exact
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.job import SPEEDS
from perceptron_lab.ui.lab import Lab

HEIGHT = 2
ENDINGS = {"converged": "right", "classified": "right", "diverged": "wrong"}
DOT = (" · ", "faint")
COMMON = ("labels 0/1", "bias x₀ = 1", "given order", "squared loss")


def speed_text(lab: Lab) -> str:
    return f"{speed:,}/s" if (speed := SPEEDS[lab.jobs.speed]) else "flat out"


def status(lab: Lab) -> Line:
    if lab.jobs.is_playing:
        return [(f"running {speed_text(lab)}", "changed")]
    if lab.jobs.current and not lab.jobs.current.brief:
        return [(lab.jobs.current.doing + lab.jobs.current.clock, "changed")]
    if (stage := lab.viewing.stage) and stage[0] > lab.run.state.step:
        return [(f"inside step {stage[0]}", "changed")]
    if ending := lab.run.ending:
        past = "past " if ending.step < lab.run.state.step and ending.status == "limit" else ""
        return [(past + ending.status, ENDINGS.get(ending.status, "negative"))]
    return [("paused", "dim")]


def draw(area: Canvas, lab: Lab) -> None:
    draw_position(area.row(0), lab)
    draw_conventions(area.row(1), lab)


def draw_title(bar: Canvas, title: str) -> None:
    """Over a page of text, which has no experiment to describe."""
    bar.tint("bar")
    bar.write(1, 0, [(bar.cut(title, bar.width - 2), "key")])


def draw_position(bar: Canvas, lab: Lab) -> None:
    run, state, learner = lab.run, lab.run.state, lab.run.setup.settings.learner
    bar.tint("bar")
    step: Line = [(f"step {state.step}", "strong"), DOT, *status(lab)]
    counts = [(f"epoch {state.epoch:,}", "text"), DOT, step[0], DOT]
    counts += [(count(state.updates, "update"), "text"), *step[1:]]
    brief = learner.replace("gradient ", "").replace("multilayer ", "")
    alpha = brief_alpha = rate(run.setup)
    if run.setup.settings.decay:
        brief_alpha = f"α falls from {exact(run.setup.settings.alpha)}"
    for right, called, its_alpha, room in (
        (counts, learner, alpha, 40),
        (step, learner, alpha, 24),
        (step, brief, alpha, 14),
        (step, brief, brief_alpha, 14),
    ):
        left = [(bar.cut(run.experiment.name, room), "key")]
        if not lab.hides("learner"):
            left += [DOT, (called, "text"), DOT, (its_alpha, "text")]
        if bar.length(left) + bar.length(right) + 4 <= bar.width:
            break
    bar.part(0, 0, bar.width - bar.length(right) - 3).write(1, 0, left)
    bar.write_right(0, right, 1)


def draw_conventions(row: Canvas, lab: Lab) -> None:
    """If they do not all fit, the ones that nearly every book shares give way."""
    score = lab.quiz.score
    modes: Line = [("pinned", "pinned"), DOT] if lab.viewing.pinned else []
    if lab.quiz.predicting or score.asked:
        modes += [(f"score {score.right}/{score.asked}", "vector"), DOT]
    row.write_right(0, modes[:-1], 1)
    rules = [] if lab.hides("conventions") else conventions(lab.run.setup)
    rules += ["averaged"] if rules and lab.run.setup.learner.averaged else []
    unusual = [rule for rule in rules if rule not in COMMON]
    forms = " · ".join(rules), ", ".join(rules).replace(" = ", "="), " · ".join(unusual)
    room = row.part(0, 0, row.width - row.length(modes))
    fitting = (form for form in forms if row.length(form) <= room.width - 2)
    room.write(1, 0, [(next(fitting, ", ".join(unusual).replace(" = ", "=")), "dim")])
