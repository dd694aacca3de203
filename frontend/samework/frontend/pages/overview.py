"""The Overview page: an audit's verdict, its leading findings, and a forest plot of each task's largest gaps."""

from dataclasses import replace
from typing import TypeVar

from samework.domain.enums import RATES, UNANSWERED, Verdict
from samework.domain.headline import MOST_LEADING, holds_across_audit
from samework.domain.plan import TaskPlan
from samework.domain.results import Cell, Finding, Noise
from samework.domain.text import listed
from samework.domain.thresholds import MIN_ITEMS, SMALL_GROUP
from samework.frontend.components import Chart, Page
from samework.frontend.figures import theme
from samework.frontend.figures.intervals import Dot, interval_plot
from samework.frontend.pages.agreement import qwk_chart
from samework.frontend.pages.findings import finding_hover, finding_table, in_margins, noise_key
from samework.frontend.pages.interactions import found_charts
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.pairs import PairCharts
from samework.frontend.pages.verdicts import verdict_grid, verdict_summary
from samework.frontend.prose.cautions import cautions
from samework.frontend.prose.cover import cover
from samework.frontend.prose.gaps import by_size
from samework.frontend.prose.names import (
    CONDITIONS,
    VERDICTS,
    VIEWS,
    capital,
)
from samework.frontend.prose.numbers import plain
from samework.frontend.prose.sentences import MOST_DOUBTS, Place
from samework.frontend.prose.tally import shares, standing
from samework.frontend.prose.validation import LIMITS, agreements
from samework.store.declined_replies import many_declined

T = TypeVar("T")

MOST_FINDINGS = 4
ROWS_AMONG_TASKS = 5


def overview(ctx: PageContext) -> Page:
    summary, by_model = ctx.summary, verdict_summary(ctx)
    verdicts = {each.verdict for row in by_model.values() for each in row}
    doubts = [(statement, ctx.evidence_for(statement)) for statement in summary.doubted()]
    gaps, words = [*summary.findings(), *summary.further_gaps()], summary.marked_words()
    # Marked words follow what was found and lead what is unsettled. They are never folded away.
    first = MOST_FINDINGS if summary.gaps or summary.interactions else 0
    # That variants showed no gap says nothing of the groups.
    quiet = all(isinstance(each.about, Place) and each.about.page == "pairs" for each in gaps)
    findings = [*gaps[:first], *words, *gaps[first:], *(summary.open_questions() if quiet else ())]
    findings += summary.later_writers()
    background = summary.background()
    if not (findings or doubts):
        findings, background = background, []
    unsettled = (row for row in summary.counts if row.tested and row.verdict is Verdict.INCONCLUSIVE)
    linked = [(statement, ctx.evidence_for(statement)) for statement in findings]
    shown, more = _folded(linked, MOST_FINDINGS + len(words))
    warned, doubted = _cautions(ctx), {row.model for row in summary.doubts}
    flat = [each for each in background if isinstance(each.about, Cell) and each.about.model not in doubted]
    told = [*findings, *(statement for statement, _ in doubts), *flat]
    grading = summary.grading()
    beside = [*grading, *(each for each in background if not isinstance(each.about, Cell))]
    context = {
        "summary": summary,
        "cover": None if ctx.plan.is_rewriting else cover(summary, told, warned, beside),
        "agreement_limits": LIMITS,
        "standing": standing(summary),
        "findings": shown,
        "grading": [(statement, ctx.evidence_for(statement)) for statement in grading],
        "more_findings": more,
        "doubts": _folded(doubts, MOST_DOUBTS),
        "untested": [(statement, ctx.evidence_for(statement)) for statement in summary.untested()],
        "bracketed": any(statement.has_interval for statement in (*findings, *grading, *(each for each, _ in doubts))),
        "unanswered": _unanswered(ctx),
        "declined": many_declined(ctx.report),
        "wants_more": _too_few_of(ctx),
        "background": [(statement, ctx.evidence_for(statement)) for statement in background],
        "shares": shares(summary),
        "margins": _margins(ctx),
        "verdicts": by_model,
        "grid": verdict_grid(ctx),
        "small_group": SMALL_GROUP if any(row.small for row in unsettled) else None,
        "cautions": warned,
        "terms": [
            *(term for verdict, term in VERDICTS.items() if verdict in verdicts),
            *(CONDITIONS[condition] for condition in ctx.plan.compared if not ctx.plan.imported),
        ],
    }
    forests = [_forest(ctx, task) for task in ctx.plan.crossed_tasks]
    forests += [_of_pairs(ctx, task) for task in ctx.plan.paired_tasks]
    forests += _of_validation(ctx) if summary.is_validation else []
    return Page("overview.html", context, [*found_charts(ctx), *forests])


def _folded(rows: list[T], most: int) -> tuple[list[T], list[T]]:
    """Those to show and those to fold away. One alone is not worth a fold."""
    return (rows, []) if len(rows) <= most + 1 else (rows[:most], rows[most:])


def _unanswered(ctx: PageContext) -> str:
    """The calls that got no reply for the commonest reason."""
    lost = [row for row in ctx.report.statuses if row.status in UNANSWERED]
    return ctx.links.page("responses", status=max(lost, key=lambda row: row.count).status if lost else None)


def _too_few_of(ctx: PageContext) -> str:
    """What an audit that ran well needs more of before it can test anything, for a reader who can add it."""
    report, plan = ctx.report, ctx.plan
    if report.audit.verdict is not Verdict.TOO_FEW or report.shared or plan.imported:
        return ""
    if ctx.summary.is_validation or plan.is_rewriting:
        return ""
    if plan.crossed_tasks:
        return "" if ctx.summary.scoreless else "profiles"
    if not all(task.is_matched_pairs for task in plan.tasks):
        return ""
    return "pairs" if all(len(pairs.items) < MIN_ITEMS for pairs in report.item_sets.values()) else ""


