"""The lesson format, and what the app does with a lesson that a teacher wrote."""

import copy
import random
import re
import tomllib
from pathlib import Path

import pytest
from screens import Screen

from perceptron_lab.desktop import progress
from perceptron_lab.errors import InputError
from perceptron_lab.files.opening import open_data
from perceptron_lab.lessons.conditions import NAMES, WORDS, read_condition
from perceptron_lab.lessons.lesson import PAGE_KEYS, course_files, course_titles, read_lesson
from perceptron_lab.ui.actions import tutoring

GUIDE = (Path(__file__).parents[1] / "docs" / "writing-lessons.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(format = .*?)```", GUIDE, re.DOTALL)[1]


def document(*pages):
    first = {"data": "AND", "say": "Look."} | pages[0]
    return {"format": 1, "title": "Mine", "pages": [first, *pages[1:]]}


def begin(*pages):
    screen = Screen()
    tutoring.begin(screen.lab, read_lesson(document(*pages)))
    return screen.settle()


def test_a_teacher_s_lesson_opens_by_path_and_in_the_app(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("or.toml").write_text(EXAMPLE, "utf-8-sig", newline="\r\n")
    assert open_data("or.toml").title == "Learning OR"
    screen = Screen().press("O :or.toml")
    assert "What is z for row 3?" in screen and "Lesson · 1/4" in screen
    assert "last page" in screen.press("> > > >")


def test_a_faulty_lesson_leaves_the_run_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("or.toml").write_text(EXAMPLE.replace("predict", "predikt"), "utf-8")
    screen = Screen().press("space O :or.toml")
    assert "or.toml cannot be opened: page 2: “predikt”" in screen
    assert screen.lab.run.state.step == 1 and not screen.lab.tutor


def test_the_guide_names_every_key_and_every_quantity():
    assert [name for name in (*PAGE_KEYS, *NAMES) if f"`{name}`" not in GUIDE] == []


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ({"say": 3}, "“say” must be text"),
        ({"say": "long " * 200}, "Split the page"),
        ({"hnit": "x"}, "“hnit” is not one of"),
        ({"data": "my.csv"}, "“data” must be a table of rows, or one of"),
        ({"data": {"columns": ["x", "f"], "rows": [[1]]}}, "row 1 has 1 values for 2 columns"),
        ({"settings": {"alfa": 1}}, "no setting “alfa”"),
        ({"settings": {"weights": [1]}}, "give 3 numbers"),
        ({"step": -1}, "“step” must lie between"),
        ({"step": "last"}, 'a whole number, or "end"'),
        ({"view": "graph"}, "“view” must be one of"),
        ({"step": 0, "view": "network"}, "needs the rule “network”"),
        ({"data": "line", "view": "separability"}, "needs data with classes"),
        ({"answer": 1, "predict": 1}, "only one of"),
        ({"answer": ""}, "“answer” has an empty text"),
        ({"answer": 3, "choices": ["a", "b"]}, "from 1 to 2"),
        ({"answer": 1, "choices": list("abcdefghij")}, "at most 9"),
        ({"answer": 1, "slips": {"0": {"5": "No."}}}, "Put quotes around"),
        ({"slips": {"0": "No."}}, "“slips” needs an “answer”"),
        ({"then": "Never shown."}, "need a task"),
        ({"predict": 0}, "from 1 up"),
        ({"until": []}, "needs a condition"),
        ({"until": ["it works"]}, "is not a condition"),
        ({"until": ["eror < 1"]}, "Did you mean “error”?"),
        ({"until": ["error < small"]}, "“small” is not a number"),
        ({"until": ["step = end"]}, "“end” is not a number"),
        ({"until": ["status = done"]}, "“status” is one of"),
        ({"until": ["status > 1"]}, "is no number"),
        ({"until": ["rule = adaline"]}, "“rule” is one of"),
        ({"until": ["shows = ✓"]}, "only for “before” and “after”"),
    ],
)
def test_a_fault_is_named_with_its_page(page, message):
    with pytest.raises(InputError, match=f"^page 2: .*{re.escape(message)}"):
        read_lesson(document({}, {"say": "Next."} | page))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "a newer Perceptron Lab"),
        ({"title": " "}, "“title” is empty"),
        ({"pages": []}, "from 1 to 200 pages"),
        ({"pages": ["Look."]}, "[[pages]]"),
        ({"pages": [{"say": "Look."}]}, "the first page must name its “data”"),
    ],
)
def test_a_fault_in_the_whole_is_named(change, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_lesson(document({}) | change)


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("w = 0, 1, 1", True),
        ("w = 0, 1", False),
        ("w2 == 1", True),
        ("w3 != 1", False),
        ("error = 3/4", True),
        ("error ≤ 0.7", False),
        ("all_z = 0, 1, 1, 2", True),
        ("z = -1", True),
        ("next_w = -1, 1, 1", True),
        ("status = none", True),
        ("best_error < 2", False),
        ("alpha = 1.0", True),
        ("decay = none", True),
        ("fixed-bias = no", True),
        ("rule = Perceptron", True),
        ("radius = 1.73", True),
        ("least_squares = -0.25, 0.5, 0.5", True),
    ],
)
def test_conditions_after_one_epoch_of_and(condition, holds):
    screen = Screen().press("e")
    tutoring.holds(screen.lab, (read_condition(condition),))
    assert tutoring.holds(screen.settle().lab, (read_condition(condition),)) == holds


