"""What the pages on the mathematics and on saved experiments show is what happens."""

import re
from pathlib import Path

import pytest
from command_line import fit, quoted

DOCS = Path(__file__).parents[1] / "docs"
MATHEMATICS = (DOCS / "mathematics.md").read_text("utf-8")
ENDINGS = dict(re.findall(r"(?m)^\| `(\w+)` \|.*`perceptron-lab fit (.+)` \|$", MATHEMATICS))


@pytest.mark.parametrize(
    "status", ["converged", "classified", "cycle", "inseparable", "stalled", "diverged", "limit"]
)
def test_each_ending_has_a_true_example(status):
    assert fit(ENDINGS[status])["status"] == status


def test_the_example_file_opens(tmp_path):
    page, path = (DOCS / "saved-experiments.md").read_text("utf-8"), tmp_path / "lamp.toml"
    path.write_text(re.search(r"(?s)```toml\n(.*?)```", page)[1], "utf-8")
    assert fit(f"{quoted(path)} --steps 9")["weights"] == [-0.5, 1, 0.5]
