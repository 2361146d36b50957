"""What terminals send, in whatever pieces it arrives."""

import pytest
from screens import Screen
from textual import events

from perceptron_lab.terminal.events import input_of, key_name
from perceptron_lab.terminal.keyboard import InputParser
from perceptron_lab.ui import controls


def heard(*pieces, gap=0.002):
    now, found = 0.0, []
    parser = InputParser(lambda: now)
    for piece in pieces:
        found += parser.feed(piece)
        now += gap
        found += parser.tick()
    now += 5
    return found + parser.tick()


def keys(*pieces, **how):
    return [key_name(each) for each in heard(*pieces, **how) if isinstance(each, events.Key)]


@pytest.mark.parametrize("gap", [0.002, 0.5])
@pytest.mark.parametrize(
    ("sequence", "meant"),
    [("\x1b[0n", []), ("\x1b[?62;4c", []), ("\x1b[?2026;2$y", []), ("\x1b[12;40R", []),
     ("\x1b[C", ["right"]), ("\x1b[6~", ["pagedown"]), ("\x1b[97;;97u", ["a"])],
)  # fmt: skip
def test_a_sequence_means_the_same_wherever_it_is_split(sequence, meant, gap):
    for at in range(1, len(sequence)):
        escape = ["escape"] if at == 1 and gap > 0.1 else []  # for all one can know, it was
        assert keys("x" + sequence[:at], sequence[at:], "y", gap=gap) == ["x", *escape, *meant, "y"]
    assert keys(*sequence) == meant


def test_the_same_characters_typed_by_hand_are_keys():
    assert keys("\x1b", "[", "0", "n", gap=0.2) == ["escape", "[", "0", "n"]


def test_a_sequence_that_never_ends_takes_no_later_key():
    assert keys("\x1b[0", "n", gap=2) == ["n"]


def test_a_paste_in_pieces_is_one_paste():
    assert [each.text for each in heard(*"\x1b[200~1, 2\x1b[201~")] == ["1, 2"]


@pytest.mark.parametrize("code", ["57441;2", "57443;3", "57444;9", "57448;5", "57358;65", "99;9"])
def test_a_bare_modifier_or_the_desktops_shortcut_closes_no_notice(code):
    screen = Screen().press("?")
    (event,) = heard(f"\x1b[{code}u")
    assert input_of(event) is None
    controls.obey(screen.lab, input_of(*heard("\x1b[97;2;65u")))  # shift and a
    assert not screen.lab.dialogs
