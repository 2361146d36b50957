"""trace, fit, inspect and worksheet."""

import json
from collections.abc import Iterator
from dataclasses import replace

from perceptron_lab.cli.options import Request
from perceptron_lab.cli.running import (
    find,
    going,
    open_experiment,
    require_rows,
    save,
    save_target,
    show,
    with_progress,
)
from perceptron_lab.data.source import Source
from perceptron_lab.errors import InputError
from perceptron_lab.explain import trace as traces
from perceptron_lab.explain import worksheet as sheets
from perceptron_lab.explain.formats import FORMATS
from perceptron_lab.explain.reports import Report, fit_report, inspect_report
from perceptron_lab.run import values
from perceptron_lab.run.run import Run
from perceptron_lab.work import Work, complete


def trace(request: Request) -> None:
    opened = open_experiment(request, found := find(request))
    require_rows(opened)
    run, path = Run(opened.experiment), save_target(request, found, opened)
    last_word: list[str] = []

    def replay() -> Work[None]:
        ending = yield from going(run, request)
        last_word.append(f"{ending.status} at step {ending.step:,}. {ending.reason}")
        if not request.is_bounded and opened.step > run.state.step:  # it was saved past its end
            yield from run.go(opened.step)

    moves = replay()
    try:
        show(request, traces.trace(run, moves, request.format))
    except BrokenPipeError:
        if path:  # the reader has seen enough, but the file is still wanted
            complete(moves)
            save(path, run)
        raise
    save(path, run)
    if request.format == "text":
        show(request, [f"\n{last_word[0]}\n"])
    elif not request.is_bounded or last_word[0].startswith("diverged"):
        request.note(last_word[0])


def fit(request: Request) -> None:
    opened = open_experiment(request, found := find(request))
    require_rows(opened)
    run, path = Run(opened.experiment), save_target(request, found, opened)
    ending = with_progress(run, request, going(run, request))
    save(path, run)
    show(request, written(fit_report(run, ending), request.format))


def inspect(request: Request) -> None:
    opened = open_experiment(request, found := find(request))
    if path := save_target(request, found, opened):
        run = Run(opened.experiment)
        complete(going(run, request) if request.is_bounded else run.go(opened.step, opened.applied))
        save(path, run)
    report = complete(inspect_report(opened.experiment))
    for note in report.notes:
        request.note(note)
    show(request, written(report, request.format))


def worksheet(request: Request) -> None:
    found = find(request)
    if isinstance(found, Source) and found.recipe:
        request = replace(request, asked={"whole": True, "size": sheets.ROWS} | request.asked)
    opened = open_experiment(request, found)
    require_rows(opened)
    run, path, m = (
        Run(opened.experiment),
        save_target(request, found, opened),
        len(opened.experiment.setup.data),
    )
    if (request.steps or (request.epochs or 0) * m) > sheets.MOST_STEPS:
        raise InputError(
            f"A worksheet has at most {sheets.MOST_STEPS:,} steps. Use trace for more."
        )
    complete(going(run, request) if request.is_bounded else run.go(sheets.length(run), to_end=True))
    if run.state.step > sheets.MOST_STEPS:
        raise InputError(
            f"A worksheet has at most {sheets.MOST_STEPS:,} steps. Use trace for more."
        )
    save(path, run)
    if request.format == "json":
        question, names, rows, _ = sheets.exercise(run)
        show(request, [as_json({"question": question, "columns": names, "answers": rows})])
    else:
        show(request, sheets.worksheet(run, FORMATS[request.format]))


def as_json(fields: object) -> str:
    """To 15 digits, since the 16th is rounding dust."""
    tidy = json.loads(
        json.dumps(fields), parse_float=lambda text: float(f"{float(text):.15g}") + 0.0
    )
    return json.dumps(tidy, allow_nan=False) + "\n"


def written(report: Report, form: str) -> Iterator[str]:
    if form == "json":
        yield as_json(report.fields)
    elif form == "text":
        width = max(len(label) for label, _ in report.lines)
        yield "".join(
            [f"{report.title}\n", *(f"{k:<{width}}  {text}\n" for k, text in report.lines)]
        )
    else:
        style, rows = FORMATS[form], []
        for name, value in json.loads(as_json(report.fields)).items():
            parts = value if isinstance(value, list) else [value] * (value is not None)
            rows += [(name, values.typed(part)) for part in parts]
        yield style.begin(12) + style.table(["field", "value"], rows) + style.end()
