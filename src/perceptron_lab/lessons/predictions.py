"""Questions about a step, and which slip would explain a wrong answer."""

import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from perceptron_lab.arrays import Flags, Floats
from perceptron_lab.diagnosis.following import FollowThrough, outcomes, quantities, with_slip
from perceptron_lab.diagnosis.names import signal_name
from perceptron_lab.diagnosis.slips import SIGN, Slip, one_of_each, paper_slips
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.explain.rule import h_text, in_symbols, rule_formula
from perceptron_lab.explain.stages import Stage
from perceptron_lab.explain.symbols import weight_name
from perceptron_lab.formulas.notation import written
from perceptron_lab.rules.layout import Unit
from perceptron_lab.rules.learner import parse_h
from perceptron_lab.run.step import Step
from perceptron_lab.text import clean, count, listing, number, vector

MOST_ASKED = 6  # weights; past this, the first few stand for the rest
UNKNOWN = "unknown"  # the name of a slip that none of ours explains


@dataclass(frozen=True, eq=False)
class Question:
    names: list[str]
    answer: Floats
    slips: list[tuple[Floats, Slip]]  # each with the answer that it leads to
    otherwise: str  # what to say when no slip fits
    carried: tuple[Floats, ...] = ()  # the answer, as it comes out from rounded outputs
    old: Floats | None = None  # before the step
    classes: tuple[str, ...] = ()  # if the answer is one of these, `answer` has its place

    @property
    def answer_text(self) -> str:
        if self.classes:
            return self.classes[int(self.answer[0])]
        return number(self.answer[0]) if len(self.answer) == 1 else vector(self.answer)

    def mark(self, typed: str) -> str | None:
        """None if it is right; else what went wrong. Two decimals will do, if they can tell."""
        found, wrong = self.diagnose(typed)
        if found:
            return " Or: ".join(slip.words for slip in one_of_each(found)[:2])
        return f"Check {', '.join(wrong)}. {self.otherwise}" if wrong else None

    def slip_name(self, typed: str) -> str | None:
        """None if it is right; else a few words to group answers by, such as "sign reversed"."""
        found, wrong = self.diagnose(typed)
        return found[0].name if found else UNKNOWN if wrong else None

    def diagnose(self, typed: str) -> tuple[list[Slip], list[str]]:
        """The slips that fit, and the names of the numbers that are wrong."""
        if self.classes:
            typed = str(place_of_class(typed, self.classes))
        given = values.items(typed)
        numbers = np.array(values.reals(typed))
        if len(given) != len(self.names):
            raise InputError(f"Give {count(len(self.names), 'number')}: {', '.join(self.names)}.")
        padded = [
            f"{v:.2f}" if re.fullmatch(r"\D?\d+(\.\d?)?", g) else g
            for g, v in zip(given, numbers, strict=True)
        ]

        def fits(candidate: Floats) -> Flags:
            # A student works from rounded numbers, so allow for more than the last rounding.
            near = np.abs(numbers - candidate) <= 2e-4 * np.abs(candidate)
            return np.asarray(near | list(map(values.rounds_from, padded, candidate.tolist())))

        def misses(candidate: Floats) -> float:
            """How far off the typed numbers are, if rounding can explain it."""
            return float(np.abs(numbers - candidate).sum()) if fits(candidate).all() else np.inf

        off = min(map(misses, (self.answer, *self.carried)))
        found = [slip for result, slip in self.slips if misses(result) < off / 2 - 1e-12]
        # Rounding must not pass off a number that was left as it was.
        left = (
            self.old is not None
            and ((numbers == self.old) & (abs(self.answer - self.old) >= 1e-4)).any()
        )
        if (found or left) and off < np.inf and any(len(g.partition(".")[2]) < 5 for g in padded):
            raise InputError("Those digits are too few to tell right from wrong here. Give more.")
        wrong = [name for name, fit in zip(self.names, fits(self.answer), strict=True) if not fit]
        return found, wrong if off == np.inf else []


