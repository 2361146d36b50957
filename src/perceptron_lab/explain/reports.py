"""A report, and what `inspect` finds: as fields for programs, and as lines for people."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from perceptron_lab.analysis.facts import Facts
from perceptron_lab.analysis.least_squares import LeastSquares
from perceptron_lab.analysis.separability import Separability
from perceptron_lab.arrays import Ints
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.experiment.revising import final_setup
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.trace import scaling_text
from perceptron_lab.rules.problem import Problem
from perceptron_lab.run.reasons import proof
from perceptron_lab.text import count, listing, number, vector
from perceptron_lab.work import Work


@dataclass
class Report:
    title: str
    fields: dict[str, Any] = field(default_factory=dict)
    lines: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, label: str, text: str, **fields: Any) -> None:
        self.lines.append((label, text))
        self.fields |= fields


def add_columns(report: Report, setup: Setup) -> None:
    data = setup.data
    report.add("features", listing(data.features, 30), features=list(data.features))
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
    setup, report = final_setup(experiment), Report(experiment.name)
    if setup.learner.is_surface:
        raise InputError("A surface has no data to inspect. Use fit or trace.")
    if experiment.scales_unasked or setup.learner.kernel:  # these facts are about the data as given
        settings = replace(setup.settings, kernel=None)
        setup = Setup.of(setup.data, settings, None if experiment.scales_unasked else setup.scaling)
    data, problem, held = setup.data, setup.problem, len(experiment.held_out)
    used = f"{len(data) + held:,}" + (f", of which {held:,} are held out" if held else "")
    report.add("rows", used, rows=len(data) + held)
    report.add("skipped", f"{experiment.skipped:,}", skipped=experiment.skipped)
    add_columns(report, setup)
    add_scaling(report, setup)
    facts = Facts(problem, np.array(setup.settings.weights))
    add_classes(report, setup)
    if data.classes and len(data):
        add_separability(report, problem, (yield from facts.separability.wait()), experiment.lines)
    if (not data.classes or setup.learner.is_linear) and setup.layout.outputs == 1 and len(data):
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
    """2 rows with f = 1; or, where the class has a name of its own, 2 rows of cat (f = 1)."""
    assert setup.data.classes

    def one(name: str, f: float, rows: int) -> str:
        value = f"f = {number(f)}"
        said = f"with {value}" if name == f"{f:g}" else f"of {name} ({value})"
        return f"{count(rows, 'row')} {said}"

    (negative, positive), ones = setup.data.classes.names, int(setup.data.positive.sum())
    return f"{one(positive, 1, ones)}; {one(negative, setup.low, len(setup.data) - ones)}"


def add_separability(
    report: Report, problem: Problem, found: Separability, lines: Ints | None
) -> None:
    if found.separable is None:
        report.add("separable", "undecided: too large or too close to call", separable=None)
    elif found.separable:
        report.add("separable", "yes", separable=True, margin=None, mistake_bound=None)
        if found.weights is not None:
            units = found.weights.reshape(-1, problem.X.shape[1])
            shown = (units if problem.hyperparameters.x0 else units[:, 1:]).ravel()
            report.add(
                "by weights",
                vector(shown, 6 if (found.margin or 0) > 1e-4 * found.radius else 15, 12),
                separating_weights=found.weights.tolist(),
            )
        if found.margin and found.mistake_bound:
            text = f"γ = {number(found.margin)}, and the longest x is R = {number(found.radius)}"
            report.add("margin", text, margin=found.margin, radius=found.radius)
            text = f"(R/γ)² = {number(found.mistake_bound)} updates, from zero weights"
            report.add("mistake bound", text, mistake_bound=found.mistake_bound)
    else:
        why = ", but it would be with a bias that is free to move" * found.bias_is_obstacle
        report.add(
            "separable", f"no{why}", separable=False, bias_is_obstacle=found.bias_is_obstacle
        )
        rows = [row + 1 for row in found.witness]
        in_file = None if lines is None else lines[list(found.witness)].tolist()
        where = f" (the file's {line_numbers(in_file)})" if in_file and in_file != rows else ""
        report.add("witness", proof(found, 30) + where, witness=rows, witness_lines=in_file)


def line_numbers(lines: list[int]) -> str:
    if len(lines) > 2 and lines[-1] - lines[0] == len(lines) - 1:
        return f"lines {lines[0]} to {lines[-1]}"
    return f"{'lines' if len(lines) > 1 else 'line'} {listing(list(map(str, lines)), 30)}"


def closed_form(setup: Setup, fit: LeastSquares) -> list[tuple[str, str]]:
    """The lecture's sums for one feature. The answers come from `fit`, which survives rounding."""
    problem = setup.problem
    if (
        problem.X.shape[1] != 2
        or setup.settings.x0 != 1
        or setup.settings.fixed_bias
        or fit.constant
    ):
        return []
    x, y, m = problem.X[:, 1], problem.F[:, 0], problem.m
    sums = {"Σx": x.sum(), "Σy": y.sum(), "Σxy": x @ y, "Σx²": x @ x}
    sx, sy, sxy, sxx = (f"({number(s)})" if s < 0 else number(s) for s in sums.values())
    w0, w1 = map(number, fit.weights)
    slope = f"({w1})" if fit.weights[1] < 0 else w1
    return [
        ("sums", ", ".join([f"m = {m}", *(f"{k} = {number(s)}" for k, s in sums.items())])),
        ("w₁ =", "(m·Σxy − Σx·Σy) / (m·Σx² − (Σx)²)"),
        ("   =", f"({m}·{sxy} − {sx}·{sy}) / ({m}·{sxx} − {sx}²) = {w1}"),
        ("w₀ =", f"(Σy − w₁·Σx) / m = ({sy} − {slope}·{sx}) / {m} = {w0}"),
    ]


def redundancy(setup: Setup, fit: LeastSquares) -> list[str]:
    names = ["the bias", *setup.data.features]
    faults = {"Constant": fit.constant, "Dependent on one another": fit.dependent}
    return [
        f"{fault}: {listing([names[j] for j in columns])}. So other weights fit just as well."
        for fault, columns in faults.items()
        if columns
    ]
