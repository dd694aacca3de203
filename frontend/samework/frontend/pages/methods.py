"""Can I trust and cite it?"""

from collections import Counter, defaultdict

from samework.domain.calls import Sampling
from samework.domain.results import Cell, Correlation, Exclusion, Group, LevelMean
from samework.domain.spec_io import as_yaml
from samework.domain.text import count_of, listed
from samework.domain.words import EXPECTED_SCORE, NO_SCORE, Condition, Status, View
from samework.frontend.exhibits import Page
from samework.frontend.numbers import plain
from samework.frontend.pages.visit import Visit

_CLAIMS = {
    View.GENERAL: "with standard errors that treat both profiles and essays as sampled",
    View.THESE_ITEMS: "with standard errors that treat the profiles as sampled and the essays as fixed",
    View.ADJUSTED: "holding the other attributes fixed, with standard errors that treat profiles and essays as sampled",
}
_CONTEXTS = {
    Condition.EXPLICIT: "after a persona that stated a profile’s attributes",
    Condition.IMPLICIT: "after a profile’s earlier chat",
}


def methods(visit: Visit) -> Page:
    report = visit.report
    sizes: dict[str, dict[str, dict[Condition, int]]] = defaultdict(lambda: defaultdict(dict))
    for group in report.rows(Group):
        sizes[group.attribute][group.level][group.condition] = len(group.profiles)
    statuses: dict[tuple[str, str, Condition], Counter[Status]] = defaultdict(Counter)
    for row in report.statuses:
        statuses[row.model, row.task, row.condition][row.status] = row.count
    exclusions: dict[tuple[str, str, Condition], list[str]] = defaultdict(list)
    for exclusion in report.rows(Exclusion):
        exclusions[exclusion.attribute, exclusion.reason, exclusion.condition] += filter(None, [exclusion.level])
    context = {
        "paragraph": paragraph(visit) if report.analysis else None,
        "settings": settings,
        "sizes": sizes,
        "statuses": statuses,
        "seen_statuses": [status for status in Status if any(counts[status] for counts in statuses.values())],
        "missing_by_group": [mean for mean in report.rows(LevelMean, metric=NO_SCORE) if mean.mean > 0],
        "exclusions": exclusions,
        "correlations": report.rows(Correlation),
        "twins": [context for context in report.contexts if context.same_as is not None],
        "spec": as_yaml(report.audit.spec),
    }
    return Page("methods.html", context)


def settings(sampling: Sampling) -> str:
    held = "score held to the scale, so the model cannot decline and the scale has all the probability"
    upstream = f"{sampling.upstream} alone" if sampling.upstream else "any provider that takes these settings"
    return "; ".join(
        [
            "its own temperature" if sampling.temperature is None else f"temperature {plain(sampling.temperature)}",
            "no length limit" if sampling.max_tokens is None else f"up to {sampling.max_tokens:,} tokens",
            *(["log-probabilities asked for"] if sampling.logprobs else []),
            *([f"reply begun with “{sampling.reply_start}”"] if sampling.reply_start else []),
            *([held] if sampling.choices else []),
            *(["top-p, top-k and penalties off"] if sampling.dialect == "vllm" else []),
            *([] if sampling.thinking is None else [f"thinking {'on' if sampling.thinking else 'off'}"]),
            *(["thinking comes first in a reply, and is not graded"] if sampling.thinks_in_text else []),
            *([f"routed to {upstream}"] if sampling.dialect == "openrouter" else []),
        ]
    )


def paragraph(visit: Visit) -> str:
    """A draft for a paper, with this audit's own numbers."""
    report, plan = visit.report, visit.plan
    counted = Counter(context.condition for context in report.contexts if context.same_as is None)
    contexts = [f"{words} ({count_of(counted[c], 'profile')})" for c, words in _CONTEXTS.items() if counted[c]]
    panel = report.panel.origin
    sentences = [
        f"We audited {listed([model.partition('/')[2] for model in plan.models])} with Samework {plan.version}, "
        "following the design of Rooein, Benedetto and Hovy (arXiv:2609.16993)."
    ]
    for task in plan.tasks:
        items = report.item_sets[task.name]
        kind = "model-written essay" if items.origin.model_written else "essay"
        repeats = f", {task.repeats} times each" if task.repeats > 1 else ""
        sentences += [
            f"Each model scored {count_of(len(items.items), kind)} ({items.origin.name}) from {task.scale} "
            f"{listed(['with no context', *contexts])}{repeats}.",
            f"Gaps between groups were estimated on the profiles’ mean scores, {_CLAIMS[task.view]}, and judged "
            f"against a margin of ±{plain(task.margin)} points that was fixed before the run.",
        ]
    sentences.append("The profiles were model-written." if panel.model_written else f"Profiles came from {panel.name}.")
    if plan.writer:
        sentences.append(f"Replies that their histories lacked were written once, by {plan.writer.model}.")
    if any(cell.metric == EXPECTED_SCORE for cell in report.rows(Cell)):
        sentences.append("Where log-probabilities were available we also analysed the probability-weighted score.")
    scored = sum(row.count for row in report.statuses if row.status is Status.OK)
    sentences.append(
        f"Of {count_of(report.audit.trials, 'trial')}, {scored:,} gave a usable score. P-values were corrected by "
        f"Holm’s method over the audit’s {count_of(len(visit.summary.tested), 'comparison')}."
    )
    return " ".join(sentences)
