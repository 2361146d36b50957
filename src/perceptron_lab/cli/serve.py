"""The serve command. serving.py carries it out."""

from typing import Any

import click

from perceptron_lab.cli.options import DATA, Request, shared_options


@click.command(epilog=DATA)
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Where to listen; 0.0.0.0 opens the class to the room. Default: this machine alone.",
)
@click.option(
    "--port",
    default=2222,
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="0 takes any that is free. Default: 2222.",
)
@click.option("--code", metavar="CODE", help="What students type before the @. Default: random.")
@shared_options(prints=False)
def serve(host: str, port: int, code: str | None, **given: Any) -> None:
    """Open the app as the teacher of a class that joins by ssh.

    \b
    Examples:
      perceptron-lab serve --host 0.0.0.0
      perceptron-lab serve xor --rule network --host 0.0.0.0 --port 2200 --light
    """
    from perceptron_lab.cli import serving

    serving.serve(Request.of(given), host, port, code)
