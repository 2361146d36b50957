"""The command `check`."""

from dataclasses import replace

from perceptron_lab.checking.finding import check as find_difference
from perceptron_lab.checking.printout import MOST_BYTES
from perceptron_lab.checking.report import fields, report, step_to_show
from perceptron_lab.cli.destinations import out_path, save_path
from perceptron_lab.cli.options import Request
from perceptron_lab.cli.output import as_json, field_table, show
from perceptron_lab.cli.running import find, open_experiment, require_rows, save, unscaled
from perceptron_lab.cli.waiting import spinner
from perceptron_lab.errors import InputError
from perceptron_lab.explain.formats import FORMATS
from perceptron_lab.files.text_tables import read_as_text
from perceptron_lab.run.run import Run
from perceptron_lab.work import complete


def check(request: Request, against: str, bias_last: bool, opens_app: bool) -> None:
    if request.is_bounded:
        raise InputError("check runs as far as your lines go. Leave out --steps and --epochs.")
    if against == "-" and "-" in (request.data, request.targets):
        raise InputError("Only one file can come from standard input. Name the other.")
    if opens_app and "-" in (against, request.data, request.targets):
        raise InputError("--open needs the terminal to itself. Name a file in place of -.")
    found = find(request)
    request = unscaled(replace(request, other_inputs=(against,)), found)
    opened = open_experiment(request, found)
    require_rows(opened)
    out, path = out_path(request, found), save_path(request, found, opened)
    with spinner("Checking"):
        name, text = read_as_text(against, request.encoding, MOST_BYTES)
        finding = find_difference(opened.experiment, text, name, bias_last, request.decimal)
    run = Run(opened.experiment)
    if request.format == "json":
        show(request, out, [as_json(fields(finding))])
    elif request.format == "csv":
        show(request, out, [field_table(fields(finding), FORMATS["csv"])])
    else:
        style = FORMATS[request.format]
        text = "".join([style.begin(4), *report(finding, run, style), style.end()])
        show(request, out, [text.rstrip("\n") + "\n"])
    if path:
        complete(run.go(step_to_show(finding), judged=False))
        save(path, run)
    if opens_app:
        from perceptron_lab.cli.opening import open_app

        message = "Your weights agree with ours, up to this step."
        if not finding.agrees:
            message = finding.cause or f"Your line {finding.line:,} differs from this step."
        open_app(replace(request, save=None, steps=step_to_show(finding)), message)
    elif request.format == "text" and not finding.agrees and not out:
        request.note("\nTo see this step in the app, add --open.")
