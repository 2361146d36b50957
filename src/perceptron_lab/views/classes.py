"""Examples by their class, and the region that a learner gives to each class."""

from dataclasses import replace
from math import log

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules import hypothesis
from perceptron_lab.text import number
from perceptron_lab.views.fields import contours, finite
from perceptron_lab.views.scene import Examples, Kind, Shading
from perceptron_lab.views.spans import Span
from perceptron_lab.views.subject import Room
from perceptron_lab.views.tints import PROBABILITIES, REGIONS

SHAPES = ("ring", "disc", "triangle", "square", "diamond", "nabla", "star", "box", "delta", "plus")
LOG_ODDS = [log(k / (6 - k)) for k in range(1, 6)]  # where h = 1/6, 2/6, …
JUST_ABOVE_ZERO = 1e-300


def kinds_of(setup: Setup) -> list[Kind]:
    classes = setup.data.classes
    if not classes:
        return [Kind("disc", "positive")]
    if not classes.unit_each:
        briefs = f"f={number(setup.low)}", "f=1"
        names = briefs if classes.names[1] == "1" else classes.names
        return list(map(Kind, SHAPES, ("negative", "positive"), names, briefs))
    inks = [f"class{k % len(REGIONS)}" for k in range(len(classes.names))]
    if len(classes.names) > 4 and all(len(n) == 1 and n.isascii() for n in classes.names):
        return list(map(Kind, classes.names, inks))  # each is its own name, and needs no legend
    return [
        Kind(SHAPES[(k + k // len(SHAPES)) % len(SHAPES)], ink, name, name[:5])
        for k, (name, ink) in enumerate(zip(classes.names, inks, strict=True))
    ]


def is_crowd(room: Room, count: int) -> bool:
    return count > max(room.columns * room.rows // 2, 400)


def leans(setup: Setup, z: Floats) -> Floats:
    """For two classes: how far z is past the value at which the class changes."""
    return finite(hypothesis.leans(setup.problem, z[-1]))


def leads(z: Floats) -> Floats:
    """For each class: how far its z is above the greatest of the others."""
    z = finite(z)
    second, first = np.sort(z, axis=0)[-2:]
    return np.asarray(z - np.where(z == first, second, first))


def two_sides(setup: Setup) -> tuple[list[float], list[str]]:
    """Levels of the lean, and their tints: the side where h is 1, or how near h is to 1."""
    if setup.learner.gives_probability:
        return LOG_ODDS, list(PROBABILITIES)
    takes_ties = setup.settings.tie == "positive" and float(
        hypothesis.outputs(setup.problem, np.zeros(1))[0]
    )
    return [0.0 if takes_ties else JUST_ABOVE_ZERO], ["base", "side"]


def region_tints(count: int) -> list[str]:
    return [f"region{k % len(REGIONS)}" for k in range(count)]


def regions(setup: Setup, z: Floats, across: Span, up: Span) -> list[Shading]:
    """`z` has a field for each output unit."""
    if setup.has_two_classes:
        meaning = "h=1" if setup.learner.has_discrete_h else "h high"
        return [Shading(leans(setup, z), across, up, *two_sides(setup), meaning)]
    pairs = list(zip(leads(z), region_tints(len(z)), strict=True))
    return [  # the first class is drawn last, since it wins ties
        Shading(lead, across, up, [0], ["", tint]) for lead, tint in pairs[::-1] if lead.max() >= 0
    ]


def boundary(setup: Setup, z: Floats, across: Span, up: Span) -> Floats:
    if setup.has_two_classes:
        return contours(leans(setup, z), across, up)
    return np.concatenate([contours(lead, across, up) for lead in leads(z)])


def examples(setup: Setup, room: Room, rows: Ints, places: Floats, z: Floats | None) -> Examples:
    """These rows at these places. With their z, the wrong ones are told from the right."""
    data = setup.data
    classes = data.class_numbers[rows] if data.classes else np.zeros(len(rows), np.int64)
    found = Examples(places[:, 0], places[:, 1], classes, kinds_of(setup))
    found = replace(found, is_crowd=is_crowd(room, len(rows)))
    if z is None or not data.classes or not len(rows):
        return found
    if setup.has_two_classes:
        levels, tints = two_sides(setup)
        sides = np.searchsorted(levels, leans(setup, z), side="right")
    else:
        tints, sides = region_tints(len(z)), hypothesis.classes(z)
    wrong = hypothesis.mistakes(setup.problem, z, setup.problem.F[rows].T)
    return replace(found, wrong=wrong, tints=tints, sides=sides)
