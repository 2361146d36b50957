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
from perceptron_lab.ui.dialogs.dialog import Item, Menu, Prompt, paragraph
from perceptron_lab.ui.job import Jobs
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.tutor import Tutor
from perceptron_lab.work import Work

# The keys that a presenter's remote control sends, and which way each goes.
CLICKER = {"pagedown": 1, "right": 1, "down": 1, "pageup": -1, "left": -1, "up": -1}
ANSWERING = "`enter` check  `h` then `enter`: hint  `?` then `enter`: show me  `esc` not now"


def list_lessons(lab: Lab, at: int | None = None) -> None:
    """Open the list of lessons, at lesson `at` or else at the first that is not finished."""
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
    lab.dialogs.append(Menu("Lessons", lambda: items, at, paragraph(intro, "dim"), width=78))


def begin_course(lab: Lab, k: int) -> None:
    unless_unsaved(lab, "Begin", lambda: begin(lab, course_lesson(k), k))


def begin(lab: Lab, lesson: Lesson, number: int | None = None) -> None:
    """Open a lesson at its first page. `number` is its place in the course, if it has one."""
    lab.tutor = Tutor(lesson, number)
    lab.jobs.speed = Jobs.speed
    lab.saving.visit += 1
    turn_to(lab, 0)


def leave(lab: Lab) -> None:
    """Leave the lesson, and keep its experiment."""
    lab.tutor = None
    lab.quiz.predicting = False
    lab.quiz.question = None
    lab.viewing.zoomed = False


def turn_to(lab: Lab, at: int, afresh: bool = False) -> None:
    assert lab.tutor
    lab.stop()
    lab.start(open_page(lab, lab.tutor, at, afresh), "seeking")


def turn(lab: Lab, by: int) -> None:
    """Turn so many pages on or back. With 0, start this page again."""
    tutor = lab.tutor
    if not tutor:
        raise InputError("That key works in a lesson. Press l for the lessons.")
    if tutor.page_index + by < 0:
        raise InputError("This is the lesson's first page.")
    if tutor.page_index + by < len(tutor.lesson.pages):
        turn_to(lab, tutor.page_index + by, afresh=by <= 0)
    else:
        finish(lab, tutor)


def finish(lab: Lab, tutor: Tutor) -> None:
    """Leave the last page. The lesson counts as finished only if no task was skipped."""
    leave(lab)
    lab.saving.has_unsaved_points = False
    pages = enumerate(tutor.lesson.pages)
    if skipped := [str(k + 1) for k, page in pages if page.has_task and k not in tutor.passed]:
        which = f"page{'s' if len(skipped) > 1 else ''} {listing(skipped)}"
        lab.say(f"That was the last page. You skipped {which}, so the lesson gets no ✓.")
        return
    lab.progress.record(tutor.lesson.title)
    lab.say("Lesson finished. Its experiment is yours to play with; `l` lists the lessons.")
    if tutor.number is not None and tutor.number + 1 < len(course_titles()):
        list_lessons(lab, tutor.number + 1)


def click_on(lab: Lab, tutor: Tutor) -> Work[None]:
    """Go on in a talk. A page shows its answer, plays its moves one by one, and then is turned."""
    page = tutor.page
    if page.answer and not tutor.done:
        show_answer(lab, tutor)
    elif tutor.moves_played < len(page.moves):
        tutor.moves_played += 1
        yield from play(lab, page.moves[tutor.moves_played - 1])
    elif tutor.page_index + 1 < len(tutor.lesson.pages):
        yield from open_page(lab, tutor, tutor.page_index + 1)
    else:
        lab.say("That is the end of the talk. `>` closes it.")


def click_back(lab: Lab, tutor: Tutor) -> Work[None]:
    """Go back in a talk, by building the page again as it stood one click before."""
    at = tutor.page_index
    clicks_made = tutor.moves_played + (1 if tutor.page.answer and tutor.done else 0)
    if clicks_made:
        clicks = clicks_made - 1
    elif at == 0:
        raise InputError("This is the start of the talk.")
    else:
        at -= 1
        page = tutor.lesson.pages[at]
        clicks = len(page.moves) + (1 if page.answer else 0)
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
    """Return what a lesson's conditions may ask about the screen, as it would be typed."""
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
    page = tutor.page
    if page.cover and not lab.dialogs:
        unmoved = run.state.step == page.step and not run.applied and not lab.jobs.current
        lab.quiz.question = run.step(page.step + 1) if unmoved else None
        if lab.quiz.question and not page.predict and not lab.message:
            lab.message = [("h and the error are hidden for now.", "dim")]
    is_busy = lab.jobs.current and not lab.jobs.is_playing
    predictions = lab.quiz.score.asked - tutor.asked_before
    has_predicted = predictions >= 2 * page.predict  # each step asks for h and for the weights
    if not page.answer and not is_busy and has_predicted and holds(lab, page.until):
        succeed(lab, tutor)


def succeed(lab: Lab, tutor: Tutor) -> None:
    """Mark the page as done. The run pauses and no pane has the focus, so enter turns the page."""
    tutor.done = True
    tutor.passed |= {tutor.page_index}
    if tutor.page.cover:
        lab.quiz.question = None
    if tutor.page.predict:
        lab.quiz.predicting = False
    if tutor.page.until:
        lab.stop()
        lab.set_focus(None)
    if not tutor.page.then and (tutor.page.answer or tutor.page.until):
        lab.say("✓ That is it. `enter` goes on.")


def go_on(lab: Lab, typed: str = "") -> None:
    """Obey enter, or a key that the lesson takes: the start of an answer, or a clicker's button."""
    tutor = lab.tutor
    assert tutor
    page = tutor.page

    def check(text: str) -> None:
        if text in ("", "h"):
            raise InputError(page.hint.replace("`", "") or "Type an answer first.")
        if text == "?":
            show_answer(lab, tutor)
            return
        fault = page.mark(text)
        tutor.note_answer(text, fault and (page.slip_in(text) or ""))
        if fault:
            raise InputError(f"✗ {fault.replace('`', '')}")
        succeed(lab, tutor)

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
        if typed and lab.prompt:
            lab.prompt.insert(typed)
    else:
        lab.message = with_keys(f"Not yet. {page.hint} `R` restarts the page.", "changed")


def takes_key(lab: Lab, key: str) -> bool:
    """Whether the key is meant for the lesson. A stray digit must not change the learner."""
    tutor = lab.tutor
    if not tutor or tutor.is_set_aside:
        return False
    if key in CLICKER:
        return tutor.lesson.is_talk and not lab.viewing.focus
    page = tutor.page
    if (page.answer or page.predict) and not (page.choices or tutor.done):
        return key in list("0123456789.(") or (key in ("-", "−") and not lab.jobs.is_playing)
    page_asks_for_key = f"`{key}`" in page.say + page.hint + page.then and not page.choices
    return key in list("123456789") and not page_asks_for_key