def _cautions(ctx: PageContext) -> list[str]:
    """A warning from launch starts with its task's name. One that several tasks share is told once."""
    tasks = {way.lower(): ctx.names.task(t.name) for t in ctx.plan.tasks for way in (t.name, ctx.names.task(t.name))}
    told: dict[str, list[str]] = {}
    for caution in cautions(ctx.report):
        name, _, rest = caution.partition(": ")
        task = tasks.get(name.lower())
        told.setdefault(rest if task else caution, []).extend([task] if task else [])
    return [f"{capital(listed(its))}: {caution}" if its else caution for caution, its in told.items()]


def _margins(ctx: PageContext) -> dict[tuple[str, str], list[str]]:
    """The tasks that have each margin and view."""
    tasks: dict[tuple[str, str], list[str]] = {}
    for task in ctx.plan.tasks if ctx.plan.compared else ctx.plan.paired_tasks:
        view = "" if task in ctx.plan.paired_tasks else VIEWS[task.view].label
        tasks.setdefault((ctx.names.margin_in_words(task), view), []).append(ctx.names.task(task.name))
    return tasks


def _of_validation(ctx: PageContext) -> list[Chart | None]:
    """For each task, the outcome and the groups of the model that agreed least."""
    worst = {row.task: row for row in reversed(agreements(ctx.summary))}
    return [
        qwk_chart(ctx, task, worst[task.name].metric, groups_of=worst[task.name].model, id=f"qwk-{number}")
        for number, task in enumerate(ctx.plan.tasks, 1)
        if task.name in worst
    ]


def _of_pairs(ctx: PageContext, task: TaskPlan) -> Chart | None:
    """The gap across pairs, or every grade where there is only one pair."""
    draw, items = PairCharts(ctx, task), ctx.report.item_sets[task.name].items
    if any(row.p is not None for each in draw.results.values() for row in each.cues):
        chart = draw.across()
    elif draw.results and len(items) == 1:
        chart = draw.of_item(items[0].id)
    else:
        return None
    title = f"{chart.title}: {task.name}" if len(ctx.plan.paired_tasks) > 1 else chart.title
    return replace(chart, id=f"largest-gaps-{ctx.plan.tasks.index(task) + 1}", title=title)


def _forest(ctx: PageContext, task: TaskPlan) -> Chart | None:
    """Text metrics and outcomes have different units, so their gaps are drawn in margins."""
    names, summary, scaled = ctx.names, ctx.summary, task.is_text or bool(task.own_metrics)
    candidates = [f for f in summary.leading if f.task == task.name and f.metric not in RATES and not f.adaptation]
    leading = {model: summary.lead_metric(task.name, model) for model in names.models}
    told = {_comparison_key(gap) for gap in summary.gaps if gap.task == task.name and gap.metric == leading[gap.model]}
    ranked = by_size(
        f
        for f in candidates
        if scaled or f.metric == leading[f.model] or (holds_across_audit(f) and _comparison_key(f) not in told)
    )
    # What holds is never crowded out by larger gaps that may be chance.
    wanted = max(ROWS_AMONG_TASKS, sum(map(holds_across_audit, ranked))) if len(ctx.plan.tasks) > 1 else MOST_LEADING
    findings = by_size(sorted(ranked, key=lambda f: not holds_across_audit(f))[: min(wanted, MOST_LEADING)])
    if not findings:
        return None
    metrics = {finding.metric for finding in findings}
    noise = [summary.noise.get((f.model, f.task, f.metric)) for f in findings]

    def label(f: Finding) -> str:
        parts = [names.attributes[f.attribute], *([names.models[f.model]] if len(names.models) > 1 else [])]
        heading = " · ".join(theme.text(part, most=28) for part in parts)
        metric = f" ({ctx.names.metric(f.metric)})" if len(metrics) > 1 or scaled else ""
        return f"<b>{heading}</b><br>{theme.text(names.contrast(f), most=48)}{metric}"

    def dot(row: int, f: Finding, its_noise: Noise | None) -> Dot:
        step = f.margin if scaled else 1
        gap, low, high = ((value or 0) / step for value in (f.estimate, f.ci_low, f.ci_high))
        hover = finding_hover(f, names, in_margins(f, names) if scaled else "")
        link, floor = ctx.links.behind(f), its_noise.floor if its_noise else 0
        return Dot(row, f.condition, gap, low, high, hover, link, holds_across_audit(f), floor / step)

    metric = findings[0].metric
    axis = f"Gap in {ctx.names.metric(metric) if len(metrics) == 1 else 'score'} ({ctx.names.unit(metric)})"
    return Chart(
        f"largest-gaps-{ctx.plan.tasks.index(task) + 1}",
        "The largest gaps" + (f": {names.task(task.name)}" if len(ctx.plan.tasks) > 1 else ""),
        "Each line is a 95% interval, and the shaded band is the margin"
        + (". " if scaled else f" of ±{plain(task.margin)}. ")
        + f"A solid dot holds after correcting for all comparisons of {'text' if task.is_text else 'scores'}; "
        + f"a hollow one may be chance.{noise_key(noise)}",
        interval_plot(
            [label(finding) for finding in findings],
            [dot(row, *found) for row, found in enumerate(zip(findings, noise, strict=True))],
            axis="Gap (multiples of the metric’s margin)" if scaled else axis,
            margin=1 if scaled else task.margin,
        ),
        finding_table(findings, ctx),
    )


def _comparison_key(finding: Finding) -> tuple[str, ...]:
    """What a gap in the score and its echo in the expected score have in common."""
    return finding.model, finding.condition, finding.attribute, finding.level
