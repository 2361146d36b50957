"""The commands and their help. Each command imports what it needs only when it runs."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click
from click.shell_completion import CompletionItem

from perceptron_lab.cli.options import (
    DATA,
    Request,
    printing_options,
    shared_options,
)
from perceptron_lab.cli.serve import serve
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean
from perceptron_lab.views.names import VIEW_NAMES
lazy from perceptron_lab.cli import checking, figure, homework, opening, printing


@contextmanager
def reader_may_leave() -> Iterator[None]:
    """When `| head` has seen enough, that is no failure."""
    try:
        yield
    except OSError as error:
        closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
        if not (isinstance(error, BrokenPipeError) or closed_on_windows):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the last flush
        raise click.exceptions.Exit from None


class Commands(click.Group):
    """With no command named, the arguments are the app's."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        named = arguments and arguments[0] in (*self.commands, "--help", "-h", "--version")
        completing = context.resilient_parsing and not arguments
        if not named and not context.resilient_parsing:
            self.catch_misspelling(arguments)
        with reader_may_leave():  # --help is printed from here
            return super().parse_args(
                context, arguments if named or completing else ["app", *arguments]
            )

    def catch_misspelling(self, arguments: list[str]) -> None:
        """The app takes one word before its options, so the first of two was to be a command."""
        if len(arguments) > 1 and not any(word.startswith("-") for word in arguments[:2]):
            names = ", ".join(name for name, command in self.commands.items() if not command.hidden)
            raise InputError(f"“{clean(arguments[0])[:40]}” is not one of the commands: {names}.")

    def invoke(self, context: click.Context) -> Any:
        with reader_may_leave():
            return super().invoke(context)

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(context, formatter)
        app.format_options(context, formatter)

    def shell_complete(self, context: click.Context, incomplete: str) -> list[CompletionItem]:
        commands = super().shell_complete(context, incomplete)
        if incomplete.startswith("-"):
            return app.shell_complete(context, incomplete)
        return commands or app.params[0].shell_complete(context, incomplete)


@click.group(
    cls=Commands,
    epilog=DATA,
    options_metavar="[COMMAND] [DATA]",
    subcommand_metavar="[OPTIONS]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="perceptron-lab")
def commands() -> None:
    """Watch a learner learn, one update at a time. With no command, opens the app.

    \b
    Examples:
      perceptron-lab
      perceptron-lab xor --rule network
      perceptron-lab trace and --alpha 0.1 --weights 0.2,0.3,-0.1
      perceptron-lab fit iris --positive versicolor --pocket
    """


@commands.command(hidden=True, epilog=DATA)
@shared_options(prints=False)
def app(**given: Any) -> None:
    """Open the app."""
    opening.open_app(Request.of(given))


@commands.command(epilog=DATA)
@shared_options(prints=True)
def trace(**given: Any) -> None:
    """Print every step, as it goes.

    On a terminal, a trace with no --steps or --epochs stops after a few screens.

    \b
    Examples:
      perceptron-lab trace and --alpha 0.1 --epochs 2
      perceptron-lab trace line --alpha 0.1 --steps 8 --format latex
    """
    printing.trace(Request.of(given))


@commands.command(epilog=DATA)
@shared_options(prints=True)
def fit(**given: Any) -> None:
    """Run to the end, and print the result and why it ended.

    \b
    Examples:
      perceptron-lab fit sonar
      perceptron-lab fit moons --rule network --hidden 6 --format json
    """
    printing.fit(Request.of(given))


@commands.command(epilog=DATA)
@shared_options(prints=True)
def inspect(**given: Any) -> None:
    """Print how the data were read, and what is known of them.

    \b
    Examples:
      perceptron-lab inspect xor
      perceptron-lab inspect iris --target petal_width --features petal_length
    """
    printing.inspect(Request.of(given))


@commands.command(epilog=DATA)
@click.option(
    "--against",
    type=click.Path(readable=False),
    metavar="FILE",
    required=True,
    help="What your program printed, or a table that you typed. - is standard input.",
)
@click.option("--bias-last", is_flag=True, help="Your lines give each unit's bias last.")
@click.option("--open", "opens_app", is_flag=True, help="Then open that step in the app.")
@shared_options(prints=True)
def check(against: str, bias_last: bool, opens_app: bool, **given: Any) -> None:
    """Find where your own weights first differ from ours, and why.

    Give the same data, α and start weights as your program has. Your code is never run.

    \b
    Examples:
      perceptron-lab check and --alpha 0.1 --against log.txt
      python mine.py | perceptron-lab check data.csv --rule linear --alpha 0.01 --against -
    """
    checking.check(Request.of(given), against, bias_last, opens_app)


@commands.command(epilog=DATA)
@click.option(
    "--roster",
    type=click.Path(readable=False),
    metavar="FILE",
    help="Write a sheet and a key for each student in its first column, into the folder --out.",
)
@click.option(
    "--key",
    type=click.Path(readable=False),
    metavar="FILE",
    help="Write the answer key here, and not after the exercise.",
)
@shared_options(prints=True)
def worksheet(roster: str | None, key: str | None, **given: Any) -> None:
    """Print an exercise and its answer key, or write one for each student.

    Generated data are five rows of whole numbers, and differ with each --seed.

    \b
    Examples:
      perceptron-lab worksheet or --weights 0,1,-1
      perceptron-lab worksheet separable --seed 17 --out sheet.tex --key key.tex
      perceptron-lab worksheet separable --roster class.csv --out week3
    """
    if roster is None:
        homework.worksheet(Request.of(given), key)
    elif key is None:
        homework.homework(Request.of(given), roster)
    else:
        raise InputError("With --roster, the keys go into the folder. Leave out --key.")


@commands.command()
@click.argument("folder", type=click.Path(readable=False))
@click.argument("answers", type=click.Path(readable=False))
@printing_options
def mark(folder: str, answers: str, **given: Any) -> None:
    """Mark a class's answers, and name their slips.

    FOLDER is the one that worksheet --roster wrote. ANSWERS is a table like its answers.csv.

    \b
    Examples:
      perceptron-lab mark week3 responses.csv
      perceptron-lab mark week3 responses.xlsx --out marks.csv
    """
    homework.mark(Request.of(given), folder, answers)


@commands.command("figure", epilog=DATA)
@click.option(
    "--view",
    default="plot",
    type=click.Choice(VIEW_NAMES),
    metavar="NAME",
    help=f"What to draw: {', '.join(VIEW_NAMES)}. Default: plot.",
)
@click.option("--unit", metavar="NAME", help="A unit to show in the network or neuron, such as a2.")
@shared_options(prints=True)
def draw(view: str, unit: str | None, **given: Any) -> None:
    """Draw a view for notes or slides, as PNG, SVG, PDF or an animated GIF.

    It shows the step given, or else the end. A GIF shows the run up to there.

    \b
    Examples:
      perceptron-lab figure and --steps 5 --out and.png
      perceptron-lab figure xor --rule network --view hidden-space --out xor.gif
    """
    request = Request.of(given)
    if not request.out:
        raise InputError("A figure needs a file, such as --out plot.png.")
    figure.write_figure(request, view, unit)


commands.add_command(serve)
