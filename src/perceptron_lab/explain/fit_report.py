"""What `fit` finds: the weights, the error, and which rows are wrong."""

import numpy as np
from rich.cells import cell_len

from perceptron_lab.analysis.newton import objective
from perceptron_lab.arrays import Floats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.reports import Report, add_classes, add_columns, add_scaling
from perceptron_lab.explain.symbols import conventions, weight_name
from perceptron_lab.explain.trace import title
from perceptron_lab.formulas.tree import operators_in
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.best import Best
from perceptron_lab.run.goal import Ending
from perceptron_lab.run.run import Run
from perceptron_lab.text import count, listing, number, vector


def error_text(setup: Setup, error: float, rows: int) -> str:
    settings, learner = setup.settings, setup.learner
    if abs(error) >= hypothesis.LARGEST:
        return "not a finite number"
    if learner.counts_mistakes:
        return f"{number(error, 4)} ({round(error * rows):,} of {rows:,} wrong)"
    if settings.has_typed_loss:
        return number(error) if learner.is_surface else f"{number(error)} (mean of your loss)"
    loss = "log" if learner.loss and "log" in operators_in(learner.loss) else "squared"
    return f"{number(error)} (mean {loss} loss)"


def own_error(setup: Setup, error: float) -> float:
    """In the file's own units."""
    return min(error * setup.error_unit, hypothesis.LARGEST)


def add_vector(report: Report, setup: Setup, label: str, field: str, w: Floats) -> None:
    """With a line for each class's unit, and no bias whose input is 0."""
    report.fields[field], classes = w.tolist(), setup.settings.classes
    shown = w[setup.problem.shown_weights]
    if setup.learner.kernel and len(w) > 20:  # a weight for each row, and most stay at 0
        used = [
            f"{weight_name(setup.problem, j)} = {number(w[j])}" for j in np.flatnonzero(w).tolist()
        ]
        return report.add(label, f"{', '.join(used)}; any other is 0" if used else "all 0")
    if not classes or setup.layout.is_network:
        return report.add(label, vector(shown))
    width = max(map(len, classes))
    for k, (name, unit) in enumerate(zip(classes, shown.reshape(len(classes), -1), strict=True)):
        report.add("" if k else label, f"{name:<{width}}  {vector(unit, 6, 12)}")
    return None


def add_weights(report: Report, run: Run) -> None:
    setup, w = run.setup, run.state.w
    add_vector(report, setup, "weights", "weights", as_reported(run, w))
    own = setup.unscaled(w)
    if own is not w:
        report.fields |= {"scaled_weights": w.tolist(), "unscaled_weights": None}
    if own is not w and own is not None:
        report.fields["unscaled_weights"] = own.tolist()
        if run.experiment.scales_unasked:
            add_vector(report, setup, "scaled weights", "scaled_weights", w)
        else:
            add_vector(report, setup, "in own units", "unscaled_weights", own)
    if setup.learner.averaged:
        average = as_reported(run, run.state.average)
        add_vector(report, setup, "average weights", "average_weights", average)


def as_reported(run: Run, w: Floats) -> Floats:
    """In the file's own units, unless the user asked for scaling."""
    own = run.setup.unscaled(w) if run.experiment.scales_unasked else None
    return w if own is None else own


def add_confusion(report: Report, setup: Setup, w: Floats) -> None:
    problem, classes = setup.problem, setup.data.classes
    assert classes
    z, true = hypothesis.sums(problem, w, problem.X), setup.data.class_numbers
    wrong = hypothesis.mistakes(problem, z, problem.F.T)
    said = hypothesis.classes(z) if classes.unit_each else true ^ wrong
    size, rows = len(classes.names), (np.flatnonzero(wrong) + 1).tolist()
    table = np.bincount(true * size + said, minlength=size * size).reshape(size, size).tolist()
    which = (
        f": {'rows' if len(rows) > 1 else 'row'} {listing(list(map(str, rows[:13])))}"
        if 0 < len(rows) <= 12
        else ""
    )
    report.add("wrong", f"{len(rows):,} of {problem.m:,}{which}", wrong=len(rows))
    report.fields |= {"classes": list(classes.names), "confusion": table}
    names = [listing([name]) for name in classes.names]
    cells = [
        ["called:", *names],
        *([f"is {n}", *map(str, r)] for n, r in zip(names, table, strict=True)),
    ]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for k, row in enumerate(cells):
        padded = (
            " " * (width - cell_len(text)) + text for text, width in zip(row, widths, strict=True)
        )
        report.add("" if k else "confusion", "  ".join(padded))


def add_best(report: Report, run: Run, ending: Ending) -> None:
    setup, state = run.setup, run.state
    best = Best(tuple(state.best), state.best_error, True) if setup.settings.pocket else ending.best
    if best:
        add_vector(
            report, setup, "best weights", "best_weights", as_reported(run, np.array(best.weights))
        )
        error = own_error(setup, best.error)
        among = (
            "" if best.is_complete else ", among a sample of the updates; --pocket tries them all"
        )
        report.add(
            "best error", error_text(setup, error, setup.problem.m) + among, best_error=error
        )


def fit_report(run: Run, ending: Ending) -> Report:
    state, setup, report = run.state, run.setup, Report(title(run, run.setup))
    problem, error = setup.problem, own_error(setup, hypothesis.error(setup.problem, state.w))
    report.add("status", f"{ending.status}. {ending.reason}", status=ending.status)
    if not setup.learner.is_surface:
        add_columns(report, setup)
    made = f"in {count(state.epoch, 'epoch')}, with {count(state.updates, 'update')}"
    counts = {"steps": state.step, "epochs": state.epoch, "updates": state.updates}
    report.add("steps", f"{state.step:,}, {made}", **counts)
    add_weights(report, run)
    report.add("error", error_text(setup, error, problem.m), error=error)
    if setup.learner.penalties:
        total = float(hypothesis.finite(np.array(objective(problem, state.w))))
        report.add("with penalty", number(total), penalised_error=total)
    if setup.data.classes:
        add_confusion(report, setup, state.w)
    add_best(report, run, ending)
    if kind := run.experiment.unseen_kind:
        X, F = run.experiment.unseen
        unseen = own_error(setup, float(hypothesis.errors(problem, state.w, X, F)))
        on = "held-out rows" if kind == "test" else "a fresh sample"
        text = f"{error_text(setup, unseen, len(X))}, on {on}"
        report.add(f"{kind} error", text, **{f"{kind}_error": unseen})
    add_scaling(report, setup)
    add_classes(report, setup)
    report.add("conventions", "; ".join(conventions(setup)))
    report.fields |= {"reason": ending.reason, "rule": setup.settings.rule}
    report.fields |= {"alpha": setup.settings.alpha, "decay": setup.settings.decay or None}
    return report
