"""The figure command."""

from typing import Any

import click

from perceptron_lab.cli.options import DATA, Request, shared_options
from perceptron_lab.errors import InputError
from perceptron_lab.views.names import VIEW_NAMES


@click.command(epilog=DATA)
@click.option(
    "--view",
    default="plot",
    type=click.Choice(VIEW_NAMES),
    metavar="NAME",
    help=f"What to draw: {', '.join(VIEW_NAMES)}. Default: plot.",
)
@click.option("--unit", metavar="NAME", help="A unit to show in the network or neuron, such as a2.")
@shared_options(prints=True)
def figure(view: str, unit: str | None, **given: Any) -> None:
    """Draw a view for notes or slides, as PNG, SVG, PDF or an animated GIF.

    It shows the step given, or else the end. A GIF shows the run up to there.

    \b
    Examples:
      perceptron-lab figure and --steps 5 --out and.png
      perceptron-lab figure xor --rule network --view hidden-space --out xor.gif
    """
    from perceptron_lab.cli import drawing

    if not (request := Request.of(given)).out:
        raise InputError("A figure needs a file, such as --out plot.png.")
    drawing.write_figure(request, view, unit)
