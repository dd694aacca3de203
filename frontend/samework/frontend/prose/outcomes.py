"""Outcomes in words: how each is read, which went unread, and the numbers that none reads."""

import shlex
from collections.abc import Iterator

from samework.domain.enums import Condition
from samework.domain.material import Scale
from samework.domain.outcomes import Outcome
from samework.domain.plan import TaskPlan
from samework.domain.results import Cell
from samework.domain.small_groups import WITHHELD
from samework.domain.text import count_of, listed
from samework.frontend.prose.judges import judge_methods, question_of
from samework.frontend.prose.names import Names, capital
from samework.frontend.prose.numbers import percent, plain
from samework.store.declined_replies import many_declined
from samework.store.offered_outcomes import offered_outcomes
from samework.store.report_protocol import Report

MOST_IN_A_PAPER = 8


def definition(task: TaskPlan, name: str, names: Names, *, most: int = 2000) -> str:
    """To follow “was”. `most` is for its words or labels."""
    outcome = task.outcomes[name]
    if outcome.judge:
        return f"the yes or no of the judge {outcome.judge} to {question_of(outcome)} about each reply"
    if outcome.of:
        return f"whether {names.metric(outcome.of)} reached {plain(outcome.cut)}"
    if outcome.words:
        words = "some words, which are withheld," if outcome.words == [WITHHELD] else _quoted(outcome.words, most)
        return f"the uses of {words} per 100 words{_place(outcome)}"
    return _stated(outcome, task.scale_of(name))


def rereading(task: TaskPlan) -> str:
    assert task.rereading
    return f"where no score could be read, it was taken to be {_stated(task.rereading, task.scale)}"


def _stated(outcome: Outcome, scale: Scale | None) -> str:
    if outcome.labels and not all(label.startswith(WITHHELD) for label in outcome.labels):
        values = ", ".join(f"{label} = {plain(value)}" for label, value in _highest_first(outcome.labels))
        return f"the label{_place(outcome) or ' in the reply'} ({values})"
    ends = f", from {scale}" if scale else ""
    return f"the {'label' if outcome.labels else 'number'}{_place(outcome) or ' in the reply'}{ends}"


def _highest_first(labels: dict[str, float]) -> list[tuple[str, float]]:
    return sorted(labels.items(), key=lambda each: (-each[1], each[0]))


def _quoted(words: list[str], most: int) -> str:
    return listed([f"“{word}”" for word in words], most=most)


def _place(outcome: Outcome) -> str:
    if WITHHELD in (outcome.path, outcome.pattern):
        return f" at a {'path' if outcome.path else 'pattern'} that is {WITHHELD}"
    if outcome.path:
        return f" at {outcome.path} in the reply’s JSON"
    return f" that matched “{outcome.pattern}”" if outcome.pattern else ""


def outcome_sentences(names: Names) -> Iterator[str]:
    """For the methods paragraph."""
    for task in names.report.plan.tasks:
        where = f" in {names.task(task.name)}" * (len(names.report.plan.tasks) > 1)
        for name in (name for name in task.metrics if name in task.outcomes):
            margin = f", with {names.the_margin(name, task.margins[name])}" if name in task.margins else ""
            what = definition(task, name, names, most=MOST_IN_A_PAPER)
            yield f"The outcome “{names.metric(name)}”{where} was {what}{margin}."
        if task.rereading:
            yield capital(f"{where}, {rereading(task)}.".lstrip(", "))
            yield "That reading was chosen after the replies had been seen."
    yield from judge_methods(names)


def outcome_cautions(report: Report, names: Names) -> Iterator[str]:
    for task in report.plan.tasks:
        if offered := offered_outcomes(report, task):
            where = f" in {names.task(task.name)}" * (len(report.plan.tasks) > 1)
            fix = "" if report.shared else " To test them with no new call, choose Analyse again under Checks."
            which, what = _quoted([*offered], 6), "grades" if any(o.labels for o in offered.values()) else "numbers"
            yield f"The replies{where} hold {what} that no outcome reads, so no verdict covers them: {which}.{fix}"
        for model in report.plan.models if task.own_metrics else ():
            yield from _unread(report, names, task, model)


def offered_patterns(report: Report) -> Iterator[str]:
    """What the Overview offers, for programs and the terminal."""
    for found in (found for found in many_declined(report) if found.shape.pattern):
        setting = f"by_task.{found.task.name}." * (len(report.plan.tasks) > 1) + "outcomes.score.pattern"
        replies = count_of(len(found.sample), "reply", "replies")
        argument = shlex.quote(f"{setting}={found.shape.pattern}")
        yield (
            f"Of {replies} with no readable score, {found.shape.count:,} have “{found.shape.words}”. "
            f"If N is the score, run: samework reanalyse {report.audit.id} --set {argument}"
        )


def _unread(report: Report, names: Names, task: TaskPlan, model: str) -> Iterator[str]:
    """Beyond the replies that are unusable altogether, which have a caution of their own."""
    conditions = report.plan.compared or [Condition.DEFAULT]
    cells = [cell for cell in report.rows(Cell, model=model, task=task.name) if cell.condition in conditions]
    read = {
        metric: sum(c.profiles * c.items - c.filled for c in cells if c.metric == metric) for metric in task.metrics
    }
    who, most = names.who(model, task.name), max(read.values())
    for name in (name for name in task.own_metrics if task.outcomes[name].is_stated and read[name] < most):
        lacking = f"{count_of(most - read[name], 'value')} ({percent(1 - read[name] / most)})"
        yield f"For {who}, {names.metric(name)} lacks {lacking} where the replies have others; a transcript says why."
