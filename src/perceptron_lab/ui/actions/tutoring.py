"""Going through a lesson, page by page."""

from functools import partial

from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.lessons.conditions import Condition
from perceptron_lab.lessons.lesson import Lesson, course_lesson, course_titles
from perceptron_lab.text import listing
from perceptron_lab.ui.actions import predicting
from perceptron_lab.ui.actions.paging import open_page, play
from perceptron_lab.ui.actions.switching import unless_unsaved
from perceptron_lab.ui.cells.lettering import with_keys
from perceptron_lab.ui.dialogs.dialog import Item, Menu, Prompt
from perceptron_lab.ui.job import Jobs
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.tutor import Tutor
from perceptron_lab.work import Work

CLICKER = {"pagedown": 1, "right": 1, "down": 1, "pageup": -1, "left": -1, "up": -1}
ANSWERING = "`enter` check  `h` then `enter`: hint  `?` then `enter`: show me  `esc` not now"


def list_lessons(lab: Lab, at: int | None = None) -> None:
    """With lesson `at` chosen, or else the first that is not finished."""
    titles, finished = course_titles(), lab.progress.finished
    items = [
        Item(
            f"{k + 1:>2}  {title}",
            partial(begin_course, lab, k),
            [("✓", "right")] if title in finished else [],
        )
        for k, title in enumerate(titles)
    ]
    if at is None:
        at = next((k for k, title in enumerate(titles) if title not in finished), 0)
    if lab.tutor:
        items.append(Item("    Leave this lesson, and keep its experiment", partial(leave, lab)))
    intro = "Each takes about five minutes, on the live panes."
    lab.dialogs.append(
        Menu("Lessons", lambda: items, at, lambda on: on.wrap([(intro, "dim")]), width=78)
    )


def begin_course(lab: Lab, k: int) -> None:
    unless_unsaved(lab, "Begin", lambda: begin(lab, course_lesson(k), k))


def begin(lab: Lab, lesson: Lesson, number: int | None = None) -> None:
    lab.tutor, lab.jobs.speed = Tutor(lesson, number), Jobs.speed
    lab.saving.visit += 1
    turn_to(lab, 0)


def leave(lab: Lab) -> None:
    lab.tutor, lab.quiz.predicting, lab.quiz.question, lab.viewing.zoomed = None, False, None, False


def turn_to(lab: Lab, at: int, afresh: bool = False) -> None:
    assert lab.tutor
    lab.stop()
    lab.start(open_page(lab, lab.tutor, at, afresh), "seeking")


def turn(lab: Lab, by: int) -> None:
    if not (tutor := lab.tutor):
        raise InputError("That key works in a lesson. Press l for the lessons.")
    if tutor.at + by < 0:
        raise InputError("This is the lesson's first page.")
    if tutor.at + by < len(tutor.lesson.pages):
        return turn_to(lab, tutor.at + by, afresh=by <= 0)
    leave(lab)
    lab.saving.unsaved = False
    pages = enumerate(tutor.lesson.pages)
    if skipped := [str(k + 1) for k, page in pages if page.has_task and k not in tutor.passed]:
        which = f"page{'s' if len(skipped) > 1 else ''} {listing(skipped)}"
        return lab.say(f"That was the last page. You skipped {which}, so it is not ticked off.")
    lab.progress.record(tutor.lesson.title)
    lab.say("Lesson finished. Its experiment is yours to play with; `l` lists the lessons.")
    if tutor.number is not None and tutor.number + 1 < len(course_titles()):
        list_lessons(lab, tutor.number + 1)
    return None


def click_on(lab: Lab, tutor: Tutor) -> Work[None]:
    """A talk's page shows its answer, plays its moves one by one, and then is turned."""
    page = tutor.page
    if page.answer and not tutor.done:
        show_answer(lab, tutor)
    elif tutor.moves_played < len(page.moves):
        tutor.moves_played += 1
        yield from play(lab, page.moves[tutor.moves_played - 1])
    elif tutor.at + 1 < len(tutor.lesson.pages):
        yield from open_page(lab, tutor, tutor.at + 1)
    else:
        lab.say("That is the end of the talk. `>` closes it.")


def click_back(lab: Lab, tutor: Tutor) -> Work[None]:
    """The page is built again, as it stood one click before."""
    at, clicks = tutor.at, tutor.moves_played + bool(tutor.page.answer and tutor.done) - 1
    if clicks < 0 and not at:
        raise InputError("This is the start of the talk.")
    if clicks < 0:
        page = tutor.lesson.pages[at := at - 1]
        clicks = len(page.moves) + bool(page.answer)
    yield from open_page(lab, tutor, at, afresh=True)
    for _ in range(clicks):
        yield from click_on(lab, tutor)


def show_answer(lab: Lab, tutor: Tutor) -> None:
    page = tutor.page
    succeed(lab, tutor)
    answer = page.choices[int(page.answer or 1) - 1] if page.choices else page.answer
    lab.message = [(f"The answer is {str(answer).removesuffix('.')}.", "changed")]


