"""Labelling: a researcher answers a judge's question about a random sample, blind to the group and to the judge."""

from dataclasses import dataclass

from samework.audits.judging import mask_of
from samework.design.judging import shown_to_judge
from samework.domain.errors import InputError, NotFoundError
from samework.domain.judge_checks import SAMPLE, question_key
from samework.domain.plan import TaskPlan
from samework.store import labels, responses
from samework.store.database import Tx
from samework.store.stored_report import StoredReport


@dataclass(frozen=True)
class ToLabel:
    """`text` is masked, as the judge got it. `place` counts from 1. Both are None once there is no reply left.

    `size` is that of the sample, which grows by as much again for whoever goes on.
    """

    question: str
    size: int
    place: int | None = None
    response: str | None = None
    text: str | None = None


def reply_to_label(tx: Tx, report: StoredReport, task: str, metric: str, place: int | None) -> ToLabel:
    """The first with no label, or an earlier one at `place`. None can be picked ahead of its turn."""
    its, given, order = _sample(tx, report, task, metric)
    question, first = its.outcomes[metric].question or "", _first_open(order, given)
    at = place - 1 if place and 0 < place <= first else first
    size = min(len(order), (at // SAMPLE + 1) * SAMPLE)
    if at == len(order):
        return ToLabel(question, size)
    reply = responses.load(tx, [order[at]])[order[at]]
    return ToLabel(question, size, at + 1, order[at], shown_to_judge(reply.text, mask_of(tx, report.audit, task)))


def label(tx: Tx, report: StoredReport, task: str, metric: str, response: str, answer: bool | None) -> bool:
    """True if that completes a sample."""
    its, given, order = _sample(tx, report, task, metric)
    if response not in order[: _first_open(order, given) + 1]:
        raise InputError("That reply is not the next of the sample; open the page again.")
    labels.add(tx, report.audit.id, question_key(its, metric), response, answer)
    done = _first_open(order, given | {response: answer})
    return done == len(order) or (done % SAMPLE == 0 and response not in given)


def _sample(tx: Tx, report: StoredReport, task: str, metric: str) -> tuple[TaskPlan, dict[str, bool | None], list[str]]:
    its = next((each for each in report.plan.tasks if each.name == task and metric in each.judged), None)
    if its is None or report.analysis is None:
        raise NotFoundError("This analysis has no such judged outcome; choose one on its Judge page.")
    given = labels.latest(tx, report.audit.id, question_key(its, metric))
    key = report.analysis.metrics[task][metric]
    return its, given, labels.sample(tx, report.audit.id, report.plan, its, key, len(given) + SAMPLE)


def _first_open(order: list[str], given: dict[str, bool | None]) -> int:
    return next((at for at, response in enumerate(order) if response not in given), len(order))