@pytest.mark.parametrize(
    ("answer", "typed", "said"),
    [
        ("1/3", "0.33", "That is it"),
        ("1/3", "0.3", "Not 0.3. Think."),
        (-0.5, "−1/2", "That is it"),
        (0.5, "0,5", "Give 1 number. Decimals take a point"),
        (0.5, "half", "“half” is not a number"),
        ([1, 2], "(1,2)", "That is it"),
        ([1, 2], "1", "Give 2 numbers"),
        ("bias", "Bias", "That is it"),
        (7, "?", "The answer is 7."),
        (7, "", "Think."),
    ],
)
def test_an_answer_is_marked(answer, typed, said):
    screen = begin({"answer": answer, "hint": "Think."}).press(f"enter :{typed}")
    assert said in screen
    assert screen.lab.tutor.done == said.startswith(("That is it", "The answer is"))


def test_what_a_page_starts_from():
    screen = begin(
        {"settings": {"alpha": 2}},
        {"say": "As it is.", "view": "error"},
        {"say": "Afresh.", "step": 1},
        {"say": "Other settings.", "settings": {"tie": "negative"}},
    )
    assert screen.press("w :5,5,5 >").lab.run.state.w.tolist() == [5, 5, 5]
    assert screen.press("R").lab.run.state.w.tolist() == [0, 0, 0]
    assert screen.lab.viewing.view == "error"
    assert screen.press("w :5,5,5 >").lab.run.state.w.tolist() == [-2, 0, 0]
    assert "α = 1" in screen.press(">") and "z = 0 gives h = 0" in screen


@pytest.mark.parametrize("keys", [":1", ">", "space", "l end enter"])
def test_a_cover_comes_off(keys):
    screen = begin({"answer": 1, "cover": True}, {"say": "Next."})
    assert "?" in screen.pane("data") and "error" not in screen.pane("weights")
    assert "?" not in screen.press(keys).pane("data") and "error" in screen.pane("weights")


def test_a_prediction_stays_covered_if_it_is_put_off():
    screen = begin({"predict": 1}).press("space escape")
    assert "?" in screen.pane("data")
    assert screen.press(":1 :-1,0,0").lab.tutor.done and not screen.lab.quiz.predicting


