"""A report, and what `inspect` finds: as fields for programs, and as lines for people."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from perceptron_lab.analysis.facts import Facts
from perceptron_lab.analysis.least_squares import LeastSquares
from perceptron_lab.analysis.separability import Separability
from perceptron_lab.arrays import Ints
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.changing import final_setup
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.preamble import scaling_text
from perceptron_lab.explain.templates import factor
from perceptron_lab.rules.problem import Problem
from perceptron_lab.run.reasons import proof
from perceptron_lab.text import count, listing, number, vector
from perceptron_lab.work import Work

MOST_LISTED = 30  # features, rows or lines


@dataclass
class Report:
    """A command's result. Each line has a label and a text; notes go beside the result."""

    title: str
    fields: dict[str, Any] = field(default_factory=dict)
    lines: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, label: str, text: str, **fields: Any) -> None:
        self.lines.append((label, text))
        self.fields |= fields

    def add_lines(self, label: str, texts: list[str]) -> None:
        """Add several lines, of which only the first has the label."""
        self.lines += [("" if k else label, text) for k, text in enumerate(texts)]


def add_columns(report: Report, setup: Setup) -> None:
    data = setup.data
    report.add("features", listing(data.features, MOST_LISTED), features=list(data.features))
    target = data.targets[0] if len(data.targets) == 1 else list(data.targets)
    report.add("target", listing(data.targets), target=target)


def add_scaling(report: Report, setup: Setup) -> None:
    for name, prefix, scaling in ("x", "", setup.scaling), ("f", "target_", setup.target_scaling):
        if scaling:
            fields = {
                f"{prefix}centre": scaling.centre.tolist(),
                f"{prefix}spread": scaling.spread.tolist(),
            }
            report.add("standardised", scaling_text(name, scaling), **fields)


def inspect_report(experiment: Experiment) -> Work[Report]:
    """Find what is known of the data without learning."""
    setup, report = final_setup(experiment), Report(experiment.name)
    if setup.learner.is_surface:
        raise InputError("A surface has no data to inspect. Use fit or trace.")
    if experiment.scales_unasked or setup.learner.kernel:  # these facts are about the data as given
        settings = replace(setup.settings, kernel=None)
        setup = Setup.of(setup.data, settings, None if experiment.scales_unasked else setup.scaling)
    data, held = setup.data, len(experiment.held_out)
    of_which = f", of which {held:,} are held out" if held else ""
    report.add("rows", f"{len(data) + held:,}{of_which}", rows=len(data) + held)
    report.add("skipped", f"{experiment.skipped:,}", skipped=experiment.skipped)
    add_columns(report, setup)
    add_scaling(report, setup)
    add_classes(report, setup)
    facts = Facts(setup.problem, np.array(setup.settings.weights))
    if data.classes and len(data):
        separability = yield from facts.separability.wait()
        add_separability(report, setup.problem, separability, experiment.lines)
    is_regression = not data.classes or setup.learner.is_linear
    if is_regression and setup.layout.outputs == 1 and len(data):
        fit = yield from facts.least_squares.wait()
        report.add("least squares", vector(fit.weights, 10), least_squares=fit.weights.tolist())
        report.add("its error", number(fit.error), least_squares_error=fit.error)
        report.lines += closed_form(setup, fit)
        report.notes += redundancy(setup, fit)
    if experiment.source.credit:
        report.add("credit", experiment.source.credit)
    return report


def add_classes(report: Report, setup: Setup) -> None:
    if names := setup.settings.classes:
        sizes = np.bincount(setup.data.class_numbers, minlength=len(names))
        text = listing([f"{name} ({size:,})" for name, size in zip(names, sizes, strict=True)])
        report.add("classes", text, classes=list(names))
    elif setup.data.classes:
        report.add("classes", classes_text(setup), positive=setup.data.classes.names[1])


def classes_text(setup: Setup) -> str:
    """Count two classes, as in “2 rows with f = 1” or “2 rows of cat (f = 1)”."""
    assert setup.data.classes

    def one_class(name: str, f: float, rows: int) -> str:
        value = f"f = {number(f)}"
        said = f"with {value}" if name == f"{f:g}" else f"of {name} ({value})"
        return f"{count(rows, 'row')} {said}"

    negative, positive = setup.data.classes.names
    positives = int(setup.data.positive.sum())
    negatives = len(setup.data) - positives
    return f"{one_class(positive, 1, positives)}; {one_class(negative, setup.low, negatives)}"


