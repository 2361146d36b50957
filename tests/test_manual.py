"""Every command in the manual runs, and ends as its comment says."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from command_line import command, fit, quoted

from perceptron_lab.cli.commands import commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
STATUSES = ["converged", "classified", "cycle", "inseparable", "stalled", "diverged", "limit"]
BIRDS = "species,mass,bill\nGentoo,5.1,47\nAdelie,3.7,39\nGentoo,5.4,49\nAdelie,3.5,38\n"
# What the reader is taken to have, beside the files that a page itself gives.
THEIRS = {
    "birds.csv": BIRDS,
    "class.csv": "name\nStudent A\nStudent B\n",
    "log.txt": "-1 0 0\n-1 0 0\n",
}
SAVED_BY_THEM = {"classroom.md": ["mine.toml"], "python.md": ["and.toml"]}
SHELL = f'perceptron-lab() {{ {quoted(sys.executable)} -m perceptron_lab "$@"; }}; '
SHELL += f'python3() {{ {quoted(sys.executable)} "$@"; }}; set -eo pipefail; '


def lines_in(text):
    """The lines of its shell blocks, and the commands in its sentences and tables, in order."""
    for block, inline in re.findall(r"(?s)```sh\n(.*?)```|`(perceptron-lab [^`\[]+)`", text):
        yield from re.findall(r'(?m)^(?:[^"\n]|"[^"]*")+', block or inline.replace("\n", " "))


def files_in(text):
    """The blocks that begin with a file's name, or follow a sentence that gives one."""
    name, block = r"(\w+\.(?:py|toml))", r"```(?:python|toml)\n"
    in_a_sentence = rf"(?s)`{name}`[^`]*(?:`[^`]+`[^`]*){{0,4}}{block}(.*?)```"
    return re.findall(in_a_sentence, text) + re.findall(rf"(?s){block}# {name}\n(.*?)```", text)


def opens(words):
    """The app and a class wait for keys, so only their options and their data are tried."""
    name, *rest = words if words[:1] == ["serve"] else ["app", *words]
    given = commands.commands[name].make_context(name, rest).params
    data = given["data"]
    if (
        name == "app"
        and data
        and not (Path(data).exists() and "[[pages]]" in Path(data).read_text("utf-8"))
    ):
        assert fit(f"{shlex.join(words)} --steps 0")["steps"] == 0


def run(line):
    words, remark = shlex.split(line, comments=True), line.partition(" # ")[2].strip()
    if "run.py" in words or "pytest" in words or any(re.fullmatch("[A-Z]{3,}|…", w) for w in words):
        return  # these set up or test the project, or are patterns to fill in
    if words[0] != "perceptron-lab" or {"|", ">"} & set(words):
        assert subprocess.run(["bash", "-c", SHELL + line], capture_output=True).returncode == 0, (
            line
        )
    elif words[1:2] == ["serve"] or words[1:2] not in [[name] for name in commands.commands]:
        opens(words[1:])
    elif words[2:]:
        result = command(shlex.join(word for word in words[1:] if word != "--open"))
        assert result.status == 0, f"{line}\n{result.err}"
        assert remark not in STATUSES or re.search(rf"status +{remark}\.", result.out), line


@pytest.mark.skipif(sys.platform == "win32", reason="the manual's examples are for a Unix shell")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8")
    for name in SAVED_BY_THEM.get(page.name, []):
        fit(f"and --steps 3 --save {name}")
    for name, contents in [*THEIRS.items(), *files_in(text)]:
        Path(name).write_text(contents, "utf-8")
    for line in lines_in(text):
        if "perceptron-lab" in line or not line.startswith(("ssh", "pip", "uv")):
            run(line)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("status", STATUSES)
def test_each_ending_has_a_true_example(status):
    page = (ROOT / "docs" / "mathematics.md").read_text("utf-8")
    example = re.search(rf"(?m)^\| `{status}` \|.*`perceptron-lab fit (.+)` \|$", page)[1]
    assert fit(example)["status"] == status


def test_the_example_of_a_saved_experiment_opens(tmp_path):
    page, path = (ROOT / "docs" / "saved-experiments.md").read_text("utf-8"), tmp_path / "lamp.toml"
    path.write_text(re.search(r"(?s)```toml\n(.*?)```", page)[1], "utf-8")
    assert fit(f"{quoted(path)} --steps 9")["weights"] == [-0.5, 1, 0.5]
