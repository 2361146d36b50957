"""The top two lines: the experiment, the position, and the conventions in force."""

from perceptron_lab.explain.symbols import Line, conventions, rate
from perceptron_lab.text import count
from perceptron_lab.ui.canvas import Canvas
from perceptron_lab.ui.job import SPEEDS
from perceptron_lab.ui.lab import Lab

ENDINGS = {"converged": "right", "classified": "right", "diverged": "wrong"}


def speed_text(lab: Lab) -> str:
    return f"{speed:,}/s" if (speed := SPEEDS[lab.jobs.speed]) else "flat out"


def status(lab: Lab) -> Line:
    if lab.jobs.is_playing:
        return [(f"running {speed_text(lab)}", "changed")]
    if lab.jobs.current and not lab.jobs.current.brief:
        return [(lab.jobs.current.doing + lab.jobs.current.clock, "changed")]
    if ending := lab.run.ending:
        past = "past " * (ending.step < lab.run.state.step and ending.status == "limit")
        return [(past + ending.status, ENDINGS.get(ending.status, "negative"))]
    return [("paused", "dim")]


def draw(area: Canvas, lab: Lab) -> None:
    run, state, bar = lab.run, lab.run.state, area.row(0)
    bar.tint("bar")
    learner, dot = run.setup.settings.learner, (" · ", "faint")
    step: Line = [(f"step {state.step}", "strong"), dot, *status(lab)]
    counts = [(f"epoch {state.epoch:,}", "text"), dot, step[0], dot]
    counts += [(count(state.updates, "update"), "text"), *step[1:]]
    brief = learner.replace("gradient ", "").replace("multilayer ", "")
    for right, called, room in (counts, learner, 40), (step, learner, 24), (step, brief, 14):
        left = [(bar.cut(run.experiment.name, room), "key"), dot, (called, "text")]
        left += [dot, (rate(run.setup), "text")]
        if bar.length(left) + bar.length(right) + 4 <= bar.width:
            break
    bar.part(0, 0, bar.width - bar.length(right) - 3).write(1, 0, left)
    bar.write_right(0, right, 1)

    modes: Line = [("pinned", "pinned"), dot] * bool(lab.viewing.pinned)
    if lab.quiz.predicting or lab.quiz.score.asked:
        modes += [(f"score {lab.quiz.score.right}/{lab.quiz.score.asked}", "vector"), dot]
    rules = conventions(run.setup)
    line = " · ".join(rules)
    if area.length(line) + area.length(modes) > area.width - 2:
        line = ", ".join(rules).replace(" = ", "=").replace(" loss", "")
    if area.length(line) + area.length(modes) <= area.width - 1:
        area.write_right(1, modes[:-1], 1)
    area.write(1, 1, [(line, "dim")])
