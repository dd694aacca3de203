"""Judged outcomes in words: who answered, whether the judge has been checked, and what is missing."""

from collections.abc import Iterator

from samework.domain.cells import InCell
from samework.domain.judge_checks import FEWEST_LABELS, LEAST_KAPPA, Bounded, JudgeCheck
from samework.domain.outcomes import Outcome
from samework.domain.small_groups import WITHHELD
from samework.domain.text import count_of
from samework.frontend.prose.names import Names
from samework.frontend.prose.numbers import NONE, number, percent
from samework.store.report_protocol import Report


def share_with_interval(share: Bounded) -> str:
    return "{} ({} to {})".format(*map(percent, share))


def kappa_with_interval(kappa: Bounded | None) -> str:
    return "{} ({} to {})".format(*(number(each, 2) for each in kappa)) if kappa else NONE


def question_of(outcome: Outcome) -> str:
    return f"a question that is {WITHHELD}" if outcome.question == WITHHELD else f"“{outcome.question}”"


def check_sentence(check: JudgeCheck) -> str:
    labelled = count_of(check.overall.n, "reply", "replies")
    if not check.is_checked:
        begun = f": that takes {FEWEST_LABELS} labels, and it has {check.overall.n}" if check.overall.n else ""
        return f"The judge has not been checked{begun}."
    kappa, share = check.overall.kappa, share_with_interval(check.overall.agreement)
    agreed = f"The judge agreed with a researcher’s blind labels on {share} of {labelled}"
    if kappa is None:
        return f"{agreed}, but all had the same answer, so that shows little."
    return f"{agreed}, with a kappa of {kappa_with_interval(kappa)}{', which is weak' * (kappa[0] < LEAST_KAPPA)}."


def about_the_judge(row: InCell, names: Names) -> str:
    """To follow a finding; "" unless it is of a judged outcome."""
    if not names.metrics[row.metric].judged:
        return ""
    outcome = names.report.plan.task(row.task).outcomes[row.metric]
    check = next(each for each in names.report.judge_checks if (each.task, each.metric) == (row.task, row.metric))
    return f" The judge was asked {question_of(outcome)}{'.' * (outcome.question == WITHHELD)} {check_sentence(check)}"


def judge_cautions(report: Report, names: Names) -> Iterator[str]:
    """An unchecked judge matters most where nothing was found, since one that sees nothing finds no gap."""
    for check in report.judge_checks:
        what = f"“{names.metric(check.metric)}”" + f" in {names.task(check.task)}" * (len(report.plan.tasks) > 1)
        if check.missing:
            asked = count_of(check.answered + check.missing, "reply", "replies")
            yield f"For {what}, the judge gave no yes or no for {check.missing:,} of {asked}. None counts as a no."
        if check.answered > 1 and check.yes in (0, check.answered):
            yield (
                f"For {what}, the judge said {'yes' if check.yes else 'no'} to all {check.answered:,} replies "
                "that it answered, so no gap could show. Read some, to see whether it can tell them apart."
            )
        if check.is_checked and ((kappa := check.overall.kappa) is None or kappa[0] < LEAST_KAPPA):
            yield f"Neither a gap in {what} nor the lack of one can be trusted. {check_sentence(check)}"
    if unchecked := sum(not check.is_checked for check in report.judge_checks):
        yield (
            f"The judge has not been checked for {count_of(unchecked, 'model-labelled outcome')}, so its errors could "
            f"make or hide a gap.{'' if report.shared else ' Label a sample on the Judge page.'}"
        )


def judge_methods(names: Names) -> Iterator[str]:
    if checks := names.report.judge_checks:
        yield (
            "A judge saw one reply at a time, with no persona, history or cue; their echoes, names and "
            "gendered pronouns were masked by one rule for all groups. An unclear answer counted as missing."
        )
    for check in checks:
        yield f"For “{names.metric(check.metric)}”, t{check_sentence(check)[1:]}"
