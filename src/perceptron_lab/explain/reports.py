"""What `fit` and `inspect` find: as fields for programs, and as lines for people."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from perceptron_lab.analysis.facts import Facts
from perceptron_lab.analysis.least_squares import LeastSquares
from perceptron_lab.analysis.separability import Separability
from perceptron_lab.explain.symbols import conventions
from perceptron_lab.explain.trace import title
from perceptron_lab.rules import hypothesis, rule
from perceptron_lab.run.experiment import Experiment
from perceptron_lab.run.judge import Ending
from perceptron_lab.run.reasons import proof
from perceptron_lab.run.revising import final_setup
from perceptron_lab.run.run import Run
from perceptron_lab.run.setup import Setup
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


def error_text(setup: Setup, error: float, rows: int) -> str:
    if setup.unit == rule.THRESHOLD:
        return f"{number(error, 4)} ({round(error * rows):,} of {rows:,} wrong)"
    return f"{number(error)} (mean {setup.settings.loss} loss)"


def add_scaling(report: Report, setup: Setup) -> None:
    if scaling := setup.scaling:
        centre, spread = scaling.centre.tolist(), scaling.spread.tolist()
        digits = int(min(6 + np.log10(np.abs(scaling.centre / scaling.spread).max() + 1), 15))
        text = f"x ← (x − {vector(centre, digits, 8)}) / {vector(spread, most=8)}"
        report.add("standardised", text, centre=centre, spread=spread)


def fit_report(run: Run, ending: Ending) -> Report:
    state, setup, report = run.state, run.setup, Report(title(run, run.setup))
    problem, error = setup.problem, hypothesis.error(setup.problem, state.w)
    report.add("status", f"{ending.status}. {ending.reason}", status=ending.status)
    made = f"in {count(state.epoch, 'epoch')}, with {count(state.updates, 'update')}"
    counts = {"steps": state.step, "epochs": state.epoch, "updates": state.updates}
    report.add("steps", f"{state.step:,}, {made}", **counts)
    report.add("weights", vector(state.w), weights=state.w.tolist())
    report.add("error", error_text(setup, error, problem.m), error=error)
    if setup.settings.pocket:
        report.add("best weights", vector(state.best), best_weights=state.best.tolist())
        best = state.best_error
        report.add("best error", error_text(setup, best, problem.m), best_error=best)
    if kind := run.experiment.unseen_kind:
        X, F = run.experiment.unseen
        unseen = float(hypothesis.errors(problem, state.w, X, F))
        on = "held-out rows" if kind == "test" else "a fresh sample"
        text = f"{error_text(setup, unseen, len(X))}, on {on}"
        report.add(f"{kind} error", text, **{f"{kind}_error": unseen})
    add_scaling(report, setup)
    if setup.data.classes:
        report.add("classes", classes_text(setup), positive=setup.data.classes.names[1])
    report.add("conventions", "; ".join(conventions(setup)))
    report.fields |= {"reason": ending.reason, "rule": setup.settings.rule}
    report.fields |= {"alpha": setup.settings.alpha, "decay": setup.settings.decay or None}
    return report


def inspect_report(experiment: Experiment) -> Work[Report]:
    setup, report = final_setup(experiment), Report(experiment.name)
    data, problem, held = setup.data, setup.problem, len(experiment.held_out)
    used = f"{len(data) + held:,}" + f", of which {held:,} are held out" * bool(held)
    report.add("rows", used, rows=len(data) + held)
    report.add("skipped", f"{experiment.skipped:,}", skipped=experiment.skipped)
    report.add("features", listing(data.features, 30), features=list(data.features))
    target = data.targets[0] if len(data.targets) == 1 else list(data.targets)
    report.add("target", listing(data.targets), target=target)
    add_scaling(report, setup)
    facts = Facts(problem, setup.settings.weights[0])
    if data.classes:
        report.add("classes", classes_text(setup), positive=data.classes.names[1])
    if data.classes and len(data):
        add_separability(report, (yield from facts.separability.wait()))
    if (not data.classes or setup.unit == rule.LINEAR) and len(data.targets) == 1 and len(data):
        fit = yield from facts.least_squares.wait()
        report.add("least squares", vector(fit.weights, 10), least_squares=fit.weights.tolist())
        report.add("its error", number(fit.error), least_squares_error=fit.error)
        report.lines += closed_form(setup, fit)
        report.notes += redundancy(setup, fit)
    if experiment.source.credit:
        report.add("credit", experiment.source.credit)
    return report


def classes_text(setup: Setup) -> str:
    """2 rows with f = 1; or, where the class has a name of its own, 2 rows of cat (f = 1)."""
    assert setup.data.classes

    def one(name: str, f: float, rows: int) -> str:
        value = f"f = {number(f)}"
        said = f"with {value}" if name == f"{f:g}" else f"of {name} ({value})"
        return f"{count(rows, 'row')} {said}"

    (negative, positive), ones = setup.data.classes.names, int(setup.data.positive.sum())
    return f"{one(positive, 1, ones)}; {one(negative, setup.low, len(setup.data) - ones)}"


def add_separability(report: Report, found: Separability) -> None:
    if found.separable is None:
        report.add("separable", "undecided: too large or too close to call", separable=None)
    elif found.separable:
        report.add("separable", "yes", separable=True, margin=None, mistake_bound=None)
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
        report.add("witness", proof(found, 30), witness=rows)


def closed_form(setup: Setup, fit: LeastSquares) -> list[tuple[str, str]]:
    """The lecture's sums for one feature. The answers come from `fit`, which survives rounding."""
    problem = setup.problem
    if problem.X.shape[1] != 2 or setup.settings.x0 != 1 or problem.task.fixed_bias or fit.constant:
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
