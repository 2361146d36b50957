"""Examples by their class, and the region that a learner gives to each class."""

from dataclasses import replace
from math import log

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules import hypothesis
from perceptron_lab.text import brief_names, number
from perceptron_lab.views.fields import contours, finite
from perceptron_lab.views.scene import ClassStyle, Examples, Shading
from perceptron_lab.views.spans import Span
from perceptron_lab.views.subject import Room
from perceptron_lab.views.tints import PROBABILITIES, REGIONS

SHAPES = ("ring", "disc", "triangle", "square", "diamond", "nabla", "star", "box", "delta", "plus")
LOG_ODDS = [log(k / (6 - k)) for k in range(1, 6)]  # where h = 1/6, 2/6, …
JUST_ABOVE_ZERO = 1e-300


def class_styles_of(setup: Setup) -> list[ClassStyle]:
    """Return how the examples of each class are drawn."""
    classes = setup.data.classes
    if not classes:
        return [ClassStyle("disc", "positive")]
    if not classes.unit_each:
        labels = f"f={number(setup.low)}", "f=1"
        names = labels if classes.names[1] == "1" else classes.names
        return list(map(ClassStyle, SHAPES, ("negative", "positive"), names, labels, strict=False))
    inks = [f"class{k % len(REGIONS)}" for k in range(len(classes.names))]
    if len(classes.names) > 4 and all(len(n) == 1 and n.isascii() for n in classes.names):
        # Each is drawn as its own name, and needs no legend.
        return list(map(ClassStyle, classes.names, inks, strict=True))
    briefs = brief_names(classes.names)
    return [
        ClassStyle(SHAPES[(k + k // len(SHAPES)) % len(SHAPES)], inks[k], name, briefs[k][:5])
        for k, name in enumerate(classes.names)
    ]


def is_crowd(room: Room, count: int) -> bool:
    """Whether so many examples would hide one another, and the lines beneath them."""
    return count > max(room.columns * room.rows // 2, 400)


def decision_values(setup: Setup, z: Floats) -> Floats:
    """For two classes, return how far z is past the value at which the class changes."""
    return finite(hypothesis.decision_values(setup.problem, z[-1]))


def leads(z: Floats) -> Floats:
    """For each class, return how far its z is above the greatest of the others."""
    z = finite(z)
    second, first = np.sort(z, axis=0)[-2:]
    return np.asarray(z - np.where(z == first, second, first))


def two_sides(setup: Setup) -> tuple[list[float], list[str]]:
    """Return levels of `decision_values`, and tints that show where h is 1, or is near to 1."""
    if setup.learner.gives_probability:
        return LOG_ODDS, list(PROBABILITIES)
    h_at_zero = hypothesis.outputs(setup.problem, np.zeros(1))[0]
    tie_is_positive = setup.settings.tie == "positive" and h_at_zero != 0
    return [0.0 if tie_is_positive else JUST_ABOVE_ZERO], ["base", "side"]


def region_tints(count: int) -> list[str]:
    return [f"region{k % len(REGIONS)}" for k in range(count)]


def regions(setup: Setup, z: Floats, across: Span, up: Span) -> list[Shading]:
    """Shade the region of each class. `z` has a field for each output unit."""
    if setup.has_two_classes:
        meaning = "h=1" if setup.learner.has_discrete_h else "h high"
        return [Shading(decision_values(setup, z), across, up, *two_sides(setup), meaning)]
    pairs = list(zip(leads(z), region_tints(len(z)), strict=True))
    return [  # the first class is drawn last, since it wins ties
        Shading(lead, across, up, [0], ["", tint]) for lead, tint in pairs[::-1] if lead.max() >= 0
    ]


def boundary(setup: Setup, z: Floats, across: Span, up: Span) -> Floats:
    """Return the path along which the class changes."""
    if setup.has_two_classes:
        return contours(decision_values(setup, z), across, up)
    return np.concatenate([contours(lead, across, up) for lead in leads(z)])


def examples(setup: Setup, room: Room, rows: Ints, places: Floats, z: Floats | None) -> Examples:
    """Return a mark for these rows at these places.

    If their z is given, it shows the wrong ones.
    """
    data = setup.data
    classes = data.class_numbers[rows] if data.classes else np.zeros(len(rows), np.int64)
    xs, ys = places.T
    found = Examples(xs, ys, classes, class_styles_of(setup), is_crowd=is_crowd(room, len(rows)))
    if z is None or not data.classes or not len(rows):
        return found
    if setup.has_two_classes:
        levels, tints = two_sides(setup)
        sides = np.searchsorted(levels, decision_values(setup, z), side="right")
    else:
        tints, sides = region_tints(len(z)), hypothesis.classes(z)
    wrong = hypothesis.mistakes(setup.problem, z, setup.problem.F[rows].T)
    return replace(found, wrong=wrong, tints=tints, sides=sides)
