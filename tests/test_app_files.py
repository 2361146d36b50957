"""Opening, saving and exporting from inside the app."""

import csv
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest
from command_line import fit, printed, strict
from screens import Screen

from perceptron_lab.desktop import desk
from perceptron_lab.ui import controls, job
from perceptron_lab.work import on_progress

PETS = "name,mass,ears,kind\nA,4,2,cat\nB,30,?,dog\nC,25,9,dog\nD,3,3,cat\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pets.csv").write_text(PETS)


def test_a_table_is_previewed_and_opened():
    screen = Screen().press("d home enter p tab")
    assert "Open: pets.csv" in screen
    screen.press("enter")
    for words in ("name mass ears kind", "B 30 ? dog", "Left out as text: name.", "positive dog"):
        assert words in screen
    screen.press("enter")
    assert "pets.csv · perceptron" in screen
    assert "3 rows, 1 skipped" in screen.pane("data")


def test_the_preview_chooses_target_and_features():
    screen = Screen().press("O :pets.csv t enter m enter f enter :ears enter")
    settings = screen.lab.run.setup.settings
    assert (settings.target, settings.features, settings.rule) == (("mass",), ("ears",), "linear")


@pytest.mark.parametrize(
    ("content", "said"),
    [(None, "bad.csv"), (b"\x89PNG\x00\x00", "bad.csv"), (b"a,b\n1,0\n2x,1\n3,1\n4,0\n", "line 3"),
     (b"format = 99\n", "newer")],
)  # fmt: skip
def test_a_bad_file_is_named_and_the_run_survives(content, said):
    if content:
        Path("bad.csv").write_bytes(content)
    screen = Screen().press("g :5 O :bad.csv")
    assert said in screen
    assert "AND · perceptron" in screen.press("escape")
    assert "step 5" in screen


def test_a_table_that_reads_two_ways_asks_which():
    Path("years.csv").write_text("2019,2020,2021\n1.5,2.5,0\n3.5,1.5,1\n")
    screen = Screen().press("O :years.csv")
    assert "The first row is names" in screen
    assert screen.press("enter enter").lab.run.setup.data.inputs == ("2019", "2020")


def test_names_stay_text():
    Path("odd.csv").write_text("w[i],[/x]\x1b[31m,[b]f\n1,2,`a`\n2,1,[/\n")
    screen = Screen(size=(120, 36)).press("O :odd.csv enter")
    for words in ("w[i]", "[/x]", "`a`", "[/"):
        assert words in screen
    assert "\x1b" not in screen.text


def test_saving_and_opening_again():
    screen = Screen().press("g :6 n :2,2,1 space space S :mine")
    assert "Written to" in screen
    screen.press("escape")
    again = Screen("xor").press("O :mine.toml")
    for pane in ("data", "plot", "weights", "log"):
        assert again.pane(pane) == screen.pane(pane)
    assert screen.press("q").lab.closed


def test_saving_asks_before_it_replaces():
    Path("and.toml").write_text("precious")
    screen = Screen().press("S enter")
    assert "Replace it?" in screen
    screen.press("enter")
    assert Path("and.toml").read_text() == "precious"
    screen.press("S enter y")
    assert "format = 1" in Path("and.toml").read_text()


@pytest.mark.parametrize("keys", ["S", "E down enter"])
def test_the_users_table_is_never_written(keys):
    screen = Screen().press(f"O :pets.csv enter tab x {keys} :pets.csv")
    assert "your data file" in screen
    assert Path("pets.csv").read_text() == PETS


def test_a_bad_name_can_be_corrected():
    screen = Screen().press("S :nowhere/x.toml")
    assert "folder does not exist" in screen
    assert "Save as: ✗ nowhere/x.toml" in screen


def test_the_trace_so_far_is_exported():
    Screen().press("g :9 g :5 E down enter enter")
    rows = list(csv.DictReader(Path("and-trace.csv").read_text().splitlines()))
    assert [row["w0"] for row in rows] == ["-1", "-1", "-1", "0", "-1"]


def test_a_stopped_export_leaves_nothing():
    screen = Screen("xor").press("g :3000000 E down enter")
    controls.press(screen.lab, "enter")
    assert "writing" in screen
    controls.press(screen.lab, "q")
    assert "still being written" in screen
    controls.press(screen.lab, "n")
    screen.press("escape")
    assert [path.name for path in Path().iterdir()] == ["pets.csv"]


def test_the_picture_is_the_screen_without_the_dialog():
    Path("odd.csv").write_text("<a>,&b,f\n1,2,0\n2,1,1\n")
    Screen().press("O :odd.csv enter E enter enter")
    letters = "".join(ElementTree.parse("odd.svg").getroot().itertext())
    assert "<a>&b" in letters
    assert "Export" not in letters


def test_other_data_are_not_offered_the_last_files_name():
    assert "Save as: xor.toml" in Screen().press("S :mine d x enter S")


def test_what_was_typed_at_the_start_counts_as_a_setting_in_the_file():
    Screen().press("a :0.25 w :1,2,3 S :typed")
    assert fit("typed.toml --alpha 1")["alpha"] == 1
    kept = fit("typed.toml --pocket --steps 0")
    assert (kept["alpha"], kept["weights"]) == (0.25, [1, 2, 3])


@pytest.mark.parametrize("points", ["n :1,2", "n :1,2 n :2,5"])
def test_a_worksheet_from_points_placed_by_hand(points):
    """From zero weights, the first row's terms are 1·2 and 1·2."""
    Screen("blank-line").press(f"{points} S :drawn")
    sheet = strict(printed("worksheet drawn.toml --format json"))
    first = dict(zip(sheet["columns"], sheet["answers"][0], strict=True))
    assert (first["Sum0"], first["Sum1"]) == (2, 2)


def test_a_bar_shows_how_much_of_a_table_has_been_read(monkeypatch):
    reported, may_finish, open_data = threading.Event(), threading.Event(), desk.open_data

    def read_slowly(name):
        on_progress.get()(0.5)
        reported.set()
        may_finish.wait()
        return open_data(name)

    monkeypatch.setattr(desk, "open_data", read_slowly)
    monkeypatch.setattr(job, "NOTICEABLE", 0)
    screen = Screen(size=(90, 24))
    screen.desk.open(screen.lab, "pets.csv")
    reported.wait()
    screen.lab.tick()
    assert f"Reading pets.csv {'█' * 15}{'░' * 15} 50%" in screen
    may_finish.set()
    assert "Reading" not in screen.settle() and "name mass ears kind" in screen
