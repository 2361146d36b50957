"""A question before the class: who has answered what, and how that is shown."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from perceptron_lab.classroom.polls.questions import Question
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import number
from perceptron_lab.ui.cells.lettering import shortened, with_keys

BAR_CELLS = 8  # for an answer that everyone gave
MOST_GROUPS = 6  # rows in a tally of typed answers
OTHERS = "other answers"  # the row for all the rest
ONE_LINE = 70  # characters, up to which the choices stand side by side
LONGEST_LABEL = 90  # characters


class Vote(NamedTuple):
    """One student's answer, already marked."""

    answer: str
    slip: str | None  # None if it is right; "" if it is wrong for no known reason


Votes = dict[int, Vote]  # by the number of the seat, so that each student counts once


@dataclass(eq=False)
class Poll:
    """One round of voting on a question. Closing it shows the tally."""

    question: Question
    votes: Votes = field(default_factory=dict)
    earlier_votes: Votes | None = None  # of the round before, on the same question
    round: int = 1
    is_open: bool = True
    shows_answer: bool = False
    tally: list[Line] = field(default_factory=list)

    def copy(self) -> Poll:
        """The poll as it is now, which later votes do not change."""
        return replace(self, votes=dict(self.votes))

    def to_json(self) -> dict[str, Any]:
        return {
            "question": self.question.to_json(),
            "votes": self.votes,
            "earlier_votes": self.earlier_votes,
            "round": self.round,
            "is_open": self.is_open,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Poll:
        def read_votes(votes: dict[str, list[Any]]) -> Votes:
            return {int(seat): Vote(*vote) for seat, vote in votes.items()}

        earlier = stored["earlier_votes"]
        return cls(
            Question.from_json(stored["question"]),
            read_votes(stored["votes"]),
            None if earlier is None else read_votes(earlier),
            stored["round"],
            stored["is_open"],
        )

    @property
    def covers_lesson(self) -> bool:
        """Whether it stands in place of a lesson's words. A step's result leaves them on show."""
        return not (self.question.step and self.shows_answer)

    def vote(self, seat: int, answer: str) -> None:
        self.votes[seat] = Vote(answer, self.question.slip_in(answer))

    def answer_of(self, seat: int) -> str:
        """What this seat has answered, or "" if it has not."""
        return self.votes[seat].answer if seat in self.votes else ""

    def close(self, with_answer: bool) -> None:
        self.is_open = False
        self.shows_answer = with_answer
        self.tally = self.tally_lines()

    def choice_lines(self, chosen: str = "") -> list[Line]:
        """The numbered choices: on one line if they fit, or else on a line each."""
        choices = self.question.choices
        lines: list[Line] = [
            [(f"{key}) ", "key"), (f"{choice}   ", "strong" if key == chosen else "text")]
            for key, choice in zip(self.question.choice_keys, choices, strict=True)
        ]
        one_line = [span for line in lines for span in line]
        fits_one_line = 0 < sum(len(text) for text, _ in one_line) <= ONE_LINE
        return [one_line] if fits_one_line else lines

    def result_lines(self, seat: int | None = None) -> list[Line]:
        """The question and the tally of a closed poll. A seat is also told how it did."""
        question = self.question
        shows_reason = self.shows_answer and question.reason
        lines = [with_keys(question.reason) if shows_reason else question.text, *self.tally]
        if seat is not None and seat in self.votes:
            lines.append(self.verdict_on(self.votes[seat]))
        return lines

    def verdict_on(self, vote: Vote) -> Line:
        said = f"You said {self.question.in_words(vote.answer).removesuffix('.')}."
        if not self.shows_answer or self.question.answer is None:
            return [(said, "dim")]
        if vote.slip is None:
            return [("✓ Right. ", "right"), (said, "text")]
        return [("✗ No. ", "wrong"), (said, "text"), *with_keys(f" {as_sentence(vote.slip)}")]

    # The tally puts equal answers in groups. Each group is known by its label.

    def tally_lines(self) -> list[Line]:
        """A line for each group, with a bar for this round and for the one before."""
        rounds = [self.votes] if self.earlier_votes is None else [self.earlier_votes, self.votes]
        counts = [Counter(map(self.group_of, votes.values())) for votes in rounds]
        groups = self.groups_to_show(sum(counts, Counter()))
        for each in counts:
            each[OTHERS] = each.total() - sum(each[group] for group in groups)
        if any(each[OTHERS] for each in counts):
            groups.append(OTHERS)
        digits = len(str(max(map(len, rounds))))

        lines = []
        for group in groups:
            is_right = group == self.right_group
            line: Line = []
            if self.earlier_votes is not None:
                line += bar(counts[0][group], len(self.earlier_votes), digits, "dim")
                line.append(("→ ", "dim"))
            ink = "right" if is_right else "changed"
            line += bar(counts[-1][group], len(self.votes), digits, ink)
            label = shortened(group.replace("`", ""), LONGEST_LABEL)
            line.append((f"✓ {label}", "right") if is_right else (f"  {label}", "text"))
            lines.append(line)
        return lines or [[("Nobody has answered.", "dim")]]

    @property
    def right_group(self) -> str | None:
        """The group of the right answer, once that may be shown."""
        if not self.shows_answer or self.question.answer is None:
            return None
        return self.group_of(Vote(self.question.answer, None))

    def groups_to_show(self, counts: Counter[str]) -> list[str]:
        """All the choices; or else the right answer, and then the commonest."""
        if self.question.choices:
            return [self.group_of(Vote(key, "")) for key in self.question.choice_keys]
        groups = [self.right_group] if self.right_group else []
        groups += [group for group, _ in counts.most_common(MOST_GROUPS) if group not in groups]
        return groups[:MOST_GROUPS]

    def group_of(self, vote: Vote) -> str:
        question = self.question
        if question.choices:
            return f"{vote.answer}) {question.in_words(vote.answer)}"
        if self.shows_answer and question.answer:  # until then, a slip's name would give it away
            if vote.slip is None:
                return question.answer
            if vote.slip:
                return vote.slip
        return normalised(vote.answer)


def bar(votes: int, out_of: int, digits: int, ink: str) -> Line:
    cells = math.ceil(BAR_CELLS * votes / max(out_of, 1))
    return [("█" * cells, ink), ("░" * (BAR_CELLS - cells), "faint"), (f" {votes:{digits}} ", ink)]


def normalised(answer: str) -> str:
    """One spelling for equal answers, so that 1/2, .5 and 0.50 count together."""
    with suppress(InputError):
        return ", ".join(number(value, 4) for value in values.reals(answer))
    return answer.casefold()


def as_sentence(slip: str) -> str:
    """A lesson's slips are sentences already, but a step's have only short names."""
    return slip if not slip or slip[-1] in ".?!" else f"The likely slip: {slip}."
