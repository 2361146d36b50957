"""Sheets for a class, and marking them. The students here work with their own arithmetic."""

import csv
import io
import re
import shutil
import subprocess
from math import exp

import openpyxl
import pytest
from command_line import command, printed, quoted, refusal, strict, trace

from perceptron_lab.homework import problems

NAMES = [
    "Student A",
    "O'Hare, Zoë",
    "=1+2",
    "../../up",
    "007",
    "con",
    "answers",
    "student a",
    "李雷",
]


def write_rows(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return quoted(path)


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


def set_homework(tmp_path, options, names=NAMES[:3]):
    roster = write_rows(tmp_path / "class.csv", [["Name", "Group"], *([n, "1"] for n in names)])
    printed(f"worksheet {options} --roster {roster} --out {quoted(tmp_path / 'work')}")
    return tmp_path / "work"


def marks(folder, rows, **dialect):
    answers = write_rows(folder.parent / "responses.csv", rows, **dialect)
    return strict(printed(f"mark {quoted(folder)} {answers} --format json"))


def problem_on(sheet):
    """α, the start weights, and each step's x and f, as a student reads them."""
    text = sheet.read_text("utf-8").replace("−", "-")
    alpha = float(re.search(r"α = ([\d.]*\d)", text)[1])
    start = [float(w) for w in re.findall(r"w[₀-₉] = (-?[\d.]*\d)", text)]
    rows = [line.split()[3:6] for line in text.splitlines() if "___" in line]
    return alpha, start, [([1, float(a), float(b)], float(f)) for a, b, f in rows]


def perceptron_by_hand(sheet, slip=None):
    (alpha, w, rows), answers, slipped = problem_on(sheet), [], False
    for x, f in rows:
        z = sum(a * b for a, b in zip(w, x, strict=True))
        h = int(z >= 0)
        rate = -alpha if slip == "sign" and f != h and not slipped else alpha
        slipped |= f != h
        w = [a + rate * b * (f - h) for a, b in zip(w, x, strict=True)]
        answers += [z, h, f - h, *w]
    return answers


def test_each_student_gets_a_sheet_a_key_and_a_saved_experiment(tmp_path):
    folder = set_homework(tmp_path, "separable", NAMES)
    sheets = [path.read_text("utf-8") for path in (folder / "sheets").iterdir()]
    assert sorted(text.splitlines()[0] for text in sheets) == sorted(
        f"Homework for {n}" for n in NAMES
    )
    assert not any(re.search("seed|separable|key", text) for text in sheets)
    assert all(text in (folder / "all-sheets.txt").read_text("utf-8") for text in sheets)
    assert len({path.stem.casefold() for path in (folder / "keys").glob("*.toml")}) == len(NAMES)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["class.csv", "work"]
    blank, filled = rows_of(folder / "answers.csv"), rows_of(folder / "keys/answers.csv")
    assert blank[0] == filled[0]
    assert [row[0] for row in blank[1:]] == [name.replace("=", "'=") for name in NAMES]
    assert not any(any(row[1:]) for row in blank[1:])
    answers = perceptron_by_hand(folder / "sheets/Student-A.txt")
    assert list(map(float, filled[1][1:])) == answers
    assert (
        trace(f"{quoted(folder / 'keys/Student-A.toml')} --steps 10")[-1]["weights"] == answers[-3:]
    )
    assert [(m["student"], m["score"]) for m in marks(folder, filled)] == [(n, 60) for n in NAMES]


@pytest.mark.parametrize("data", ["separable", "and", "noisy-line --batch all", "iris --batch 4"])
def test_problems_differ_but_are_as_hard_as_one_another(tmp_path, data):
    folder = set_homework(tmp_path, f"{data} --seed 1", [f"s{k}" for k in range(12)])
    steps = int(rows_of(folder / "answers.csv")[0][-1].split()[1])
    runs = [trace(f"{quoted(path)} --steps {steps}") for path in (folder / "keys").glob("*.toml")]
    assert len(set(map(str, runs))) == 12
    assert len({sum(step["updated"] for step in run) for run in runs}) == 1
    assert all(sum(step["f"] != step["h"] for step in run) >= 3 for run in runs)
    assert all(any(step["z"] for step in run) for run in runs)
    if "line" not in data:
        assert len({any(step["z"] == 0 for step in run) for run in runs}) == 1


@pytest.mark.parametrize(
    "options",
    [
        "xor --hidden 2",
        "moons --hidden 2,2 --activation relu --batch 2 --mean",
        "noisy-line --optimiser adam --alpha 0.1 --l2 0.1",
        "noisy-line --loss abs(f-h) --alpha 0.1 --decay 2 --x0 0",
        "separable --rule signed --margin 1 --average",
        "separable --rule passive-aggressive",
        "xor --kernel (1+dot)^2",
        "iris --classes all --features 1,3 --steps 4",
        "iris --classes all --rule sigmoid --features 1,3 --steps 2",
        "surface --optimiser momentum",
        "line --update 'v_1 = v_1/2 + push; w = w + alpha*v_1/t' --alpha 0.01",
    ],
)
def test_for_any_learner_the_key_earns_full_marks_and_the_latex_compiles(tmp_path, options):
    folder = set_homework(tmp_path, f"{options} --format latex")
    key = rows_of(folder / "keys/answers.csv")
    key[2][-1] = float(key[2][-1]) + 0.777
    assert [m["out_of"] - m["score"] for m in marks(folder, key)] == [0, 1, 0]
    if shutil.which("pdflatex"):
        latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all-sheets.tex"]
        done = subprocess.run(latex, cwd=folder, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout


def test_right_work_after_a_slip_earns_its_marks(tmp_path):
    folder = set_homework(tmp_path, "separable --seed 3")
    head, right = rows_of(folder / "keys/answers.csv")[:2]
    answers = perceptron_by_hand(folder / "sheets/Student-A.txt", "sign")
    assert sum(a != float(b) for a, b in zip(answers, right[1:], strict=True)) > 10
    found = marks(folder, [head, ["Student A", *answers]])[0]
    assert found["slips"] == ["sign reversed"]
    assert 57 <= found["score"] < 60
    assert len({mistake["answer"].split()[1] for mistake in found["mistakes"]}) == 1


@pytest.mark.parametrize("keeps_digits", [False, True])
@pytest.mark.parametrize("slip", [None, "slope forgotten"])
def test_a_sigmoid_worked_with_rounded_numbers(tmp_path, keeps_digits, slip):
    folder = set_homework(tmp_path, "separable --rule sigmoid --alpha 0.5 --seed 2")
    (alpha, w, rows), answers = problem_on(folder / "sheets/Student-A.txt"), []

    def note(value):
        answers.append(round(value, 4))
        return value if keeps_digits else answers[-1]

    for step, (x, f) in enumerate(rows):
        h = note(1 / (1 + exp(-note(sum(a * b for a, b in zip(w, x, strict=True))))))
        delta = note(note(f - h) * (1 if slip and not step else h * (1 - h)))
        w = [note(a + alpha * b * delta) for a, b in zip(w, x, strict=True)]
    found = marks(folder, [rows_of(folder / "answers.csv")[0], ["Student A", *answers]])[0]
    assert (found["out_of"] - found["score"], found["slips"]) == ((1, [slip]) if slip else (0, []))


def test_a_forms_export_with_unknown_repeated_and_missing_students(tmp_path):
    folder = set_homework(tmp_path, "noisy-line", ["Student A", "007", "Student C"])
    head, first, second, _ = rows_of(folder / "keys/answers.csv")
    first, second = ([cell.replace(".", ",") for cell in row[:0:-1]] for row in (first, second))
    rows = [
        [
            "Timestamp",
            "Your name",
            *(f"Q{k}. {h.upper()} (1 point)" for k, h in enumerate(head[:0:-1])),
        ],
        ["09:00", " student  a ", "2-Jan", *first[1:]],
        ["09:01", "7", "", *second[1:]],
        ["09:02", "Studnet C", *first],
        ["09:03", "Student A", *first],
    ]
    found = marks(folder, rows, delimiter=";", encoding="utf-16")
    full = len(first)
    assert [(m["student"], m["status"], m["score"]) for m in found] == [
        ("Student A", "repeated", full),
        ("007", "marked", full - 1),
        ("Student C", "missing", None),
        ("Studnet C", "unknown", None),
    ]
    assert f"line 2 scores {full - 1}" in found[0]["note"]
    assert "Is it Student C?" in found[3]["note"]


def test_a_workbook_is_marked_into_a_gradebook_with_the_commonest_slips(tmp_path):
    folder = set_homework(tmp_path, "separable", ["A", "B", "@C"])
    book = openpyxl.Workbook()
    book.active.append(rows_of(folder / "answers.csv")[0])
    for name, slip in ("A", "sign"), ("B", "sign"), ("@C", None):
        book.active.append([name, *perceptron_by_hand(folder / f"sheets/{name[-1]}.txt", slip)])
    book.save(tmp_path / "all.xlsx")
    result = command(
        f"mark {quoted(folder)} {quoted(tmp_path / 'all.xlsx')} --out {quoted(tmp_path / 'm.csv')}"
    )
    assert re.search("sign reversed +2", result.err)
    assert rows_of(tmp_path / "m.csv")[3][:4] == ["'@C", "60", "60", "marked"]


def test_a_late_student_changes_no_sheet_and_no_answer(tmp_path):
    folder = set_homework(tmp_path, "separable")
    before = {path: path.read_bytes() for path in (folder / "sheets").iterdir()}
    shutil.copy(folder / "keys/answers.csv", folder / "answers.csv")
    before[folder / "answers.csv"] = (folder / "answers.csv").read_bytes()
    line = f"worksheet separable --roster {quoted(tmp_path / 'class.csv')} --out {quoted(folder)}"
    assert "exists" in refusal(line)
    set_homework(tmp_path, "separable --force", ["Late", *NAMES[:3]])
    assert all(path.read_bytes() == old for path, old in before.items())
    assert (folder / "sheets/Late.txt").exists()


def test_the_same_command_does_not_give_a_student_the_key(tmp_path):
    keys = []
    for name in "ab":
        (tmp_path / name).mkdir()
        keys.append(rows_of(set_homework(tmp_path / name, "separable") / "keys/answers.csv"))
    assert keys[0] != keys[1]


@pytest.mark.parametrize(
    ("roster", "names"),
    [
        ("Ann\nBo\n", ["Ann", "Bo"]),
        ("Class of 2B\n\nStudent name;Email\nLee, Ann;a@b\nBo;c@d\n", ["Lee, Ann", "Bo"]),
        ("Name\nLee, Ann\nLee, Bo\n", ["Lee, Ann", "Lee, Bo"]),
        ("name, group\nAnn, red\nBo, red\n", ["Ann", "Bo"]),
        ("Matrikel\n0012\n0013\n", ["0012", "0013"]),
        ("Lee, Ann\nLee, Bo\n", ["Lee, Ann", "Lee, Bo"]),
    ],
)
def test_rosters(tmp_path, roster, names):
    (tmp_path / "class.txt").write_text(roster)
    printed(f"worksheet and --roster {quoted(tmp_path / 'class.txt')} --out {quoted(tmp_path)}")
    assert [row[0] for row in rows_of(tmp_path / "answers.csv")[1:]] == names


def test_bad_input_is_refused_by_name(tmp_path):
    twice = write_rows(tmp_path / "twice.csv", [["A"], ["B"], ["A"]])
    assert "lines 1 and 3" in refusal(f"worksheet and --roster {twice} --out {quoted(tmp_path)}")
    assert "--out FOLDER" in refusal(f"worksheet and --roster {twice}")
    assert "homework.json" in refusal(f"mark {quoted(tmp_path)} {twice}")
    folder = quoted(set_homework(tmp_path, "and"))
    assert "step 1 z" in refusal(f"mark {folder} {twice}")
    assert "never changed" in refusal(f"mark {folder} {twice} --out {twice} --force")


def test_one_sheet_and_its_key_apart_with_the_command_that_traces_it(tmp_path):
    sheet = printed(f"worksheet noisy-line --batch all --seed 17 --key {quoted(tmp_path / 'key')}")
    assert not re.search("17|seed|key", sheet)
    key = (tmp_path / "key").read_text("utf-8")
    steps = trace(re.search("perceptron-lab trace (.*)", key)[1])
    assert steps[-1]["weights"] == pytest.approx(list(map(float, key.split()[-2:])))
    assert any(step["z"] for step in steps)


def test_a_sheet_written_to_a_file_never_holds_its_key(tmp_path):
    assert command(f"worksheet and --out {quoted(tmp_path / 'week1.md')}").status == 0
    assert "Answer key" not in (tmp_path / "week1.md").read_text("utf-8")
    assert "Answer key" in (tmp_path / "week1-key.md").read_text("utf-8")


def test_a_networks_sheet_labels_its_weights_and_asks_for_the_hidden_units():
    sheet = printed("worksheet xor --hidden 1 --weights 0.1,0.2,0.3,0.4,0.5").split("Answer key")[0]
    rows = {line.split()[0]: line.split()[1:] for line in sheet.splitlines() if "___" in line}
    assert rows["a1"] == rows["delta(a1)"] == ["______"] * 2
    assert (rows["a1.w2"][0], rows["h.w0"][0]) == ("0.3", "0.4")


def test_zeros_in_every_blank_earn_only_the_marks_where_zero_is_right(tmp_path):
    folder = set_homework(tmp_path, "separable", NAMES[:1])
    header, (name, *right) = rows_of(folder / "keys/answers.csv")
    [found] = marks(folder, [header, [name, *["0"] * len(right)]])
    assert found["score"] == sum(float(answer) == 0 for answer in right)
    assert {mistake["slip"] for mistake in found["mistakes"]} == {"not worked out"}


def test_too_few_decimals_is_one_slip(tmp_path):
    folder = set_homework(tmp_path, "xor --hidden 2 --seed 5", NAMES[:1])
    header, (name, *right) = rows_of(folder / "keys/answers.csv")
    [found] = marks(folder, [header, [name, *(f"{float(answer):.3f}" for answer in right)]])
    assert found["score"] == len(right) - 1
    assert found["mistakes"][0]["slip"] == "too few decimals"


def rows_on(sheet):
    """The different examples, and how many rows of data they are said to be."""
    lines = [line.split() for line in sheet.splitlines() if "___" in line]
    given = [tuple(cell for cell in line[2:] if "_" not in cell) for line in lines]
    return len({cells[1:] for cells in given}), len({cells[0] for cells in given})


@pytest.mark.parametrize("data", ["separable", "circles", "noisy-line"])
def test_no_generated_sheet_repeats_a_row(tmp_path, data):
    sheets = [printed(f"worksheet {data} --seed {seed}") for seed in range(20)]
    folder = set_homework(tmp_path, f"{data} --seed 1", [f"s{k}" for k in range(20)])
    sheets += [path.read_text("utf-8") for path in (folder / "sheets").iterdir()]
    assert set(map(rows_on, sheets)) == {(5, 5)}


def test_the_keys_command_traces_a_sheet_whose_rows_were_drawn_again():
    def examples(line):
        return [tuple(step["x"]) for step in trace(line)]

    assert len(set(examples("separable --whole --size 5 --seed 4 --steps 5"))) < 5
    sheet, key = printed("worksheet separable --seed 4").split("Answer key")
    line = re.search("perceptron-lab trace (.*)", key)[1]
    shown = [row.split()[3:5] for row in sheet.splitlines() if "___" in row]
    assert examples(line) == [(1, float(a), float(b)) for a, b in shown]


def test_rows_repeat_only_in_the_users_data_or_with_a_note(tmp_path):
    (tmp_path / "own.csv").write_text("x,y\n1,2\n1,2\n3,5.5\n")
    own = command(f"worksheet {quoted(tmp_path / 'own.csv')}")
    assert (rows_on(own.out), "same" in own.err) == ((2, 3), False)
    assert "rows are the same" in command("worksheet noisy-line --size 60 --steps 60").err


def test_homework_that_repeats_a_row_is_kept_when_a_student_joins(tmp_path, monkeypatch):
    names = [f"s{k}" for k in range(12)]
    givens_of = problems.givens_of
    with monkeypatch.context() as patch:  # set it as if repeated rows were not looked for
        patch.setattr(problems, "givens_of", lambda *a: givens_of(*a)._replace(repeats_a_row=False))
        folder = set_homework(tmp_path, "circles --seed 1", names)
    before = {path: path.read_text("utf-8") for path in (folder / "sheets").iterdir()}
    assert (4, 5) in map(rows_on, before.values())
    set_homework(tmp_path, "circles --force", [*names, "Late"])
    assert {path: path.read_text("utf-8") for path in before} == before
    assert rows_on((folder / "sheets/Late.txt").read_text("utf-8")) == (5, 5)


def test_a_batchs_sums_are_spelt_out_and_marked_under_either_heading(tmp_path):
    folder = set_homework(tmp_path, "noisy-line --batch all")
    assert "sum(x0*delta)  sum(x1*delta)" in (folder / "sheets/Student-A.txt").read_text("utf-8")
    head, *rows = rows_of(folder / "keys/answers.csv")
    assert "step 1 Sum1" in head
    as_on_sheet = [re.sub(r"Sum(\d)", r"sum(x\1*delta)", name) for name in head]
    for headings in head, as_on_sheet:
        assert {m["score"] for m in marks(folder, [headings, *rows])} == {len(head) - 1}
