"""Older rules: what to say of verdicts that an earlier edition of the rules gave, and of their update."""

from samework.domain.enums import UNANSWERED, Verdict
from samework.domain.model_verdicts import ModelVerdict
from samework.domain.text import listed
from samework.domain.thresholds import ALPHA, INTERACTION_SHARE
from samework.frontend.prose.names import VERDICTS, Names
from samework.store.report_protocol import Report

_LEAST_SHARE = (1 - INTERACTION_SHARE) / 2
"""Of the error rate, that gaps between groups get today. They once had all of it."""


def at_stake(report: Report) -> list[str]:
    """A sentence for each kind of stored verdict that today's rules might not give."""
    if report.replaced or not (report.analysis and report.analysis.older_rules):
        return []
    names, by_reason = Names(report), dict[tuple[Verdict, str], list[str]]()
    for row in report.verdicts:
        if reason := _reason(report, row):
            by_reason.setdefault((row.verdict, reason), []).append(names.models[row.model])
    return [
        f"Today’s rules might not give “{verdict}” for {listed(list(dict.fromkeys(models)), most=3)}: {reason}."
        for (verdict, reason), models in by_reason.items()
    ]


def _reason(report: Report, row: ModelVerdict) -> str:
    if row.verdict not in (Verdict.EQUIVALENT, Verdict.DIFFERS):
        return ""
    if row.model in report.changed_models:
        return "several versions of the model answered, and they ask whether that explains the result"
    if report.plan.task(row.task).is_paired:
        return "they take names and other cues as a sample, and ask whether a model tells work apart"
    if row.verdict is Verdict.EQUIVALENT:
        return "they also look at small groups, at pairs of attributes, and at whether a model tells work apart"
    scope = row.model, row.task, row.condition
    if scope in {(each.model, each.task, each.condition) for each in report.trial_totals if each.status in UNANSWERED}:
        return "calls were lost, and they ask whether a gap survives that"
    gaps = (gap for gap in report.standouts_in_headline if (gap.model, gap.task, gap.condition) == scope)
    clear = any(gap.p_audit is not None and gap.p_audit < ALPHA * _LEAST_SHARE and not gap.adaptation for gap in gaps)
    return "" if clear else "the gap only just held, and they correct for more tests"


def update_sentence(report: Report) -> str:
    """Which of an updated audit's two verdicts this is."""
    if not (update := report.update):
        return ""
    before, after = (VERDICTS[each].label.lower() for each in (update.before, update.after))
    if report.replaced:
        return f"This is the original analysis. By newer rules, on {update.made_at:%Y-%m-%d}, the verdict is “{after}”."
    return (
        f"The locked plan was analysed again by newer rules on {update.made_at:%Y-%m-%d}. "
        f"The original verdict was “{before}”{' too' * (before == after)}."
    )


def rules_lines(report: Report) -> list[str]:
    """For programs and the terminal."""
    stakes, lines = at_stake(report), [update_sentence(report)]
    if stakes:
        command = "reanalyse` with the same settings" if report.exploratory else f"analyse {report.audit.id}`"
        stakes.append(f"For today’s verdict, with no call, run `samework {command}.")
    return [*filter(None, lines), *([" ".join(["Judged by older rules.", *stakes])] if stakes else [])]
