"""The options that every command shares, and the experiment that they describe."""

import locale
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
lazy import ctypes

import click
from click.shell_completion import CompletionItem

from perceptron_lab import limits
from perceptron_lab.data.builtin import ABOUT
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.experiment.options import FLAG, OPTIONS, SPELLINGS, Option
from perceptron_lab.explain.symbols import in_ascii

DATA = f"""DATA is a table in a file, - for standard input (not for the app), a saved experiment,
or one of: {", ".join(ABOUT)}."""
EXTRAS = ("delta", "changes", "loss", "hidden", "memories")


def extras(text: str) -> tuple[str, ...]:
    names = [name.lower() for name in values.items(text)]
    if unknown := [name for name in names if name not in (*EXTRAS, "all")]:
        raise InputError(f"{values.quoted(unknown[0])} is not one of: {', '.join(EXTRAS)}, all.")
    return EXTRAS if "all" in names else tuple(names)


# fmt: off
COMMAND_OPTIONS = (
    Option("steps", "N", "Run exactly so many steps.", values.whole(0, limits.STEPS)),
    Option("epochs", "N", "Run exactly so many epochs.", values.whole(0, limits.STEPS)),
    Option("header", "yes|no", "Whether a table's first row is names, if that is unclear.",
           values.yes_or_no),
    Option("decimal", "point|comma", "A table's decimal mark, if that is unclear."),
    Option("encoding", "NAME", "The encoding of a table that is not Unicode, such as gbk."),
    Option("targets", "FILE", "The targets, one a row, if they are in a file of their own."),
    Option("format", "text|json|csv|markdown|latex",
           "How to print. Default: from the ending of --out's name, or else text."),
    Option("show", "NAME,...", f"More columns for a trace: {', '.join(EXTRAS)}, or all.", extras),
    Option("classify", "X,X,...", "A new point, for fit to say what the learner makes of it.",
           values.reals),
    Option("save", "FILE", "Write the experiment, and the step reached, to a file."),
)
OUT = Option("out", "FILE", "Write the result to a file, in UTF-8, instead of printing it.")
FORMAT_OF_SUFFIX = {
    ".json": "json", ".jsonl": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex",
}
SWITCHES = {
    "force": "Let --save or --out replace a file without asking.",
    "ascii": "Show only ASCII. Default: from the locale.",
    "light": "Start the app in its light theme, for projectors.",
}
# fmt: on


def completions(option: Option) -> Callable[..., list[str] | list[CompletionItem]]:
    """What a shell offers for the option's value."""
    if option.form == "FILE":
        return lambda _, __, start: [CompletionItem(start, type="file")]
    return lambda _, __, start: [choice for choice in option.choices if choice.startswith(start)]


def complete_data(_: object, __: object, start: str) -> list[CompletionItem]:
    names = [CompletionItem(name, help=ABOUT[name]) for name in ABOUT if name.startswith(start)]
    if start and names and not any(Path().glob(f"{start}*")):
        return names
    return [CompletionItem(start, type="file")]


def shared_options[Command: Callable[..., Any]](prints: bool) -> Callable[[Command], Command]:
    """A decorator that adds DATA and the settings. A command that `prints` also takes --out."""

    def decorate(command: Command) -> Command:
        for name, text in reversed(SWITCHES.items()):
            command = click.option(f"--{name}", is_flag=True, help=text)(command)
        for option in reversed([*OPTIONS.values(), *COMMAND_OPTIONS, *([OUT] if prints else [])]):
            kind: dict[str, Any] = {"metavar": option.form, "shell_complete": completions(option)}
            flag = option.flag
            if option.form == FLAG and option.name in OPTIONS:  # a saved file may have it on
                flag, kind = f"{flag}/--no-{flag[2:]}", {"default": None}
            flags = [
                flag,
                *(f"--{other}" for other, name in SPELLINGS.items() if name == option.name),
            ]
            command = click.option(*flags, option.name, help=option.help, **kind)(command)
        return click.argument("data", required=prints, shell_complete=complete_data)(command)

    return decorate


def printing_options[Command: Callable[..., Any]](command: Command) -> Command:
    """A decorator for a command that has no DATA, and so no settings."""
    for name in "ascii", "force":
        command = click.option(f"--{name}", is_flag=True, help=SWITCHES[name])(command)
    for option in OUT, *(o for o in COMMAND_OPTIONS if o.name in ("encoding", "format")):
        kind: dict[str, Any] = {"metavar": option.form, "shell_complete": completions(option)}
        command = click.option(option.flag, help=option.help, **kind)(command)
    return command


def locale_is_unicode() -> bool:
    if sys.platform == "win32":  # a console takes Unicode, but a pipe is read in the code page
        return sys.stdout.isatty() or locale.getencoding() == "cp65001"
    if "utf" not in locale.getencoding().lower():
        return False
    return "utf" in (os.getenv("LANG") or "utf").lower() or not python_chose_the_locale()


def python_chose_the_locale() -> bool:
    """Whether Python found the C locale, and put one with UTF-8 in its place (PEP 538)."""
    answer = ctypes.c_int()
    ctypes.pythonapi.PyConfig_GetInt(b"coerce_c_locale", ctypes.byref(answer))
    return bool(answer.value)


@dataclass(frozen=True)
class Request:
    """A command line, read and checked."""

    data: str | None
    asked: dict[str, Any]
    force: bool
    ascii_asked: bool
    light: bool
    steps: int | None = None
    epochs: int | None = None
    header: bool | None = None
    decimal: str | None = None
    encoding: str | None = None
    targets: str | None = None
    format: str = "text"
    show: tuple[str, ...] = ()
    classify: tuple[float, ...] = ()
    save: str | None = None
    out: str | None = None
    other_inputs: tuple[str, ...] = ()  # files that the command reads, beside the data

    @classmethod
    def of(cls, given: dict[str, Any]) -> Request:
        def read(options: Any) -> dict[str, Any]:
            return {o.name: o.read(given[o.name]) for o in options if given.get(o.name) is not None}

        if given.get("steps") is not None and given.get("epochs") is not None:
            raise InputError("--steps and --epochs both say how far to run. Give one.")
        asked, others = read(OPTIONS.values()), read([*COMMAND_OPTIONS, OUT])
        if others.get("out") == "-":
            del others["out"]
        suffix = Path(others.get("out", "")).suffix.lower()
        others.setdefault("format", FORMAT_OF_SUFFIX.get(suffix, "text"))
        force, only_ascii, light = (given.get(name, False) for name in SWITCHES)
        return cls(given.get("data"), asked, force, only_ascii, light, **others)

    @property
    def ascii(self) -> bool:
        """Whether the terminal is to get only ASCII."""
        return self.ascii_asked or not locale_is_unicode()

    @property
    def layout(self) -> dict[str, Any]:
        """What the user has said about how to read a table."""
        names = "header", "decimal", "encoding", "targets"
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    @property
    def is_bounded(self) -> bool:
        return self.steps is not None or self.epochs is not None

    def note(self, text: str) -> None:
        with suppress(OSError):  # nobody is reading the notes, which is no reason to stop
            click.echo(in_ascii(text) if self.ascii else text, err=True)
