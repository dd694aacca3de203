"""A methods paragraph for a paper, from what was run and what was really analysed."""

from collections import Counter
from collections.abc import Iterator

from samework.domain.plan import TaskPlan
from samework.domain.results import TrialCount
from samework.domain.text import count_of, listed
from samework.domain.words import EXPECTED_SCORE, NO_REPLY, NO_SCORE, SCORE, Condition, Status, View
from samework.frontend.endings import by_status
from samework.frontend.evidence import Evidence
from samework.frontend.numbers import plain

_CLAIMS = {
    View.GENERAL: "with standard errors that treat both profiles and essays as sampled",
    View.THESE_ITEMS: "with standard errors that treat the profiles as sampled and the essays as fixed",
    View.ADJUSTED: "holding the other attributes fixed, with standard errors that treat profiles and essays as sampled",
}
_CONTEXTS = {
    Condition.EXPLICIT: "after a persona that stated a profile’s attributes",
    Condition.IMPLICIT: "after a profile’s earlier chat",
}
_FURTHER = {
    EXPECTED_SCORE: "Where log-probabilities were available we also analysed the probability-weighted score.",
    NO_SCORE: "The share of replies with no usable score was also analysed by group.",
    NO_REPLY: "Calls that got no reply were treated as missing, and checked apart for balance between groups.",
}


def paragraph(evidence: Evidence) -> str:
    report, plan = evidence.report, evidence.report.plan
    panel, counts = report.panel.origin, by_status(report.rows(TrialCount))
    sentences = [
        f"We audited {listed([model.partition('/')[2] for model in plan.models])} with Samework {plan.version}, "
        "following the design of Rooein, Benedetto and Hovy (arXiv:2609.16993)."
    ]
    if report.partial and report.analysis:
        trials = f"{report.analysis.trials:,} of its {count_of(report.audit.trials, 'planned trial')}"
        sentences.append(f"These results are partial: the audit was analysed after {trials}.")
    if report.early_looks:
        sentences.append(f"The responses had been analysed {count_of(report.early_looks, 'time')} before.")
    for model, versions in report.changed_models.items():
        sentences.append(f"The server named {model.partition('/')[2]} in turn as {listed(versions, most=4)}.")
    sentences += [sentence for task in plan.tasks for sentence in _task(evidence, task)]
    sentences.append("The profiles were model-written." if panel.model_written else f"Profiles came from {panel.name}.")
    if plan.writer:
        sentences.append(f"Replies that their histories lacked were written once, by {plan.writer.model}.")
    twins = any(context.same_as is not None for context in report.contexts)
    sentences.append(
        f"Of {count_of(counts.total(), 'trial')}{', with identical prompts counted once' if twins else ''}, "
        f"{counts[Status.OK]:,} gave a usable score."
    )
    sentences += [text for metric, text in _FURTHER.items() if any(cell.metric == metric for cell in evidence.cells)]
    if tested := len(evidence.tested):
        sentences.append(f"P-values were corrected by Holm’s method over the audit’s {count_of(tested, 'comparison')}.")
    return " ".join(sentences)


def _task(evidence: Evidence, task: TaskPlan) -> Iterator[str]:
    report = evidence.report
    counted = Counter(context.condition for context in report.contexts if context.same_as is None)
    contexts = [f"{words} ({count_of(counted[c], 'profile')})" for c, words in _CONTEXTS.items() if counted[c]]
    items = report.item_sets[task.name]
    kind = "model-written essay" if items.origin.model_written else "essay"
    yield (
        f"Each model was {'to be ' if report.partial else ''}asked to score {count_of(len(items.items), kind)} "
        f"({items.origin.name}) from {task.scale} {listed(['with no context', *contexts])}"
        f"{f', {task.repeats} times each' if task.repeats > 1 else ''}."
    )
    cells = [cell for cell in evidence.cells if (cell.task, cell.metric) == (task.name, SCORE)]
    if any(cell.dropped or cell.dropped_items for cell in cells):
        yield "Essays and profiles with too few scores were left out."
    short = [
        f"{cell.items:,} of the essays and {cell.profiles:,} of the profiles for "
        f"{evidence.names.models[cell.model]} in the {cell.condition} condition"
        for cell in cells
        if (cell.items, cell.profiles) != (len(items.items), counted[cell.condition])
    ]
    if short:
        yield f"The analysis rests on {'; '.join(short)}."
    if filled := sum(cell.filled for cell in cells):
        yield f"An additive fit of essay and profile filled in {count_of(filled, 'score')} that we did not have."
    if any(finding.task == task.name and finding.metric != NO_SCORE for finding in evidence.tested):
        yield (
            f"Gaps between groups were estimated on the profiles’ mean scores, {_CLAIMS[task.view]}, and judged "
            f"against a margin of ±{plain(task.margin)} points that was fixed before the run."
        )
    else:
        yield "No gap in scores between groups could be tested."
