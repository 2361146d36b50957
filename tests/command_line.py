"""Running commands as a user would, but without a process for each."""

import io
import json
import shlex
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

from perceptron_lab.cli.main import carry_out
from perceptron_lab.data.builtin import built_in
from perceptron_lab.experiment.experiment import prepare
from perceptron_lab.experiment.options import read_settings
from perceptron_lab.run.run import Run


class Result(NamedTuple):
    status: int
    out: str
    err: str


def command(line):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in "12")
    with redirect_stdout(out), redirect_stderr(err):
        status = carry_out(shlex.split(line))
    return Result(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def printed(line):
    result = command(line)
    assert result.status == 0, result.err
    return result.out


def refusal(line):
    result = command(line)
    assert (result.status, result.out) == (2, "")
    return result.err


def strict(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def fit(line):
    return strict(printed(f"fit {line} --format json"))


def inspect(line):
    return strict(printed(f"inspect {line} --format json"))


def trace(line):
    return [strict(text) for text in printed(f"trace {line} --format json").splitlines()]


def quoted(path):
    return shlex.quote(str(path))


def table(folder, rows, header=""):
    """Write a data file, and give its name as it would be typed."""
    path = folder / "data.csv"
    lines = [header] * bool(header) + [",".join(map(str, row)) for row in rows]
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return quoted(path)


def start(name, **settings):
    """A run on a built-in set, at step 0."""
    return Run(prepare(built_in(name), read_settings(settings)))
