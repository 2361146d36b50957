"""The entry point: run a command line, and turn any failure into a message."""

import gc
import os
import sys
import threading

import click

from perceptron_lab.cli.commands import commands
from perceptron_lab.cli.options import locale_is_unicode
from perceptron_lab.errors import InputError
from perceptron_lab.explain.symbols import in_ascii


def main() -> None:
    gc.set_threshold(200_000)  # importing makes many objects, and hardly any garbage
    status = carry_out(sys.argv[1:])
    gc.freeze()  # nor need they be searched for garbage on the way out
    if threading.active_count() > 1:  # a compiler or solver that nobody waits for any more
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)


def carry_out(arguments: list[str]) -> int:
    """Run a command line, and give its exit status."""
    try:
        commands.main(arguments, prog_name="perceptron-lab", standalone_mode=False)
    except click.UsageError as error:
        message = f"{error.format_message()} See perceptron-lab --help."
    except InputError as error:
        message = str(error)
    except MemoryError:
        message = "There is not enough memory for these data. Use fewer rows or features."
    except OSError as error:
        message = f"The output cannot be written: {error.strerror}."
    except click.Abort:
        return 130
    else:
        return 0
    simple = "--ascii" in arguments or not locale_is_unicode()
    click.echo(f"Error: {in_ascii(message) if simple else message}", err=True)
    return 2