def hint(lab: Lab) -> None:
    if not lab.tutor:
        raise InputError("Hints belong to lessons. Press ? for help, or l for the lessons.")
    page = lab.tutor.page
    text = page.say if lab.tutor.done and page.then else page.hint
    lab.message = with_keys(text or "There is no hint here. `>` skips the page.", "changed")


def holds(lab: Lab, conditions: tuple[Condition, ...]) -> bool:
    """Whether the conditions all hold. Any analysis that they need is fetched meanwhile."""
    analyses = (condition.awaits(lab.run) for condition in conditions)
    lab.jobs.fetch(analysis for analysis in analyses if analysis and not analysis.is_ready)
    return all(condition.holds(lab.run, on_screen(lab)) for condition in conditions)


def on_screen(lab: Lab) -> dict[str, str]:
    moment = lab.moment if lab.viewing.stage else None
    return {
        "view": lab.viewing.view,
        "pinned": values.typed(lab.viewing.pinned is not None),
        "stage": moment.stage.kind if moment and moment.stage else "none",
        "stages": str(lab.viewing.stage[1] + 1 if lab.viewing.stage else 0),
    }


def watch(lab: Lab) -> None:
    """Notice when a page's task has been done, and keep its answer covered until then."""
    tutor, run = lab.tutor, lab.run
    if not tutor or tutor.done or tutor.is_set_aside:
        return
    page, busy = tutor.page, lab.jobs.current and not lab.jobs.is_playing
    if page.cover and not lab.dialogs:
        unmoved = run.state.step == page.step and not run.applied and not lab.jobs.current
        lab.quiz.question = run.step(page.step + 1) if unmoved else None
        if lab.quiz.question and not page.predict and not lab.message:
            lab.message = [("h and the error are hidden for now.", "dim")]
    if page.answer or busy or lab.quiz.score.asked - tutor.asked_before < 2 * page.predict:
        return
    if holds(lab, page.until):
        succeed(lab, tutor)


def succeed(lab: Lab, tutor: Tutor) -> None:
    """The run pauses and the panes let go of the keys, so that enter turns the page."""
    tutor.done, tutor.passed = True, tutor.passed | {tutor.at}
    if tutor.page.cover:
        lab.quiz.question = None
    if tutor.page.predict:
        lab.quiz.predicting = False
    if tutor.page.until:
        lab.stop()
        lab.viewing.focus = lab.editor.carried = None
    if not tutor.page.then and (tutor.page.answer or tutor.page.until):
        lab.say("✓ That is it. `enter` goes on.")


def go_on(lab: Lab, typed: str = "") -> None:
    """`typed` is the key that `takes` took: the start of an answer, or a clicker's button."""
    tutor = lab.tutor
    assert tutor
    page = tutor.page

    def check(text: str) -> None:
        if text in ("", "h"):
            raise InputError(page.hint.replace("`", "") or "Type an answer first.")
        if text == "?":
            return show_answer(lab, tutor)
        fault = page.mark(text)
        tutor.note_answer(text, fault and (page.slip_in(text) or ""))
        if fault:
            raise InputError(f"✗ {fault.replace('`', '')}")
        return succeed(lab, tutor)

    if typed in CLICKER:
        click = click_on if CLICKER[typed] > 0 else click_back
        lab.start(click(lab, tutor), "seeking", brief=True)
    elif tutor.done and typed:
        lab.say("This page is done. `enter` goes on.")
    elif tutor.done:
        turn(lab, 1)
    elif page.choices and typed and int(typed) <= len(page.choices):
        check(typed)
    elif page.choices:
        lab.say(f"Choose with a key from `1` to `{len(page.choices)}`.")
    elif page.answer:
        lab.dialogs.append(Prompt("Your answer:", check, typed, hints=ANSWERING, caret=len(typed)))
    elif page.predict:
        lab.quiz.predicting = True
        predicting.step(lab)
        if typed and lab.dialogs and isinstance(prompt := lab.dialogs[-1], Prompt):
            prompt.insert(typed)
    else:
        lab.message = with_keys(f"Not yet. {page.hint} `R` restarts the page.", "changed")


def takes(lab: Lab, key: str) -> bool:
    """Whether the key is meant for the lesson. A stray digit must not change the learner."""
    tutor = lab.tutor
    if not tutor or tutor.is_set_aside:
        return False
    if key in CLICKER:
        return tutor.lesson.is_talk and not lab.viewing.focus
    page = tutor.page
    if (page.answer or page.predict) and not (page.choices or tutor.done):
        return key in list("0123456789.(") or (key in ("-", "−") and not lab.jobs.is_playing)
    invited = f"`{key}`" in page.say + page.hint + page.then and not page.choices
    return key in list("123456789") and not invited
