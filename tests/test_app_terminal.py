"""The whole program, on a real pseudo-terminal."""

import re
import subprocess
import sys
import time

import pytest

if sys.platform == "win32":
    pytest.skip("needs a pseudo-terminal", allow_module_level=True)

from terminal import LAB, Terminal


def opened(*arguments, **options):
    terminal = Terminal([*LAB, *arguments], **options)
    terminal.expect(r"step \d")
    return terminal


def test_steps_and_quits_leaving_the_terminal_as_it_was():
    with opened() as terminal:
        terminal.expect("New here")
        terminal.send("     ").expect(r"step 5\b")
        terminal.expect(re.escape("Row 5 was right"))
        terminal.send("\x1b[6~\x1b[6~\x1b[5~").expect(r"step 6\b")  # a presenter's clicker
        assert terminal.send("q").exit_status() == 0
        assert b"\x1b[?1049l" in terminal.output
        assert b"\x1b[?25h" in terminal.output


def test_the_first_frame_is_the_terminals_size_and_on_its_other_screen():
    with opened(size=(120, 36)) as terminal:
        terminal.expect("q quit")
        first_frame = terminal.output.split(b"quit")[0]
        assert b"\x1b[36;" in first_frame
        assert first_frame.index(b"\x1b[?1049h") < first_frame.index(b"\x1b[2J")


def test_keys_typed_ahead_keep_their_order():
    with opened() as terminal:
        terminal.send("g17\rbb").expect(r"step 15\b")


def test_ctrl_c_quits_even_from_a_dialog():
    with opened() as terminal:
        terminal.send("s").expect("Settings")
        assert terminal.send("\x03").exit_status() == 0


@pytest.mark.parametrize("noise", [b"\xff\xfe", b"\x1b[M \xc8\xc9", b"\xe2\x82", b"\x1b[:~"])
def test_invalid_bytes_do_not_end_it(noise):
    with opened() as terminal:
        terminal.send(noise).read(0.3, 0.3)
        terminal.send("??").read(0.3, 0.3)
        terminal.send("\x1b").read(0.3, 0.3)
        terminal.send("g3\r").expect(r"step 3\b")


def test_a_reply_that_arrives_in_pieces_is_not_taken_for_keys():
    with opened() as terminal:
        for piece in "   \x1b", "[0", "n", " ":
            terminal.send(piece)
            time.sleep(0.002)
        terminal.expect(r"step 4\b")
        assert b"New row" not in terminal.output


@pytest.mark.parametrize("controlling", [True, False])
def test_it_ends_when_its_terminal_goes(controlling):
    with opened(controlling=controlling) as terminal:
        terminal.hang_up()
        assert terminal.exit_status() == 0


@pytest.mark.parametrize("end", [Terminal.hang_up, lambda terminal: terminal.process.terminate()])
def test_edited_points_outlive_a_dropped_link(end):
    with opened("blank") as terminal:
        terminal.send("n7,8,1\r").expect("Row 1 added")
        end(terminal)
        assert terminal.exit_status() == 0
    with opened() as terminal:
        terminal.expect("You left unsaved work on “blank”")
        terminal.send("L\r").expect(r"1 +7 +8 +1")


def test_it_needs_a_terminal():
    done = subprocess.run(LAB, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 2
    assert "needs a terminal" in done.stderr


def test_resizing_down_to_too_small_and_back():
    with opened() as terminal:
        terminal.resize(40, 10)
        terminal.expect("40×10")
        terminal.resize(130, 40)
        terminal.expect(r"paused \n")
        terminal.expect(r"q quit $")


def colours_sent(terminal):
    return set(re.findall(rb"\x1b\[([\d;]*)m", terminal.output))


def test_sixteen_colours():
    with opened(TERM="xterm", COLORTERM="") as terminal:
        terminal.expect("░")
        assert not [codes for codes in colours_sent(terminal) if re.search(rb"[34]8;[25];", codes)]


def test_no_color():
    with opened(NO_COLOR="1") as terminal:
        terminal.expect("░")
        terminal.send("s").expect("Settings")
        terminal.send("q ").expect(r"step 1\b")
        assert terminal.send("q").exit_status() == 0
        used = {code for codes in colours_sent(terminal) for code in codes.split(b";")}
        assert used <= {b"", b"0", b"1", b"22", b"7", b"27"}


@pytest.mark.parametrize(("arguments", "locale"), [(["--ascii"], "C.UTF-8"), ([], "C")])
def test_ascii(arguments, locale):
    with opened("and", *arguments, LC_ALL=locale) as terminal:
        terminal.send(" ").expect(re.escape("w0 <- 0 + 1*1*(0 - 1) = -1"))
        terminal.send("?").expect("Help")
        assert terminal.output.isascii()


def test_the_mouse_adds_a_point():
    with opened("blank") as terminal:
        click = "\x1b[<0;60;8M\x1b[<0;60;8m"
        terminal.send(click).expect("Click to add")
        terminal.send(click).expect("Row 1 added")


def test_sonar_finishes_with_the_screen_alive_and_then_steps_back():
    with opened("sonar") as terminal:
        terminal.send("f").expect("finishing")
        terminal.send("p").expect("paused")
        terminal.send("f").expect("converged", 120)
        terminal.expect(r"step 57247216\b")  # 275,227 epochs of 208 rows
        terminal.send("b").expect(r"step 57247215\b")


def test_a_file_with_three_classes_is_previewed(tmp_path):
    (tmp_path / "pets.csv").write_text("size,kind\n1,ant\n5,cat\n9,dog\n")
    with opened("pets.csv", cwd=tmp_path) as terminal:
        terminal.expect("3 classes")
        terminal.send("\rd\r").expect("positive +dog")
        terminal.send("\r").expect("pets.csv · perceptron")


def test_save_writes_the_step_reached(tmp_path):
    with opened("or", "--steps", "3", "--save", "run.toml", cwd=tmp_path) as terminal:
        terminal.send(" ").expect(r"step 4\b")
        assert terminal.send("q").exit_status() == 0
    with opened("run.toml", cwd=tmp_path) as terminal:
        terminal.expect(r"OR.*step 4\b")


def test_save_keeps_what_it_was_opened_on_and_replaces_nothing_new(tmp_path):
    with opened("blank", "--save", "run.toml", cwd=tmp_path) as terminal:
        terminal.send("n7,8,1\rdx\r").expect("XOR · perceptron")
        (tmp_path / "run.toml").write_text("precious")
        assert terminal.send("q").exit_status() == 0
        assert b"run-2.toml" in terminal.output
    assert (tmp_path / "run.toml").read_text() == "precious"
    assert "[7, 8, 1]" in (tmp_path / "run-2.toml").read_text()
