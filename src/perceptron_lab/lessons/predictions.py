"""Questions about a step, and which slip would explain a wrong answer."""

import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from perceptron_lab.arrays import Flags, Floats
from perceptron_lab.diagnosis.slips import SIGN, Slip, one_of_each, paper_slips
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.explain.rule import h_text, in_symbols, rule_formula
from perceptron_lab.explain.stages import Stage, signal_name
from perceptron_lab.explain.symbols import weight_name
from perceptron_lab.formulas.notation import written
from perceptron_lab.rules.layout import Unit
from perceptron_lab.rules.learner import parse_h
from perceptron_lab.run.step import Step
from perceptron_lab.text import clean, count, listing, number, vector
lazy from perceptron_lab.diagnosis.follow_through import (
    FollowThrough,
    outcomes,
    quantities,
    with_slip,
)

MOST_ASKED = 6  # weights
FEW_ASKED = 3  # which stand for the rest, when there are more than that
UNKNOWN = "unknown"  # the name of a slip that none of ours explains

RELATIVE_TOLERANCE = 2e-4  # a student works from rounded numbers, so their errors add up
VISIBLE_CHANGE = 1e-4  # a smaller change to a weight may be left out
ENOUGH_DECIMALS = 5  # an answer with this many is never sent back for more
CARRIED_DECIMALS = (2, 3, 4)  # to which a student may have rounded h


@dataclass(frozen=True, eq=False)
class Question:
    """Some numbers of a step, for a student to work out."""

    names: list[str]
    answer: Floats
    slips: list[tuple[Floats, Slip]]  # each after the answer that it leads to
    otherwise: str  # what to say when no slip fits
    carried: tuple[Floats, ...] = ()  # the answer as it comes out from a rounded h
    old: Floats | None = None  # the same numbers before the step
    classes: tuple[str, ...] = ()  # if the answer is one of these, `answer` holds its index

    @property
    def answer_text(self) -> str:
        if self.classes:
            return self.classes[int(self.answer[0])]
        return number(self.answer[0]) if len(self.answer) == 1 else vector(self.answer)

    def mark(self, typed: str) -> str | None:
        """What went wrong, or None if it is right. Two decimals will do, if they can tell."""
        slips, wrong_names = self.diagnose(typed)
        if slips:
            return " Or: ".join(slip.words for slip in one_of_each(slips)[:2])
        return f"Check {', '.join(wrong_names)}. {self.otherwise}" if wrong_names else None

    def slip_name(self, typed: str) -> str | None:
        """A few words to group wrong answers by, such as "sign reversed"; None if it is right."""
        slips, wrong_names = self.diagnose(typed)
        if slips:
            return slips[0].name
        return UNKNOWN if wrong_names else None

    def diagnose(self, typed: str) -> tuple[list[Slip], list[str]]:
        """The slips that fit what was typed, and the names of the numbers that are wrong."""
        if self.classes:
            typed = str(index_of_class(typed, self.classes))
        given = TypedNumbers(typed)
        if len(given.numbers) != len(self.names):
            raise InputError(f"Give {count(len(self.names), 'number')}: {', '.join(self.names)}.")

        distance = min(map(given.distance_to, (self.answer, *self.carried)))
        # A slip must fit clearly better than the right answer does.
        nearer = distance / 2 - 1e-12
        slips = [slip for result, slip in self.slips if given.distance_to(result) < nearer]
        if distance == np.inf:
            fitting = zip(self.names, given.fit(self.answer), strict=True)
            return slips, [name for name, fits in fitting if not fits]
        if (slips or self.misses_a_change(given.numbers)) and given.has_few_decimals:
            raise InputError("Those digits are too few to tell right from wrong here. Give more.")
        return slips, []

    def misses_a_change(self, numbers: Floats) -> bool:
        """Whether a number that should have changed was typed as it was before the step."""
        if self.old is None:
            return False
        should_change = abs(self.answer - self.old) >= VISIBLE_CHANGE
        return bool((should_change & (numbers == self.old)).any())


class TypedNumbers:
    """A student's numbers, each taken to be rounded to the decimals typed, but at least two."""

    def __init__(self, typed: str) -> None:
        self.numbers = np.array(values.reals(typed))
        self.texts = [
            f"{value:.2f}" if re.fullmatch(r"\D?\d+(\.\d?)?", text) else text
            for text, value in zip(values.items(typed), self.numbers, strict=True)
        ]

    @property
    def has_few_decimals(self) -> bool:
        return any(len(text.partition(".")[2]) < ENOUGH_DECIMALS for text in self.texts)

    def fit(self, exact: Floats) -> Flags:
        """For each number, whether rounding explains its difference from the exact one."""
        is_near = np.abs(self.numbers - exact) <= RELATIVE_TOLERANCE * np.abs(exact)
        is_rounded = list(map(values.rounds_from, self.texts, exact.tolist(), strict=True))
        return np.asarray(is_near | is_rounded)

    def distance_to(self, exact: Floats) -> float:
        """The sum of the differences, or infinity if rounding cannot explain them."""
        return float(np.abs(self.numbers - exact).sum()) if self.fit(exact).all() else np.inf