def add_separability(
    report: Report, problem: Problem, found: Separability, lines: Ints | None
) -> None:
    if found.separable is None:
        report.add("separable", "undecided: too large or too close to call", separable=None)
    elif found.separable:
        report.add("separable", "yes", separable=True, margin=None, mistake_bound=None)
        add_separator(report, problem, found)
    else:
        text = "no"
        if found.bias_is_obstacle:
            text += ", but it would be with a bias that is free to move"
        report.add("separable", text, separable=False, bias_is_obstacle=found.bias_is_obstacle)
        add_witness(report, found, lines)


def add_separator(report: Report, problem: Problem, found: Separability) -> None:
    """Add weights that separate the classes, their margin, and the bound that it gives."""
    if found.weights is not None:
        units = found.weights.reshape(-1, problem.X.shape[1])
        shown = units if problem.hyperparameters.x0 else units[:, 1:]
        # With a narrow margin, weights rounded to six digits might no longer separate.
        digits = 6 if (found.margin or 0) > 1e-4 * found.radius else 15
        text = vector(shown.ravel(), digits, most=12)
        report.add("by weights", text, separating_weights=found.weights.tolist())
    if found.margin and found.mistake_bound:
        text = f"γ = {number(found.margin)}, and the longest x is R = {number(found.radius)}"
        report.add("margin", text, margin=found.margin, radius=found.radius)
        text = f"(R/γ)² = {number(found.mistake_bound)} updates, from zero weights"
        report.add("mistake bound", text, mistake_bound=found.mistake_bound)


def add_witness(report: Report, found: Separability, lines: Ints | None) -> None:
    """Add the rows that no weights can separate. `lines` has each row's line in the file."""
    rows, text = [row + 1 for row in found.witness], proof(found, MOST_LISTED)
    in_file = None if lines is None else lines[list(found.witness)].tolist()
    if in_file and in_file != rows:
        text += f" (the file's {line_numbers(in_file)})"
    report.add("witness", text, witness=rows, witness_lines=in_file)


def line_numbers(lines: list[int]) -> str:
    if len(lines) > 2 and lines[-1] - lines[0] == len(lines) - 1:
        return f"lines {lines[0]} to {lines[-1]}"
    return f"{'lines' if len(lines) > 1 else 'line'} {listing(list(map(str, lines)), MOST_LISTED)}"


def closed_form(setup: Setup, fit: LeastSquares) -> list[tuple[str, str]]:
    """Write the lecture's formulas for the line through one feature, or nothing for other data.

    The answers come from `fit`, since the formulas themselves can be spoilt by rounding.
    """
    problem, settings = setup.problem, setup.settings
    has_intercept = settings.x0 == 1 and not settings.fixed_bias
    if problem.X.shape[1] != 2 or not has_intercept or fit.constant:
        return []
    x, y, m = problem.X[:, 1], problem.F[:, 0], problem.m
    sums = {"Σx": float(x.sum()), "Σy": float(y.sum()), "Σxy": float(x @ y), "Σx²": float(x @ x)}
    sx, sy, sxy, sxx = map(factor, sums.values())
    w0, w1 = map(number, fit.weights)
    slope = factor(fit.weights[1])
    return [
        ("sums", ", ".join([f"m = {m}", *(f"{k} = {number(s)}" for k, s in sums.items())])),
        ("w₁ =", "(m·Σxy − Σx·Σy) / (m·Σx² − (Σx)²)"),
        ("   =", f"({m}·{sxy} − {sx}·{sy}) / ({m}·{sxx} − {sx}²) = {w1}"),
        ("w₀ =", f"(Σy − w₁·Σx) / m = ({sy} − {slope}·{sx}) / {m} = {w0}"),
    ]


def redundancy(setup: Setup, fit: LeastSquares) -> list[str]:
    """Return notes on the features that leave the least-squares weights undecided."""
    names = ["the bias", *setup.data.features]
    faults = {"Constant": fit.constant, "Dependent on one another": fit.dependent}
    return [
        f"{fault}: {listing([names[j] for j in columns])}. So other weights fit just as well."
        for fault, columns in faults.items()
        if columns
    ]
