"""A question before the class: who has answered what, and how that is shown."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from perceptron_lab.classroom.questions import Question
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.explain.symbols import Line
from perceptron_lab.text import number
from perceptron_lab.ui.cells.lettering import shortened, with_keys

BAR = 8  # cells, for an answer that everyone gave
MOST_GROUPS = 6  # rows in a tally of typed answers
ONE_LINE = 70  # characters, up to which the choices stand side by side
LONGEST_LABEL = 90


class Vote(NamedTuple):
    answer: str
    slip: str | None  # None if it is right; "" if it is wrong for no known reason


Round = dict[int, Vote]  # by the number of the seat, so that each counts once


@dataclass(eq=False)
class Poll:
    question: Question
    votes: Round = field(default_factory=dict)
    earlier: Round | None = None  # the last vote on the same question
    round: int = 1
    shows_tally: bool = False  # which closes the vote
    shows_answer: bool = False
    tally: list[Line] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return not self.shows_tally

    def vote(self, seat: int, answer: str) -> None:
        self.votes[seat] = Vote(answer, self.question.mark(answer))

    def close(self, with_answer: bool) -> None:
        self.shows_tally, self.shows_answer = True, with_answer
        self.tally = self.count()

    def choice_lines(self, chosen: str = "") -> list[Line]:
        lines: list[Line] = [
            [(f"{k}) ", "key"), (f"{choice}   ", "strong" if str(k) == chosen else "text")]
            for k, choice in enumerate(self.question.choices, 1)
        ]
        is_short = sum(len(choice) + 6 for choice in self.question.choices) <= ONE_LINE
        return [[span for line in lines for span in line]] if lines and is_short else lines

    def result_lines(self, seat: int | None = None) -> list[Line]:
        """Once the vote is closed. A student is also told how they did."""
        question, own = self.question, self.votes.get(-1 if seat is None else seat)
        reason = question.page.then if question.page and self.shows_answer else ""
        lines = [with_keys(reason) if reason else question.text, *self.tally]
        if not own:
            return lines
        said = f"You said {question.in_words(own.answer).removesuffix('.')}."
        if not self.shows_answer or question.answer is None:
            return [*lines, [(said, "dim")]]
        verdict = ("✓ Right. ", "right") if own.slip is None else ("✗ No. ", "wrong")
        return [*lines, [verdict, (said, "text"), *with_keys(f" {as_sentence(own.slip or '')}")]]

    def count(self) -> list[Line]:
        """A row for each answer, with a bar for each round."""
        rounds = [self.votes] if self.earlier is None else [self.earlier, self.votes]
        counts = [Counter(map(self.group_of, votes.values())) for votes in rounds]
        groups, lines = self.groups(sum(counts, Counter())), list[Line]()
        for each in counts:
            each["other answers"] = each.total() - sum(each[group] for group in groups)
        if any(each["other answers"] for each in counts):
            groups.append("other answers")
        right = self.group_of(Vote(self.question.answer or "1", None))
        digits = len(str(max(map(len, rounds))))
        for group in groups:
            is_right = self.shows_answer and self.question.answer is not None and group == right
            line: Line = []
            for votes, each in zip(rounds, counts, strict=True):
                ink = "dim" if votes is not self.votes else "right" if is_right else "changed"
                cells = math.ceil(BAR * each[group] / max(len(votes), 1))
                line += [("→ " if line else "", "dim"), ("█" * cells, ink)]
                line += [("░" * (BAR - cells), "faint"), (f" {each[group]:{digits}} ", ink)]
            label = shortened(group.replace("`", ""), LONGEST_LABEL)
            lines.append([*line, (f"✓ {label}", "right") if is_right else (f"  {label}", "text")])
        return lines or [[("Nobody has answered.", "dim")]]

    def groups(self, counts: Counter[str]) -> list[str]:
        question = self.question
        if question.choices:
            return [self.group_of(Vote(str(k + 1), "")) for k in range(len(question.choices))]
        right = [self.group_of(Vote("", None))] if self.shows_answer and question.answer else []
        commonest = [group for group, _ in counts.most_common(MOST_GROUPS)]
        return list(dict.fromkeys(right + commonest))[:MOST_GROUPS]

    def group_of(self, vote: Vote) -> str:
        """Until the answer is shown, the name of a slip would give it away."""
        question = self.question
        if question.choices:
            return f"{vote.answer}) {question.in_words(vote.answer)}"
        if self.shows_answer and question.answer and vote.slip is None:
            return question.answer
        return (vote.slip if self.shows_answer else "") or in_one_form(vote.answer)


def in_one_form(answer: str) -> str:
    """So that 1/2, .5 and 0.50 count together."""
    with suppress(InputError):
        return ", ".join(number(value, 4) for value in values.reals(answer))
    return answer.casefold()


def as_sentence(slip: str) -> str:
    """A lesson's slips are sentences already; a step's have short names."""
    return slip if not slip or slip[-1] in ".?!" else f"The likely slip: {slip}."
