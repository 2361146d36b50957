"""Textbooks' worked examples come out as printed."""

import tomllib
from collections import Counter
from pathlib import Path

import pytest
from command_line import fit, inspect, table, trace

CASES = tomllib.loads(Path(__file__).with_name("worked.toml").read_text("utf-8"))


def near(figures, case):
    return pytest.approx(figures, rel=case["tolerance"], abs=case["tolerance"])


@pytest.mark.parametrize("name", [name for name in CASES if "after" in CASES[name]])
def test_weights_after_each_printed_step(name, tmp_path):
    case = CASES[name]
    last = max(case["after"], key=int)
    data, field = case.get("data") or table(tmp_path, case["rows"]), case.get("field", "weights")
    steps = trace(line := f"{data} {case['options']} --steps {last}")
    for step, weights in case["after"].items():
        assert steps[int(step) - 1][field] == near(weights, case), step
    assert fit(line)[field] == near(case["after"][last], case)


@pytest.mark.parametrize("name", [name for name in CASES if "least_squares" in CASES[name]])
def test_least_squares(name, tmp_path):
    case = CASES[name]
    found = inspect(table(tmp_path, case["rows"]))
    assert found["least_squares"] == near(case["least_squares"], case)


def test_raschkas_updates_in_each_epoch(tmp_path):
    steps = trace(table(tmp_path, CASES["raschka-iris"]["rows"]) + " --alpha 0.1")
    updates = Counter(step["epoch"] for step in steps if step["updated"])
    assert [updates[k + 1] for k in range(steps[-1]["epoch"])] == [2, 2, 3, 2, 1, 0]