def index_of_class(typed: str, classes: tuple[str, ...]) -> int:
    """Letter case counts only where it tells two classes apart."""
    name = clean(typed)
    if name in classes:
        return classes.index(name)
    folded = [each.casefold() for each in classes]
    if name.casefold() in folded:
        return folded.index(name.casefold())
    raise InputError(f"Name one of the classes: {listing(classes)}.")


def ask_quantity(
    step: Step, quantity: str, places: list[int], names: list[str], how: str, old: Floats | None
) -> Question:
    """A question about these places of one quantity, with the answer that each slip would give."""
    answer = quantities(step)[quantity][places]
    possible = list(paper_slips(step.setup, has_delta=bool(step.deltas.any())))
    outcome = partial(with_slip, step=step, before=step.before, written={})
    slips = [
        (result, slip)
        for result, slip in outcomes(possible, outcome, quantity, places)
        if np.isfinite(result).all() and not np.allclose(result, answer, rtol=1e-9, atol=1e-12)
    ]
    carried = []
    for decimals in CARRIED_DECIMALS:
        from_rounded_h = FollowThrough(step, step.before, {"h": step.hs.round(decimals)})
        result = from_rounded_h.due[quantity][places]
        if not any(np.allclose(result, slipped, rtol=1e-9) for slipped, _ in slips):
            carried.append(result)
    return Question(names, answer, slips, how, tuple(carried), old)


def ask_stage(step: Step, stage: Stage) -> Question:
    """The question about what this stage of the step finds."""
    setup = step.setup
    kind, unit = stage
    if kind == "update":
        return ask_weights(step, unit)
    if kind == "loss":
        return ask_loss(step)
    if setup.learner.is_surface:
        return ask_gradient(step)
    is_output = step.target_of(unit) is not None
    if kind == "z":
        how = "Work out z = Σ w_j·x_j, with the bias."
    elif kind == "h":
        h = h_text(setup) if is_output else f"apply {setup.settings.activation} to z"
        how = f"Work out z = Σ w_j·x_j; then {h}."
    elif is_output:
        how = f"δ = {in_symbols(setup, setup.learner.delta)}."
    else:
        how = "δ is the unit's slope, times Σ w·δ over the layer above."
    name = signal_name(setup.layout, kind, unit)
    return ask_quantity(step, kind, [unit.index], [name], how, None)


def ask_h(step: Step) -> Question:
    """Ask for the last unit's h or, where one unit of several wins, for the class."""
    setup = step.setup
    if not (setup.settings.classes and setup.learner.h == parse_h("argmax(z)")):
        return ask_stage(step, Stage("h", setup.layout.units[-1]))
    winner = np.array([float(step.hs[-setup.layout.outputs :].argmax())])
    how = "It is that of the unit with the greatest z, and the first on a tie."
    return Question(["class"], winner, [], how, classes=setup.settings.classes)


def ask_loss(step: Step) -> Question:
    learner = step.setup.learner
    loss = np.array([step.loss])
    if learner.loss is None:
        return Question(["loss"], loss, [], "The loss is 1 for a mistake, and otherwise 0.")
    each = ", summed over the outputs" if learner.layout.outputs > 1 else ""
    how = f"Loss = {written(learner.loss)}{each}."
    halved = Slip("factor of 2", f"This loss has no factor of ½: {how}", step.setup)
    return Question(["loss"], loss, [(loss / 2, halved)] if step.loss else [], how)


def ask_gradient(step: Step) -> Question:
    """Ask for the gradient of a surface, which is minus the push."""
    gradient = -step.after.total[:MOST_ASKED] + 0.0  # adding 0 turns −0 into 0
    names = [f"∂Loss/∂{weight_name(step.setup.problem, j)}" for j in range(len(gradient))]
    slopes = zip(names, step.setup.learner.gradient, strict=False)
    how = "; ".join(f"{name} = {written(slope)}" for name, slope in slopes) + "."
    mirrored = Slip(SIGN, "The sign is reversed: the gradient points uphill.", step.setup)
    return Question(names, gradient, [(-gradient, mirrored)] if gradient.any() else [], how)


def ask_weights(step: Step, unit: Unit | None = None) -> Question:
    """Ask for a unit's new weights or, inside a batch, for its sums."""
    problem = step.setup.problem
    unit = unit or step.setup.layout.units[-1]
    places = [j for j in problem.shown_weights if unit.weights.start <= j < unit.weights.stop]
    if problem.learner.kernel:  # no other count can change
        places = [j for j in places if j - unit.weights.start in (0, step.row + 1)]
    if len(places) > MOST_ASKED:
        places = places[:FEW_ASKED]
    names = [weight_name(problem, j) for j in places]
    if step.closes_batch:
        how = f"The rule is {rule_formula(step.setup)}."
        return ask_quantity(step, "w", places, names, how, step.before.w[places])
    term, _ = step.term
    so_far = step.before.total[places] if term > 1 else np.zeros(len(places))
    names = [name.replace("w", "Σ") for name in names]
    return ask_quantity(step, "sums", places, names, "Add x_j·δ to each sum.", so_far)