def place_of_class(typed: str, classes: tuple[str, ...]) -> int:
    name = clean(typed)
    for form in (str, str.casefold):
        if form(name) in (names := list(map(form, classes))):
            return names.index(form(name))
    raise InputError(f"Name one of the classes: {listing(classes)}.")


def question(
    step: Step, quantity: str, places: list[int], names: list[str], how: str, old: Floats | None
) -> Question:
    answer = quantities(step)[quantity][places]
    possible = list(paper_slips(step.setup, has_delta=bool(step.deltas.any())))
    outcome = partial(with_slip, step=step, before=step.before, written={})
    slips = [
        (result, slip)
        for result, slip in outcomes(possible, outcome, quantity, places)
        if np.isfinite(result).all() and not np.allclose(result, answer, 1e-9, 1e-12)
    ]
    rounded = (
        FollowThrough(step, step.before, {"h": step.hs.round(digits)}) for digits in (2, 3, 4)
    )
    carried = tuple(
        result
        for result in (stages.due[quantity][places] for stages in rounded)
        if not any(np.allclose(result, slipped, 1e-9) for slipped, _ in slips)
    )
    return Question(names, answer, slips, how, carried, old)


def ask_stage(step: Step, stage: Stage) -> Question:
    setup, (kind, unit) = step.setup, stage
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
    return question(step, kind, [unit.index], [signal_name(setup.layout, kind, unit)], how, None)


def ask_h(step: Step) -> Question:
    """The last unit's h or, where one unit of several wins, the class that it gives."""
    setup = step.setup
    if not (setup.settings.classes and setup.learner.h == parse_h("argmax(z)")):
        return ask_stage(step, Stage("h", setup.layout.units[-1]))
    winner = np.array([float(step.hs[-setup.layout.outputs :].argmax())])
    how = "It is that of the unit with the greatest z, and the first on a tie."
    return Question(["class"], winner, [], how, classes=setup.settings.classes)


def ask_loss(step: Step) -> Question:
    learner, loss = step.setup.learner, np.array([step.loss])
    if learner.loss is None:
        return Question(["loss"], loss, [], "The loss is 1 for a mistake, and otherwise 0.")
    each = ", summed over the outputs" if learner.layout.outputs > 1 else ""
    how = f"Loss = {written(learner.loss)}{each}."
    halved = Slip("factor of 2", f"This loss has no factor of ½: {how}", step.setup)
    return Question(["loss"], loss, [(loss / 2, halved)] if step.loss else [], how)


def ask_gradient(step: Step) -> Question:
    """Of a surface."""
    gradient = -step.after.total[:MOST_ASKED] + 0.0
    names = [f"∂Loss/∂{weight_name(step.setup.problem, j)}" for j in range(len(gradient))]
    slopes = zip(names, step.setup.learner.gradient, strict=False)
    how = "; ".join(f"{name} = {written(slope)}" for name, slope in slopes) + "."
    mirrored = Slip(SIGN, "The sign is reversed: the gradient points uphill.", step.setup)
    return Question(names, gradient, [(-gradient, mirrored)] if gradient.any() else [], how)


def ask_weights(step: Step, unit: Unit | None = None) -> Question:
    """A unit's new weights or, inside a batch, its sums."""
    problem, unit = step.setup.problem, unit or step.setup.layout.units[-1]
    places = [j for j in problem.shown_weights if unit.weights.start <= j < unit.weights.stop]
    if problem.learner.kernel:  # no other count can change
        places = [j for j in places if j - unit.weights.start in (0, step.row + 1)]
    places = places if len(places) <= MOST_ASKED else places[:3]
    names = [weight_name(problem, j) for j in places]
    if step.closes_batch:
        how = f"The rule is {rule_formula(step.setup)}."
        return question(step, "w", places, names, how, step.before.w[places])
    so_far = step.before.total[places] if step.term[0] > 1 else np.zeros(len(places))
    names = [name.replace("w", "Σ") for name in names]
    return question(step, "sums", places, names, "Add x_j·δ to each sum.", so_far)