def test_a_digit_changes_the_learner_only_where_the_page_asks_for_it():
    screen = begin({"say": "Press `4`.", "until": ["rule = sigmoid"]})
    assert "Not yet" in screen.press("2") and "perceptron" in screen
    assert screen.press("4").lab.tutor.done
    screen = begin({"choices": ["a", "b"], "answer": 2})
    assert "from 1 to 2" in screen.press("4")
    assert "perceptron" in screen.press("2 2") and screen.lab.tutor.done


def test_a_task_done_pauses_the_run_and_frees_enter():
    screen = begin({"until": ["step >= 1"]}, {"say": "Nudge.", "until": ["w0 > 0"]}, {"say": "End"})
    assert not screen.press("p").lab.jobs.is_playing
    assert screen.press("enter w :0,0,0 ] enter").lab.tutor.page_index == 2


def test_progress_is_remembered(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "data_folder", lambda: tmp_path / "new")
    first, second = Screen(), Screen()
    first.lab.progress = progress.KeptProgress()
    for page in first.press("l enter").lab.tutor.lesson.pages:
        first.press(" ".join(page.keys) or (page.answer if page.choices else f":{page.answer}"))
        first.press("enter")
    assert (tmp_path / "new" / "lessons-finished.txt").read_text() == f"{course_titles()[0]}\n"
    second.lab.progress = progress.KeptProgress()
    assert re.search(f"{course_titles()[0]} +✓", second.press("l").text)
    assert "Lesson 2 · 1/" in second.press("enter")


def test_progress_that_cannot_be_kept_is_a_message(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(progress, "data_folder", lambda: tmp_path / "file")
    screen = begin({})
    screen.lab.progress = progress.KeptProgress()
    assert "cannot be kept" in screen.press("enter") and not screen.lab.tutor


ODD = [
    0, 1, -1, 2, 0.5, 1e300, float("nan"), 10**30, True, "", " ", "end", "blank", "blank-line",
    "line", "xor", "network", "error", "weights", "\x1b[2J", "`", "名前", "1/0", [], [[]], [1, 2],
    ["a"], {}, {"rule": "network"}, {"columns": ["x", "f"], "rows": []},
]  # fmt: skip
ODD_CONDITIONS = [[f"{name} {sign} 1"] for name in (*NAMES, "w0", "size") for sign in "=>"]


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


@pytest.mark.parametrize("seed", range(2))
def test_any_document_gives_a_lesson_that_can_be_paged_through_or_a_message(seed):
    draw = random.Random(seed)
    originals = [tomllib.loads(EXAMPLE), tomllib.loads(course_files()[0].read_text("utf-8"))]
    opened = 0
    for _ in range(150):
        damaged = copy.deepcopy(draw.choice(originals))
        node, key = draw.choice(list(places(damaged)))
        if draw.random() < 0.4:
            node, key = draw.choice(damaged["pages"]), draw.choice(PAGE_KEYS)
        if draw.random() < 0.2 and (isinstance(node, list) or key in node):
            del node[key]
        else:
            node[key] = copy.deepcopy(draw.choice(ODD if draw.random() < 0.8 else ODD_CONDITIONS))
        try:
            lesson = read_lesson(damaged)
        except InputError:
            continue
        opened += 1
        screen = Screen()
        tutoring.begin(screen.lab, lesson)
        for _ in lesson.pages:
            assert "\x1b" not in screen.settle().text
            screen.press(">")
        assert screen.lab.tutor is None
    assert opened > 10


@pytest.mark.parametrize("data", ["blank", "blank-line", "line", "xor"])
@pytest.mark.parametrize("rule", ["linear", "network"])
def test_every_quantity_can_be_asked_of_any_run(data, rule):
    screen = Screen(data, rule=rule).press("space")
    for name in set(NAMES) - {*WORDS, "shows"}:
        assert not tutoring.holds(screen.lab, (read_condition(f"{name} > 1e29"),))
    screen.settle()
