"""Long runs, saved by earlier releases, replay to the last bit. Never rewrite these files."""

import json
import tomllib
from pathlib import Path

import pytest

from perceptron_lab.run.run import Run
from perceptron_lab.saved.loading import load
from perceptron_lab.work import complete

FOLDER = Path(__file__).parent / "saved" / "long"
BITS = json.loads((FOLDER / "bits.json").read_text())


def in_hex(weights):
    return " ".join(map(float.hex, weights.tolist()))


@pytest.mark.parametrize("name", BITS)
def test_a_long_run_replays_to_the_last_bit(name):
    run = Run(load(tomllib.loads((FOLDER / f"{name}.toml").read_text())).experiment)
    for step, pinned in BITS[name].items():
        complete(run.go(int(step), judged=False))
        assert (run.state.step, run.state.updates) == (int(step), pinned["updates"])
        assert in_hex(run.state.w) == pinned["weights"]
        if "best" in pinned:
            assert in_hex(run.state.best) == pinned["best"]
