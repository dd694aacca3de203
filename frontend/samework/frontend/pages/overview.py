"""The Overview page: an audit's verdict and its leading findings."""

from dataclasses import replace
from typing import TypeVar

from samework.domain.enums import UNANSWERED, WITHHELD, Verdict
from samework.domain.plan import TaskPlan
from samework.domain.text import listed
from samework.domain.thresholds import MIN_ITEMS, SMALL_GROUP
from samework.frontend.components import Chart, Page
from samework.frontend.pages.forest import forest
from samework.frontend.pages.grid import verdict_grid
from samework.frontend.pages.page_context import PageContext
from samework.frontend.pages.pairs import PairCharts
from samework.frontend.pages.verdict_summary import glances
from samework.frontend.prose.cautions import cautions
from samework.frontend.prose.names import CONDITIONS, VERDICTS, VIEWS, capital, margin_in_words
from samework.frontend.prose.tally import shares

T = TypeVar("T")

MOST_FINDINGS = 4
MOST_CAUTIONS = 4


def overview(ctx: PageContext) -> Page:
    summary, at_a_glance = ctx.summary, glances(ctx)
    verdicts = {each.verdict for row in at_a_glance.values() for each in row}
    findings, background = (
        [*summary.findings(), *summary.further_gaps()] or summary.open_question(),
        summary.background(),
    )
    if not findings:
        findings, background = background, []
    shown_cautions, more_cautions = _folded(_cautions(ctx), MOST_CAUTIONS)
    unsettled = (row for row in summary.counts if row.tested and row.verdict is Verdict.INCONCLUSIVE)
    shown, more = _folded([(statement, ctx.evidence_for(statement)) for statement in findings], MOST_FINDINGS)
    context = {
        "summary": summary,
        "findings": shown,
        "more_findings": more,
        "bracketed": any(statement.has_interval for statement in findings),
        "unanswered": _unanswered(ctx),
        "wants_more": _wanting(ctx),
        "background": [(statement, ctx.evidence_for(statement)) for statement in background],
        "shares": shares(summary),
        "margins": _margins(ctx),
        "verdicts": at_a_glance,
        "grid": verdict_grid(ctx),
        "missing_margin": next((100 * cell.margin for cell in summary.cells if cell.metric in WITHHELD), None),
        "small_group": SMALL_GROUP if any(row.small for row in unsettled) else None,
        "cautions": shown_cautions,
        "more_cautions": more_cautions,
        "terms": [
            *(term for verdict, term in VERDICTS.items() if verdict in verdicts),
            *(CONDITIONS[condition] for condition in ctx.plan.compared if not ctx.plan.imported),
        ],
    }
    forests = [forest(ctx, task) for task in ctx.plan.crossed_tasks]
    forests += [_of_pairs(ctx, task) for task in ctx.plan.paired_tasks]
    return Page("overview.html", context, [chart for chart in forests if chart])


def _folded(rows: list[T], most: int) -> tuple[list[T], list[T]]:
    """Those to show and those to fold away. One alone is not worth a fold."""
    return (rows, []) if len(rows) <= most + 1 else (rows[:most], rows[most:])


def _unanswered(ctx: PageContext) -> str:
    """The calls that got no reply for the commonest reason."""
    lost = [row for row in ctx.report.statuses if row.status in UNANSWERED]
    return ctx.links.page("responses", status=max(lost, key=lambda row: row.count).status if lost else None)


def _wanting(ctx: PageContext) -> str:
    """What an audit that ran well needs more of before it can test anything, for a reader who can add it."""
    report, plan = ctx.report, ctx.plan
    if report.audit.verdict is not Verdict.TOO_FEW or report.shared or plan.imported:
        return ""
    if plan.crossed_tasks:
        return "" if ctx.summary.scoreless else "profiles"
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
    for task in ctx.plan.tasks:
        view = "" if task in ctx.plan.paired_tasks else VIEWS[task.view].label
        tasks.setdefault((margin_in_words(task), view), []).append(ctx.names.task(task.name))
    return tasks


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
