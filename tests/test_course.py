"""Every lesson, played by keys at 80×24 as a student would play it.

To play a lesson of your own as well, name its file in the environment variable LESSON.
"""

import os
import re
from itertools import pairwise
from math import dist
from pathlib import Path

import pytest
from screens import Screen

from perceptron_lab.explain.symbols import in_ascii
from perceptron_lab.files.opening import open_data
from perceptron_lab.lessons.answers import count_numbers
from perceptron_lab.lessons.conditions import QUANTITIES
from perceptron_lab.lessons.lesson import course_files, course_titles
from perceptron_lab.ui.actions import tutoring
from perceptron_lab.ui.cells.lettering import with_keys, wrapped
from perceptron_lab.ui.panes.footer import lesson_lines
from perceptron_lab.ui.screen import frame_of
from perceptron_lab.work import complete

GUIDE = Path(__file__).parents[1] / "docs" / "writing-lessons.md"
FILES = [*course_files(), *filter(None, [os.environ.get("LESSON")])]
each_lesson = pytest.mark.parametrize("file", FILES, ids=lambda file: Path(file).stem)


def begin(file):
    screen = Screen()
    tutoring.begin(screen.lab, open_data(str(file)))
    return screen.settle()


def page_of(lesson, page):
    return begin(course_files()[lesson - 1]).press("> " * (page - 1))


def panes(screen):
    """The top lines and the panes, without the lesson's own words."""
    bottom = max(s.y + s.height for s in frame_of(screen.lab).spots if s.kind == "pane")
    return " ".join(" ".join(screen.lines[:bottom]).split())


def check(screen, conditions):
    run, shown = screen.lab.run, tutoring.on_screen(screen.lab) | {"shows": panes(screen)}
    for condition in conditions:
        if analysis := condition.awaits(run):
            complete(analysis.wait())
        actual = "" if condition.name == "shows" else condition.actual(run, shown)
        assert condition.holds(run, shown), f"{condition} is false: {actual}{screen}"


def plain(text):
    return text.replace("`", "")


def check_words(screen, text):
    assert plain(text) in screen, screen
    lines = lesson_lines(frame_of(screen.lab), screen.lab.tutor)
    assert len(lines) <= 4, f"the text takes {len(lines)} lines{screen}"


def answer_wrongly(screen, page):
    """No wrong answer passes, and each gets the advice that was written for it."""
    if page.choices:
        wrong = [str(k + 1) for k in range(len(page.choices)) if str(k + 1) != page.answer]
    else:
        wrong = [*page.slips, ",".join(["987"] * max(count_numbers(page.answer), 1))]
    for typed in wrong:
        screen.press(typed if page.choices else f"enter :{typed.replace(' ', '')}")
        assert not screen.lab.tutor.done, screen
        assert plain(page.slips.get(typed, page.hint)) in screen, screen
        screen.press("" if page.choices else "escape")


def play_page(screen, look=lambda screen: None):
    tutor, score = screen.lab.tutor, screen.lab.quiz.score
    page, missed = tutor.page, score.asked - score.right
    look(screen)
    check_words(screen, page.say)
    check(screen, page.before)
    if page.answer or page.until or page.predict:
        assert not tutor.done, f"the task is done on arrival{screen}"
        assert plain(page.hint) in screen.press("h"), screen
    if page.answer:
        answer_wrongly(screen, page)
        screen.press(page.answer if page.choices else f"enter :{page.answer.replace(' ', '')}")
    if page.predict:
        assert "✗" in screen.press("space :987") and not tutor.done, screen
        screen.press("escape")
    for key in page.keys:
        assert tutor.done == bool(page.answer), f"the task is done before {key}{screen}"
        screen.press(key)
    look(screen)
    assert tutor.done and not screen.lab.dialogs, f"the keys do not do the task{screen}"
    assert score.asked - score.right == missed, f"a prediction is wrong{screen}"
    check_words(screen, page.then or page.say)
    check(screen, page.after)


def play(screen):
    lesson = screen.lab.tutor.lesson
    for at in range(len(lesson.pages)):
        assert screen.lab.tutor.page_index == at
        play_page(screen)
        screen.press("enter")
    assert screen.lab.tutor is None
    assert lesson.title in screen.lab.progress.finished


@each_lesson
def test_a_lesson_plays_through(file):
    play(begin(file))


def test_the_guide_s_example_plays_through(tmp_path):
    example = re.search(r"```toml\n(format = .*?)```", GUIDE.read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "example.toml").write_text(example, "utf-8")
    play(begin(tmp_path / "example.toml"))


@pytest.mark.parametrize("file", course_files(), ids=lambda file: file.stem)
def test_a_page_is_the_same_however_the_student_comes_to_it(file):
    screen = begin(file)
    pages, wander = screen.lab.tutor.lesson.pages, "space space v k ] tab"
    first_sight = []
    for at in range(len(pages)):
        first_sight.append(screen.press(">" * bool(at)).text)
        check(screen, pages[at].before)
        assert not pages[at].choices or "[1] " in screen, f"the choices are crowded{screen}"
        screen.press("u v k ] tab" if pages[at].predict else wander)
        assert screen.press("R").text == first_sight[at]
    for at in reversed(range(len(pages) - 1)):
        assert screen.press("<").text == first_sight[at]


