"""What is sent to a terminal draws the frame, as pyte sees it, and little else."""

import re

import pyte
import pytest
from screens import Screen

from perceptron_lab.data.source import Source
from perceptron_lab.data.table import numeric_table
from perceptron_lab.ui.cells.palette import GROUND, INKS
from perceptron_lab.ui.cells.terminal_style import TerminalStyle, colours_of, has_braille, pens
from perceptron_lab.ui.cells.wire import Wire
from perceptron_lab.ui.screen import frame_of

LOOKS = [
    TerminalStyle(colours, light)
    for colours in ("true", "256", "16", "none")
    for light in (False, True)
]


def without_shading(line):
    return re.sub("[░▒▀]", " ", line)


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
    screen, wire, sent = Screen(Source(table), style=look), Wire(), []
    for key in ["", "space", "s", "escape", "u", "V", "2", "?", "down", "escape", "4", "tab", "v"]:
        sent.append(wire.update(frame_of(screen.press(key).lab), look))
        lines, colours = shown(*sent)
        assert (lines, colours) == shown(wire.whole())
        assert list(map(without_shading, lines[1:])) == list(map(without_shading, screen.lines[1:]))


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
    for name, pen in zip(
        INKS, pens(look)[GROUND[ground] * (len(INKS) + len(GROUND)) :], strict=False
    ):
        darker, lighter = sorted(map(luminance, (pen.colour, pen.ground)))
        assert lighter / darker >= 3 or name in ("faint", "contour"), name


@pytest.mark.parametrize(
    ("environment", "colours"),
    [({"TERM": "xterm"}, "16"), ({"TERM": "screen"}, "16"), ({"TERM": "tmux-256color"}, "256"),
     ({"TERM": "xterm", "COLORTERM": "truecolor"}, "true"), ({}, "true"),
     ({"TERM": "xterm-256color", "NO_COLOR": "1"}, "none")],
)  # fmt: skip
def test_colours_follow_the_terminal(environment, colours):
    assert colours_of(environment) == colours


@pytest.mark.parametrize(
    ("environment", "is_fine"),
    [({"TERM": "xterm-256color"}, True), ({"WT_SESSION": "1"}, True), ({}, False),
     ({"TERM": "linux"}, False), ({"TERM": "xterm"}, False), ({"TERM": "putty-256color"}, False)],
)  # fmt: skip
def test_braille_is_used_only_where_fonts_are_known_to_have_it(environment, is_fine):
    assert has_braille(environment) == is_fine


def test_one_key_goes_round_fine_block_and_ascii_lines():
    screen = Screen("xor", rule="network").press("e y")

    def sent():
        return Wire().update(frame_of(screen.lab), screen.lab.style)

    assert re.search("[⠁-⣿]", sent())
    screen.press("D")
    assert not re.search("[⠁-⣿▖-▟]", sent())
    assert re.search("[▄▌▐]", sent())
    screen.press("D")
    assert sent().isascii()
    screen.press("D")
    assert re.search("[⠁-⣿]", sent())


def test_a_terminal_that_takes_only_ascii_is_never_sent_more():
    assert Screen(style=TerminalStyle(ascii=True)).press("D").text.isascii()


@pytest.mark.parametrize("data", ["and", "separable", "overlapping", "noisy-line"])
def test_a_step_of_the_plain_plot_sends_under_4_kb(data):
    screen, wire, sizes = Screen(data, (120, 36)), Wire(), []
    for _ in range(21):
        sizes.append(len(wire.update(frame_of(screen.lab), screen.lab.style).encode()))
        screen.press("space")
    assert sum(sizes[1:]) / 20 < 4000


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
        "5 space y",
        "5 e V 6",
        "V 5",
        "2 V 6",
        "k e V 3",
    ],
)
def test_ascii_has_a_stand_in_for_every_symbol(keys):
    plain, usual = (
        Screen(style=TerminalStyle(ascii=ascii)).press(keys).text for ascii in (True, False)
    )
    assert plain.isascii()
    assert plain.count("?") == usual.count("?")
