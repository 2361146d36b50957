"""Writes the pages and pictures that come from the code. With --check, only compares them."""

import sys
from pathlib import Path

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from film import write_film  # noqa: E402
from screens import Screen  # noqa: E402

from perceptron_lab.cli.commands import commands  # noqa: E402
from perceptron_lab.data.builtin import ABOUT  # noqa: E402
from perceptron_lab.ui.actions.help import grouped, names_of  # noqa: E402
from perceptron_lab.ui.cells.picture import picture  # noqa: E402
from perceptron_lab.ui.screen import frame_of  # noqa: E402

NOTICE = "<!-- Written by docs/generate.py: change that, or the code. -->\n"
PICTURES = {
    "descent": ("noisy-line", (100, 30), "g :600 v", {"batch": "all", "alpha": 0.0115}),
}

COMMANDS = """# Commands

With no command, `perceptron-lab [DATA] [OPTIONS]` opens the app. In a checkout, `python3 run.py`
stands for `perceptron-lab`. Each command's `--help` has examples.

{commands}
`DATA` is a built-in name, a [table in a file](data-files.md), `-` for standard input (not for the
app), or a [saved experiment](saved-experiments.md). The app also opens a
[lesson](writing-lessons.md). To mean a file that has a built-in set's name, write `./iris`.

## Options

{options}
[`figure`](views.md#figures), [`check`](checking.md) and [`worksheet`](homework.md) have a few more, on their
own pages. `serve` and the app print nothing, so they have no `--out`. `serve` also takes:

{serving}
## Writing to a file

Use `--out FILE` rather than the shell's `>`, which in Windows PowerShell writes UTF-16. The file is
UTF-8, and a name that ends in `.csv`, `.json`, `.jsonl`, `.md` or `.tex` chooses the format. A CSV file
that is not plain ASCII begins with a byte order mark, so that Excel shows its names rightly.

`--out` and `--save` check the name before the run starts, and write the file whole or not at all.
They ask before they replace a file, unless you give `--force`. They never replace a table or a lesson
that the command reads. `--save` may update the saved experiment that it was opened on.

On a terminal, `trace` with no `--steps` or `--epochs` stops after five screens. In a file or a pipe
it goes on to the end of the run.

## Built-in data

{data}
## JSON

`--format json` is strict JSON, with numbers to 15 digits. Weights are a flat list, in the order of
`--weights`. Steps, epochs and rows count from 1.

| Command | Always | Where they apply |
|---|---|---|
| `trace`, one object a line | `step`, `epoch`, `row`, `x` (with x₀), `f`, `z`, `h`, `alpha`, `updated`, `weights` (after the step) | `delta`, `average_weights`, and `edits` made before the step. `--show` adds `delta`, `changes`, `loss`, `hidden` and `hidden_deltas`, and `memory_NAME`. |
| `fit` | `status` ([how a run ends](mathematics.md)), `reason`, `steps`, `epochs`, `updates`, `weights`, `error`, `rule`, `alpha`, `decay`, `target`, `features` | `wrong`, `classes` and `confusion` (a row for each true class); `best_weights` and `best_error`; `average_weights`; `penalised_error`; `true_error` or `test_error`; `new_point` |
| `inspect` | `rows`, `skipped`, `features`, `target` | For classes, `positive` and `separable`; then `margin`, `radius`, `mistake_bound` and `separating_weights`, or `witness` and `witness_lines`. For a number, `least_squares` and `least_squares_error`. |
| `worksheet` | `question`, `columns`, `answers` | |

With several outputs, `f`, `z`, `h` and `delta` are lists. A `surface` has no examples, so its trace has
`loss` in place of their fields. [`check`](checking.md) and [`mark`](homework.md) describe their own.

When a run is scaled, `fit` adds `centre` and `spread`, and `target_centre` and `target_spread` for a scaled
target. `scaled_weights` act on the standardised features, and `unscaled_weights` on the file's own numbers.
`weights` are the scaled ones only if you asked for `--scale`.

## Exit status

0 when the run was carried out, whatever its `status`; 2 for bad input, with the cause on standard
error. Notes, such as skipped rows, also go to standard error. `| head` ends a trace quietly,
and `--save` is still written.

## Shell completion

| Shell | Put in its start-up file |
|---|---|
| bash | `eval "$(_PERCEPTRON_LAB_COMPLETE=bash_source perceptron-lab)"` |
| zsh | `eval "$(_PERCEPTRON_LAB_COMPLETE=zsh_source perceptron-lab)"` |
| fish | `_PERCEPTRON_LAB_COMPLETE=fish_source perceptron-lab \\| source` |
"""  # noqa: E501

KEYS = """# Keys

`?` shows these in the app, and the bottom line shows those that matter now. A class has
[a few more](classroom.md).

{groups}
## In a pane

`tab` moves the focus, and `esc` lets it go. With no pane in focus, the arrows scroll the log.

| Pane | `↑` `↓` | `←` `→` | `enter` | Mouse |
|---|---|---|---|---|
| Data | Choose a row | Scroll the features | Edit the row | Click a row |
| Weights | Choose a weight | Nudge it | Type it | Click a weight |
| Log | Choose a step, or page through a long one; `home` and `end` too | 100 steps | Go to that step | Click a step to go to it |
| Plot | Move the cursor | Move the cursor | Add a point | The first click brings the cursor. Then click to add, drag to move, right-click to add the other class or to relabel, and middle-click to delete. |

In a menu, a letter jumps to the next entry that begins with it. At a prompt, `ctrl+u` clears the
line and `tab` completes a file's name. `ctrl+l` redraws the screen.
"""  # noqa: E501


def table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |\n" for line in lines
    )


def options_table(options):
    rows = [
        (f"`{' / '.join(o.opts + o.secondary_opts)}{'' if o.is_flag else f' {o.metavar}'}`", o.help)
        for o in options
        if o.param_type_name == "option" and not o.hidden
    ]
    return table(["Option", "Meaning"], rows)


def commands_page():
    shown = {name: command for name, command in commands.commands.items() if not command.hidden}
    shared = commands.commands["fit"].params
    return COMMANDS.format(
        commands=table(
            ["Command", "Does"], [(f"`{n}`", c.help.split("\n")[0]) for n, c in shown.items()]
        ),
        options=options_table(shared),
        serving=options_table(
            o for o in shown["serve"].params if o.name not in [s.name for s in shared]
        ),
        data=table(["Name", "About"], [(f"`{name}`", about) for name, about in ABOUT.items()]),
    )


def keys_page():
    groups = []
    for group, keys in grouped(key for key in Screen().lab.keys if key.help).items():
        rows = [(", ".join(f"`{name}`" for name in names_of(key)), key.help) for key in keys]
        groups.append(f"## {group}\n\n{table(['Key', 'Does'], rows)}")
    return KEYS.format(groups="\n".join(groups))


def pages():
    yield "commands.md", NOTICE + commands_page()
    yield "keys.md", NOTICE + keys_page()
    for name, (data, size, keys, settings) in PICTURES.items():
        lab = Screen(data, size, **settings).press(keys).lab
        yield f"{name}.svg", picture(frame_of(lab), lab.style)


if __name__ == "__main__":
    for name, text in pages():
        if "--check" not in sys.argv:
            (DOCS / name).write_text(text, "utf-8")
        elif (DOCS / name).read_text("utf-8") != text:
            sys.exit(f"docs/{name} is out of date. Run docs/generate.py.")
    if "--check" not in sys.argv:  # a letter's pixels differ from machine to machine
        write_film(DOCS / "app.gif")