@pytest.mark.parametrize("file", course_files(), ids=lambda file: file.stem)
def test_a_lesson_is_short_and_every_page_has_a_task_a_hint_and_a_reason(file):
    pages = open_data(str(file)).pages
    assert 5 <= len(pages) <= 8
    for page in pages:
        assert page.answer or page.until or page.predict
        assert page.hint and page.then and (page.before or page.after or page.predict)
        for advice in page.hint, *page.slips.values():
            assert (
                len(wrapped(with_keys(f"Not yet. {advice} `R` restarts the page."), 78, False)) <= 2
            )


# Words that the panes may show, and the lesson that first explains each.
TAUGHT_IN = {"separable": 4, "true": 6, "least squares": 7, "gradient descent": 8, "sigmoid": 11}


@pytest.mark.parametrize("lesson", range(1, 11))
def test_the_panes_use_no_word_before_it_is_taught(lesson):
    untaught = [word for word, first in TAUGHT_IN.items() if lesson < first]
    screen = page_of(lesson, 1)
    while screen.lab.tutor:
        assert not [word for word in untaught if word in panes(screen)], screen
        screen.press(">")


def test_the_log_neither_runs_ahead_of_a_lesson_nor_gives_its_answer_away():
    assert "α" not in page_of(1, 6).pane("log")
    assert "row 1 f = 0 h = 0" in page_of(1, 2).press("space").pane("log")
    assert "least squares" not in page_of(6, 2).press("f")
    assert "δ" not in page_of(10, 6)
    assert "(1, 3, 0)" not in page_of(13, 6).pane("log")


def test_the_course_can_be_read_in_ascii():
    for file in course_files():
        for page in open_data(str(file)).pages:
            for text in page.say, page.hint, page.then, *page.choices, *page.slips.values():
                assert in_ascii(text).isascii() and in_ascii(text).count("?") == text.count("?")


def test_the_right_choice_cannot_be_told_by_its_place_or_its_length():
    pages = [p for file in course_files() for p in open_data(str(file)).pages if p.choices]
    for place in "123":
        assert len(pages) / 5 <= sum(page.answer == place for page in pages) <= len(pages) / 2
    longest = [max(p.choices, key=len) == p.choices[int(p.answer) - 1] for p in pages]
    assert sum(longest) <= len(pages) / 2


def test_the_list_of_lessons_opens_each_in_turn():
    screen = Screen().press("l")
    assert len(set(course_titles())) == 18
    for k, title in enumerate(course_titles()):
        assert title in screen
        lesson = screen.press("enter").lab.tutor.lesson
        assert lesson.title == title and f"Lesson {k + 1} · 1/" in screen
        screen.press("> " * len(lesson.pages))
        assert "gets no ✓" in screen
        screen.press("l" + " down" * (k + 1))


# What the lessons say of moments and runs that are not on their screens.


def errors_over(screen, steps):
    run, errors = screen.lab.run, []
    for step in steps:
        complete(run.go(step))
        errors.append(QUANTITIES["error"](run))
    return errors


def test_the_error_rises_as_well_as_falls_on_the_way_to_convergence():
    errors = errors_over(page_of(4, 2), range(128))
    assert any(after > before for before, after in pairwise(errors))


def test_decay_does_not_settle_the_perceptron_on_noisy_data():
    errors = errors_over(page_of(5, 6), range(3800, 4000))
    assert max(errors) - min(errors) >= 5 / 40


def test_overfitting_raises_the_true_error_while_the_empirical_error_falls():
    screen = page_of(6, 4)
    last = [QUANTITIES[name](screen.lab.run) for name in ("error", "unseen_error")]
    early = [QUANTITIES[name](screen.press("g :400").lab.run) for name in ("error", "unseen_error")]
    assert last[0] < early[0] and last[1] > 2 * early[1]


def test_the_strides_of_descent_shorten():
    screen = page_of(8, 1)
    path = [(0, 0), *(tuple(screen.press("e").lab.run.state.w) for _ in range(5))]
    strides = [dist(*pair) for pair in pairwise(path)]
    assert strides == sorted(strides, reverse=True)


@pytest.mark.parametrize(("alpha", "falls"), [("0.059", True), ("0.061", False)])
def test_descent_on_the_line_is_stable_up_to_about_0_06(alpha, falls):
    """2/λ is 0.0599, for the larger eigenvalue λ = 17 + √269 of [[4, 10], [10, 30]]."""
    first, last = errors_over(page_of(8, 7).press(f"a :{alpha}"), [0, 400])
    assert (last < first) == falls


def test_xor_ends_epochs_2_and_3_alike():
    assert page_of(10, 1).press("e e").lab.run.state.w.tolist() == [0, -1, 0]
