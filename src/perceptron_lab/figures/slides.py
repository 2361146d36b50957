"""What goes on a figure: a scene, a title, and the update in mathematics."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.errors import InputError
from perceptron_lab.explain.rule import rule_formula
from perceptron_lab.explain.symbols import in_ascii, plain, unit_name
from perceptron_lab.formulas.notation import LATEX, numeral
from perceptron_lab.rules.layout import Unit
from perceptron_lab.run.run import Run
from perceptron_lab.text import clean, number
from perceptron_lab.views.catalogue import VIEWS, scene_of
from perceptron_lab.views.scene import Scene
from perceptron_lab.views.subject import Room, Subject
from perceptron_lab.work import Work

ROOM = Room(92, 22, detail=30)
MOST_FRAMES = 40
FILM_DETAIL = 6  # less than a still figure's, since there are many frames
MOST_WEIGHTS_SHOWN = 4
Choices = Callable[[Subject], Subject]  # adds what the viewer has chosen, such as a pinned run


class Slide(NamedTuple):
    """All that one figure shows."""

    scene: Scene
    room: Room
    title: str
    place: str  # in the run
    mathematics: list[str]  # in LaTeX


def slide_of(
    run: Run, view: str, choices: Choices = lambda subject: subject, detail: float = ROOM.detail
) -> Slide:
    """Work out a figure of the run at its present step."""
    if view not in VIEWS:
        raise InputError(f"“{clean(view)[:40]}” is not one of the views: {', '.join(VIEWS)}.")
    room = Room(ROOM.columns, max(ROOM.rows, VIEWS[view].rows_wanted(run.setup)), detail)
    subject = choices(Subject.of(run, room))
    scene = scene_of(view, subject)
    if not scene.panels:
        reason = "".join(map(plain, scene.text))
        raise InputError(f"The view “{view}” has nothing to show. {reason}")
    step = subject.moment.step.number if subject.moment else run.state.step
    place = ", ".join(filter(None, [f"step {step:,}", scene.caption]))
    title = f"{VIEWS[view].title}: {run.setup.settings.learner} on {run.experiment.name}"
    formulas = [rule_formula(run.setup, LATEX), update_in_numbers(subject)]
    return Slide(scene, room, title, place, [formula for formula in formulas if formula])


def unit_to_show(subject: Subject) -> Unit:
    """Return the stage's unit, or the chosen one, or else the last whose weights have changed."""
    layout, w, earlier = subject.setup.layout, subject.w, subject.earlier_w
    if subject.moment and subject.moment.stage:
        return subject.moment.stage.unit
    if subject.unit is not None:
        return layout.units[subject.unit]
    if earlier is not None and (w != earlier).any():
        return layout.unit_of(int(np.flatnonzero(w != earlier)[-1]))
    return layout.units[-1]


def update_in_numbers(subject: Subject) -> str:
    """Write in LaTeX a unit's first few weights before this step, their change, and the result."""
    setup, w, earlier, moment = subject.setup, subject.w, subject.earlier_w, subject.moment
    layout, learner, settings = setup.layout, setup.learner, setup.settings
    unit = unit_to_show(subject)
    first = 1 if layout.has_bias and not settings.x0 else 0

    def written(values: Floats) -> str:
        texts = [numeral(number(value, 4), LATEX) for value in values[first:][:MOST_WEIGHTS_SHOWN]]
        more = [r"\ldots"] if len(values) - first > len(texts) else []
        return "(" + r",\ ".join([re.sub("^-", "{-}", text) for text in texts] + more) + ")"

    owner = in_ascii(unit_name(layout.sizes, unit.layer, unit.number))
    name = "w" if layout.is_single else f"w_{{{owner[0]}_{{{owner[1:]}}}}}".replace("_{}", "")
    new = w[unit.weights]
    if earlier is None or (earlier[unit.weights] == new).all():
        return f"{name} = {written(new)}"
    change = written(new - earlier[unit.weights])
    is_product = learner.is_plain and settings.batch == 1 and not settings.fixed_bias
    if moment and is_product and not learner.is_surface:
        step = moment.step
        alpha, delta = (numeral(number(v, 4), LATEX) for v in (step.alpha, step.deltas[unit.index]))
        delta = f"({{{delta}}})" if delta.startswith("-") else delta
        change = rf"{alpha} \cdot {written(step.update_inputs(unit))} \cdot {delta}"
    return rf"{name} \leftarrow {written(earlier[unit.weights])} + {change} = {written(new)}"


def film_of(run: Run, view: str, choices: Choices = lambda subject: subject) -> Work[list[Slide]]:
    """Return slides of the run so far: of each update if they are few, or else of some steps."""
    last = run.state.step
    player = run.copy()
    # Halfway between even and geometric spacing, since most happens early in a run.
    steps = np.geomspace(1, last + 1, MOST_FRAMES) / 2 + np.linspace(1, last + 1, MOST_FRAMES) / 2
    slides: list[Slide] = []

    def plain_choices(subject: Subject) -> Subject:
        return replace(choices(subject), moment=subject.moment)

    def add_slide(of: Run) -> None:
        slides.append(slide_of(of, view, plain_choices, FILM_DETAIL))

    yield from player.go(0, judged=False)
    if run.state.updates < MOST_FRAMES:
        while player.state.step < last:
            add_slide(player)
            yield
            if not (yield from player.to_update()):
                break
    else:
        for step in sorted({round(step) - 1 for step in steps} - {last}):
            yield from player.go(step, judged=False)
            add_slide(player)
            yield
    add_slide(run)
    return slides
