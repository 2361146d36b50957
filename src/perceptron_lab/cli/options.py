"""The options that every command shares, and the experiment that they describe."""

import locale
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from perceptron_lab import limits
from perceptron_lab.data.builtin import ABOUT
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import in_ascii
from perceptron_lab.run import values
from perceptron_lab.run.options import FLAG, OPTIONS, Option

Command = TypeVar("Command", bound=Callable[..., Any])

# fmt: off
COMMAND_OPTIONS = (
    Option("steps", "N", "Run exactly so many steps.", values.whole(0, limits.STEPS)),
    Option("epochs", "N", "Run exactly so many epochs.", values.whole(0, limits.STEPS)),
    Option("header", "yes|no", "Whether a table's first row is names, if that is unclear.",
           values.yes_or_no),
    Option("decimal", "point|comma", "A table's decimal mark, if that is unclear."),
    Option("format", "text|json|csv|markdown|latex", "How to print. Default: text."),
    Option("save", "FILE", "Write the experiment, and the step reached, to a file."),
)
SWITCHES = {
    "force": "Let --save replace a file without asking.",
    "ascii": "Show only ASCII. Default: from the locale.",
    "light": "Start the app in its light theme, for projectors.",
}
# fmt: on


def offering(option: Option) -> Callable[..., list[str] | list[CompletionItem]]:
    if option.form == "FILE":
        return lambda _, __, start: [CompletionItem(start, type="file")]
    return lambda _, __, start: [choice for choice in option.choices if choice.startswith(start)]


def complete_data(_: object, __: object, start: str) -> list[CompletionItem]:
    names = [CompletionItem(name, help=ABOUT[name]) for name in ABOUT if name.startswith(start)]
    return (
        names
        if start and names and not any(Path().glob(f"{start}*"))
        else [CompletionItem(start, type="file")]
    )


def shared_options(needs_data: bool) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for name, text in reversed(SWITCHES.items()):
            command = click.option(f"--{name}", is_flag=True, help=text)(command)
        for option in reversed([*OPTIONS.values(), *COMMAND_OPTIONS]):
            kind: dict[str, Any] = {"metavar": option.form, "shell_complete": offering(option)}
            flag = option.flag
            if option.form == FLAG and option.name in OPTIONS:  # a saved file may have it on
                flag, kind = f"{flag}/--no-{flag[2:]}", {"default": None}
            command = click.option(flag, help=option.help, **kind)(command)
        return click.argument("data", required=needs_data, shell_complete=complete_data)(command)

    return decorate


def locale_is_unicode() -> bool:
    encoding = sys.stdout.encoding if sys.platform == "win32" else locale.getencoding()
    return "utf" in encoding.lower()


@dataclass(frozen=True)
class Request:
    """A command line, read and checked."""

    data: str | None
    asked: dict[str, Any]
    force: bool
    ascii: bool
    light: bool
    steps: int | None = None
    epochs: int | None = None
    header: bool | None = None
    decimal: str | None = None
    format: str = "text"
    save: str | None = None

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Request":
        def read(options: Any) -> dict[str, Any]:
            return {o.name: o.read(given[o.name]) for o in options if given[o.name] is not None}

        if given["steps"] is not None and given["epochs"] is not None:
            raise InputError("--steps and --epochs both say how far to run. Give one.")
        ascii = given["ascii"] or not locale_is_unicode()
        asked, others = read(OPTIONS.values()), read(COMMAND_OPTIONS)
        return cls(given["data"], asked, given["force"], ascii, given["light"], **others)

    @property
    def is_bounded(self) -> bool:
        return self.steps is not None or self.epochs is not None

    def note(self, text: str) -> None:
        click.echo(in_ascii(text) if self.ascii else text, err=True)
