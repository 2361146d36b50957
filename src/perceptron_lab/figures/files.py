"""A figure as a file of any of the formats, made without holding up the caller."""

from perceptron_lab.figures.slides import Choices, film_of, slide_of
from perceptron_lab.run.run import Run
from perceptron_lab.work import Background, Work
lazy from perceptron_lab.figures.encoding import film, still

SUFFIXES = ("png", "svg", "pdf", "gif")


def figure_file(
    run: Run, view: str, suffix: str, choices: Choices = lambda subject: subject
) -> Work[bytes]:
    """Return a file's bytes. A GIF shows the run so far, and the others its present step."""
    if suffix == "gif":
        slides = yield from film_of(run, view, choices)
    else:
        slides = [slide_of(run, view, choices)]

    def encode() -> bytes:
        return film(slides) if suffix == "gif" else still(slides[0], suffix)

    return (yield from Background(encode).wait())
