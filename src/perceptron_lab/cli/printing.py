"""The commands `trace`, `fit` and `inspect`."""

import sys
from collections.abc import Iterator

from perceptron_lab.cli.destinations import out_path, save_path
from perceptron_lab.cli.options import Request
from perceptron_lab.cli.output import ScreensFull, as_json, field_table, first_screens, show
from perceptron_lab.cli.running import find_data, open_experiment, require_rows, run_as_asked, save
from perceptron_lab.cli.waiting import spinner, with_progress
from perceptron_lab.errors import InputError
from perceptron_lab.explain import trace as traces
from perceptron_lab.explain.fit_report import fit_report
from perceptron_lab.explain.formats import FORMATS
from perceptron_lab.explain.new_point import predict
from perceptron_lab.explain.reports import Report, inspect_report
from perceptron_lab.run.run import Run
from perceptron_lab.work import Work, complete

HOW_TO_GO_ON = """
The run goes on, but this trace stops here. To see more, add one of these:
  --steps N or --epochs N   print exactly so much
  --out FILE                write all of it to a file
  | more                    read all of it, a screen at a time
For the result alone, use fit in place of trace."""


def trace(request: Request) -> None:
    found = find_data(request)
    opened = open_experiment(request, found)
    require_rows(opened)
    out, path = out_path(request, found), save_path(request, found, opened)
    run, last_word = Run(opened.experiment), ""

    def replay() -> Work[None]:
        nonlocal last_word
        ending = yield from run_as_asked(run, request)
        last_word = f"{ending.status} at step {ending.step:,}. {ending.reason}"
        if not request.is_bounded and opened.step > run.state.step:  # it was saved past its end
            yield from run.go(opened.step)

    def save_whole_run() -> None:
        """Finish the run and save it, even if the reader of the trace has gone."""
        if path:
            complete(moves)
            save(path, run)

    def all_pieces() -> Iterator[str]:
        yield from traces.trace(run, request.format, moves, request.show)
        if request.format == "text":
            yield f"\n{last_word}\n"

    moves, pieces = replay(), all_pieces()
    try:
        if out:
            with spinner("Writing the trace"):
                show(request, out, pieces)
        elif sys.stdout.isatty() and not request.is_bounded:
            show(request, out, first_screens(pieces, request.format))
        else:
            show(request, out, pieces)
    except ScreensFull:
        request.note(HOW_TO_GO_ON)
    except OSError, InputError:
        save_whole_run()
        raise
    else:
        ended_by_itself = not request.is_bounded or last_word.startswith("diverged")
        if request.format != "text" and ended_by_itself:
            request.note(last_word)
    save_whole_run()


def fit(request: Request) -> None:
    found = find_data(request)
    opened = open_experiment(request, found)
    require_rows(opened)
    out, path = out_path(request, found), save_path(request, found, opened)
    run = Run(opened.experiment)
    if request.classify:
        predict(run, request.classify)  # a fault in the point is told before a long run
    ending = with_progress(run, request, run_as_asked(run, request))
    save(path, run)
    report = fit_report(run, ending)
    if request.classify:
        point = predict(run, request.classify)
        report.add("new point", str(point), new_point=point._asdict())
    show(request, out, written(report, request.format))


def inspect(request: Request) -> None:
    found = find_data(request)
    opened = open_experiment(request, found)
    out, path = out_path(request, found), save_path(request, found, opened)
    with spinner("Inspecting the data"):
        if path:
            run = Run(opened.experiment)
            saved_place = run.go(opened.step, opened.applied)
            complete(run_as_asked(run, request) if request.is_bounded else saved_place)
            save(path, run)
        report = complete(inspect_report(opened.experiment))
    for note in report.notes:
        request.note(note)
    show(request, out, written(report, request.format))


def written(report: Report, form: str) -> Iterator[str]:
    if form == "json":
        yield as_json(report.fields)
    elif form == "text":
        width = max(len(label) for label, _ in report.lines)
        yield "".join(
            [f"{report.title}\n", *(f"{k:<{width}}  {text}\n" for k, text in report.lines)]
        )
    else:
        yield field_table(report.fields, FORMATS[form])
