"""The command `check`."""

from dataclasses import replace

from perceptron_lab.checking.finding import Finding, examine, readings_of
from perceptron_lab.checking.printout import MOST_BYTES
from perceptron_lab.checking.report import json_fields, report, run_to_show
from perceptron_lab.cli.destinations import out_path, save_path
from perceptron_lab.cli.options import Request
from perceptron_lab.cli.output import as_json, field_table, show
from perceptron_lab.cli.running import (
    find_data,
    open_experiment,
    require_rows,
    save,
    without_auto_scaling,
)
from perceptron_lab.cli.waiting import spinner
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.explain.formats import FORMATS
from perceptron_lab.files.text_tables import read_as_text
lazy from perceptron_lab.cli.opening import open_app


def refuse_clashes(request: Request, against: str, opens_app: bool) -> None:
    if request.is_bounded:
        raise InputError("check runs as far as your lines go. Leave out --steps and --epochs.")
    if against == "-" and "-" in (request.data, request.targets):
        raise InputError("Only one file can come from standard input. Name the other.")
    if opens_app and "-" in (against, request.data, request.targets):
        raise InputError("--open needs the terminal to itself. Name a file in place of -.")


def written(finding: Finding, experiment: Experiment, form: str) -> str:
    if form == "json":
        return as_json(json_fields(finding))
    style = FORMATS[form]
    if form == "csv":
        return field_table(json_fields(finding), style)
    text = "".join([style.begin(columns=4), *report(finding, experiment, style), style.end()])
    return text.rstrip("\n") + "\n"


def open_at_finding(request: Request, finding: Finding) -> None:
    if finding.agrees:
        message = "Your weights agree with ours, up to this step."
    else:
        message = finding.cause or f"Your line {finding.line:,} differs from this step."
    open_app(replace(request, save=None, steps=finding.step_to_show), message)


def check(request: Request, against: str, bias_last: bool, opens_app: bool) -> None:
    """Compare the weights in the file `against` with ours, and print what is found."""
    refuse_clashes(request, against, opens_app)
    found = find_data(request)
    request = without_auto_scaling(replace(request, other_inputs=(against,)), found)
    opened = open_experiment(request, found)
    require_rows(opened)
    experiment = opened.experiment
    out, path = out_path(request, found), save_path(request, found, opened)
    with spinner("Checking"):
        name, text = read_as_text(against, request.encoding, MOST_BYTES)
        readings = readings_of(experiment, text, name, bias_last, request.decimal)
        finding = examine(experiment, readings)
    show(request, out, [written(finding, experiment, request.format)])
    if path:
        save(path, run_to_show(finding, experiment))
    if opens_app:
        open_at_finding(request, finding)
    elif request.format == "text" and not finding.agrees and not out:
        request.note("\nTo see this step in the app, add --open.")
