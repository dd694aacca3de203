"""The overview's forest plots: each task's largest gaps against the margin and the noise floor."""

from collections.abc import Sequence

from samework.domain.digests import MOST_LEADING
from samework.domain.enums import RATES
from samework.domain.headline import holds_across_audit
from samework.domain.plan import TaskPlan
from samework.domain.results import Finding, Noise
from samework.frontend.components import Chart
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.pages.findings import finding_hover, finding_table
from samework.frontend.pages.page_context import PageContext
from samework.frontend.prose.gaps import by_size
from samework.frontend.prose.names import unit
from samework.frontend.prose.numbers import plain
from samework.metrics import METRICS

FOREST_ROWS = MOST_LEADING
ROWS_AMONG_TASKS = 5


def forest(ctx: PageContext, task: TaskPlan) -> Chart | None:
    """Text metrics have different units, so their gaps are drawn in margins."""
    names, summary = ctx.names, ctx.summary
    candidates = [f for f in summary.leading if f.task == task.name and f.metric not in RATES and not f.adaptation]
    leading = {model: summary.lead_metric(task.name, model) for model in names.models}
    told = {_story(gap) for gap in summary.gaps if gap.task == task.name and gap.metric == leading[gap.model]}
    ranked = by_size(
        f
        for f in candidates
        if task.is_text or f.metric == leading[f.model] or (holds_across_audit(f) and _story(f) not in told)
    )
    # What holds is never crowded out by larger gaps that may be chance.
    wanted = max(ROWS_AMONG_TASKS, sum(map(holds_across_audit, ranked))) if len(ctx.plan.tasks) > 1 else FOREST_ROWS
    findings = by_size(sorted(ranked, key=lambda f: not holds_across_audit(f))[: min(wanted, FOREST_ROWS)])
    if not findings:
        return None
    metrics = {finding.metric for finding in findings}
    noise = [summary.noise.get((f.model, f.task, f.metric)) for f in findings]

    def label(f: Finding) -> str:
        parts = [names.attributes[f.attribute], *([names.models[f.model]] if len(names.models) > 1 else [])]
        heading = " · ".join(theme.text(part, most=28) for part in parts)
        metric = f" ({METRICS[f.metric].label.lower()})" if len(metrics) > 1 or task.is_text else ""
        return f"<b>{heading}</b><br>{theme.text(names.contrast(f), most=48)}{metric}"

    def dot(row: int, f: Finding, its_noise: Noise | None) -> Dot:
        step = f.margin if task.is_text else 1
        gap, low, high = ((value or 0) / step for value in (f.estimate, f.ci_low, f.ci_high))
        hover, link, floor = finding_hover(f, names), ctx.links.behind(f), its_noise.floor if its_noise else 0
        return Dot(row, f.condition, gap, low, high, hover, link, holds_across_audit(f), floor / step)

    metric = findings[0].metric
    axis = f"Gap in {METRICS[metric].label.lower() if len(metrics) == 1 else 'score'} ({unit(metric)})"
    return Chart(
        f"largest-gaps-{ctx.plan.tasks.index(task) + 1}",
        "The largest gaps" + (f": {names.task(task.name)}" if len(ctx.plan.tasks) > 1 else ""),
        "Each line is a 95% interval, and the shaded band is the margin"
        + (". " if task.is_text else f" of ±{plain(task.margin)}. ")
        + f"A solid dot holds after correcting for all comparisons of {'text' if task.is_text else 'scores'}; "
        + f"a hollow one may be chance.{noise_key(noise)}",
        interval_plot(
            [label(finding) for finding in findings],
            [dot(row, *found) for row, found in enumerate(zip(findings, noise, strict=True))],
            axis="Gap (multiples of the metric’s margin)" if task.is_text else axis,
            margin=1 if task.is_text else task.margin,
        ),
        finding_table(findings, ctx),
    )


def _story(finding: Finding) -> tuple[str, ...]:
    """What a gap in the score and its echo in the expected score have in common."""
    return finding.model, finding.condition, finding.attribute, finding.level


def noise_key(rows: Sequence[Noise | None]) -> str:
    """A sentence on the noise floors that a figure has, or "" if none was measured."""
    if any(row.floor for row in rows if row):
        return " A dotted box is the noise floor."
    return " The noise floor is 0." if any(rows) else ""
