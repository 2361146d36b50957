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
from perceptron_lab.explain import trace as traces
from perceptron_lab.explain import worksheet as sheets
from perceptron_lab.explain.dust import without_dust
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
        show(request, traces.trace(run, request.format, moves))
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
    if isinstance(found, Source):
        request = replace(request, asked=sheets.for_paper(found) | request.asked)
    opened = open_experiment(request, found)
    require_rows(opened)
    experiment = (
        sheets.worth_doing(opened.experiment) if isinstance(found, Source) else opened.experiment
    )
    run, path = Run(experiment), save_target(request, found, opened)
    sheets.check_length(request.steps or (request.epochs or 0) * run.setup.problem.m)
    complete(going(run, request) if request.is_bounded else run.go(sheets.length(run), to_end=True))
    sheets.check_length(run.state.step)  # edits may have added rows to an epoch
    save(path, run)
    if request.format == "json":
        question, names, rows, _ = sheets.exercise(run)
        show(request, [as_json({"question": question, "columns": names, "answers": rows})])
    else:
        show(request, sheets.worksheet(run, FORMATS[request.format]))


def as_json(fields: object) -> str:
    tidy = json.loads(json.dumps(fields), parse_float=lambda text: without_dust(float(text)))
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
        yield style.begin(2) + style.table(["field", "value"], rows) + style.end()
