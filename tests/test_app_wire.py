"""What is sent to a terminal draws the frame, as pyte sees it, and little else."""

import pyte
import pytest
from screens import Screen

from perceptron_lab.data.source import Source
from perceptron_lab.data.table import numeric_table
from perceptron_lab.ui.look import TerminalStyle, colours_of, pens
from perceptron_lab.ui.palette import GROUND, INKS
from perceptron_lab.ui.screen import frame_of
from perceptron_lab.ui.wire import Wire

LOOKS = [
    TerminalStyle(colours, light)
    for colours in ("true", "256", "16", "none")
    for light in (False, True)
]


def shown(*sent):
    terminal = pyte.Screen(80, 24)
    pyte.Stream(terminal).feed("".join(sent))
    cells = [terminal.buffer[y][x] for y in range(24) for x in range(80)]
    return terminal.display, [(c.bg, c.reverse, c.data.strip() and (c.fg, c.bold)) for c in cells]


@pytest.mark.parametrize("look", LOOKS, ids=str)
def test_changes_add_up_to_the_whole_frame(look):
    table = numeric_table(
        "日本語のデータ", ("長さ", "幅😀", "f"), [(0, 1, 0), (1, 0, 1), (2, 2, 1)]
    )
    screen, wire, sent = Screen(Source(table), look=look), Wire(), []
    for key in ["", "space", "s", "escape", "u", "V", "2", "?", "down", "escape", "4", "tab", "v"]:
        sent.append(wire.update(frame_of(screen.press(key).lab), look))
        lines, colours = shown(*sent)
        assert (lines, colours) == shown(wire.whole())
        assert [line.replace("░", " ").replace("▒", " ") for line in lines[1:]] == [
            line.replace("░", " ") for line in screen.lines[1:]
        ]


def test_an_unchanged_frame_sends_nothing():
    frame, wire = frame_of(Screen().lab), Wire()
    wire.update(frame, TerminalStyle())
    assert wire.update(frame, TerminalStyle()) == ""


def luminance(colour):
    """As WCAG 2 defines it."""
    shares = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
        for c in colour.get_truecolor().normalized
    ]
    return 0.2126 * shares[0] + 0.7152 * shares[1] + 0.0722 * shares[2] + 0.05


@pytest.mark.parametrize("look", LOOKS[:4], ids=str)
@pytest.mark.parametrize("ground", ["base", "bar", "row", "dialog", "side"])
def test_every_ink_that_carries_meaning_can_be_read(look, ground):
    for name, pen in zip(INKS, pens(look)[GROUND[ground] * len(INKS) :], strict=False):
        darker, lighter = sorted(map(luminance, (pen.colour, pen.ground)))
        assert lighter / darker >= 3 or name == "faint", name


@pytest.mark.parametrize(
    ("environment", "colours"),
    [({"TERM": "xterm"}, "16"), ({"TERM": "screen"}, "16"), ({"TERM": "tmux-256color"}, "256"),
     ({"TERM": "xterm", "COLORTERM": "truecolor"}, "true"), ({}, "true"),
     ({"TERM": "xterm-256color", "NO_COLOR": "1"}, "none")],
)  # fmt: skip
def test_colours_follow_the_terminal(environment, colours):
    assert colours_of(environment) == colours


@pytest.mark.parametrize(
    "keys",
    [
        "",
        "u u u",
        "?",
        "s",
        "d",
        "l",
        "i space",
        "c",
        "tab",
        "E",
        "S",
        "4 e V 4",
        "2 e V 2",
        "5 space V 5",
        "V 5",
        "2 V 6",
        "k e V 3",
    ],
)
def test_ascii_has_a_stand_in_for_every_symbol(keys):
    plain, usual = (
        Screen(look=TerminalStyle(ascii=ascii)).press(keys).text for ascii in (True, False)
    )
    assert plain.isascii()
    assert plain.count("?") == usual.count("?")
