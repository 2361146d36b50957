"""The serve command. serving.py carries it out."""

from typing import Any

import click

from perceptron_lab.cli.options import DATA, Request, shared_options
lazy from perceptron_lab.cli import serving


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
@click.option("--code", metavar="CODE", help="What students join with. Default: random.")
@click.option(
    "--web",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="Also let browsers join, at http://HOST:PORT/CODE.",
)
@click.option(
    "--certificate", metavar="FILE", help="With --web: a certificate in PEM form, to serve HTTPS."
)
@click.option("--key", metavar="FILE", help="The certificate's private key, if it is kept apart.")
@click.option(
    "--url", metavar="URL", help="With --web: the address that students use, behind a proxy."
)
@click.option(
    "--record", metavar="FILE", help="Keep the class's answers as CSV. Students are told."
)
@shared_options(prints=False)
def serve(**given: Any) -> None:
    """Open the app as the teacher of a class that joins by ssh, or from a browser.

    \b
    Examples:
      perceptron-lab serve --host 0.0.0.0
      perceptron-lab serve --host 0.0.0.0 --web 8080
      perceptron-lab serve xor --rule network --host 0.0.0.0 --port 2200 --light
    """
    options = {name: given.pop(name) for name in serving.ClassOptions._fields}
    serving.serve(Request.of(given), serving.ClassOptions(**options))
